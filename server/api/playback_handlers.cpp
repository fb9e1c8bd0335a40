// The requests on playbacks and their subscriptions.
#include <fmt/core.h>

#include <algorithm>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/api/handlers.hpp"

namespace camrail::handlers {

void create_playback(Service& service, Exchange& exchange) {
  const v1::CreatePlaybackRequest& request = exchange.request.create_playback();
  service.submit(exchange, CreatePlayback{request.name(), request.source()},
                 [](Outcome& made, v1::ServerMessage& out) {
                   *out.mutable_create_playback() = std::get<v1::PlaybackState>(made);
                 });
}

void delete_playback(Service& service, Exchange& exchange) {
  service.submit(exchange, DeletePlayback{exchange.actor(), exchange.request.delete_playback().playback()},
                 [](Outcome&, v1::ServerMessage& out) { out.mutable_delete_playback(); });
}

void get_playback(Service& service, Exchange& exchange) {
  const std::string& name = exchange.request.get_playback().playback();
  v1::PlaybackState& state = *exchange.answer.mutable_get_playback() = service.show().playbacks.state(name);
  if (state.settings().has_pinned_revision())
    *state.add_versions() = version_of(*service.show().playbacks.last_leg(name).source);
}

void list_playbacks(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_list_playbacks() =
      service.show().playbacks.list(exchange.request.list_playbacks().page_token());
}

/// A pin by number may have to bake, and must go through the sequencer.
std::optional<ThreadKind> place_of_command(const Show& /*show*/, const Exchange& exchange) {
  const auto pins = [](const v1::Command& one) { return one.configure().set().pinned_revision() != 0; };
  return std::ranges::any_of(exchange.request.command().commands(), pins) ? std::optional(ThreadKind::kEditor)
                                                                          : std::nullopt;
}

void command(Service& service, Exchange& exchange) {
  const v1::CommandRequest& request = exchange.request.command();
  Show& show = service.show();
  const RevisionFinder find = [&](std::uint64_t revision) {
    // So that no bake is wasted.
    show.playbacks.check_control(exchange.actor(), request.playback());
    return show.revisions.require(show.playbacks.last_leg(request.playback()).source->name(), revision)
        ->source;
  };
  Order order{exchange.actor(), request.playback(), to_commands(request, find),
              request.has_at_ns() ? std::optional(request.at_ns()) : std::nullopt, request.at_timecode()};
  if (order.at_ns && !order.at_timecode.empty())
    throw InvalidInput("at_timecode", "cannot be given with at_ns");
  if (place_of_command(show, exchange)) {
    return service.submit(exchange, Pin{std::move(order)}, [](Outcome& made, v1::ServerMessage& out) {
      *out.mutable_command() = std::get<v1::CommandResponse>(made);
    });
  }
  *exchange.answer.mutable_command() = show.playbacks.command(order);
  service.answer_once_saved(exchange);
}

void cancel(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_cancel() =
      service.show().playbacks.cancel(exchange.actor(), exchange.request.cancel());
  service.answer_once_saved(exchange);
}

void drive(Service& service, Exchange& exchange) {
  service.show().playbacks.drive(exchange.actor(), exchange.request.drive());
  exchange.answer.mutable_drive();
}

void nudge(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_nudge() =
      service.show().playbacks.nudge(exchange.actor(), exchange.request.nudge());
}

void take_control(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_take_control() =
      service.show().playbacks.take_control(exchange.actor(), exchange.request.take_control());
}

void release_control(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_release_control() = service.show().playbacks.release_control(
      exchange.actor(), exchange.request.release_control().playback());
}

void watch_playback(Service& service, Exchange& exchange) {
  service.show().playbacks.watch(exchange.request.watch_playback().playback(), exchange.defer());
}

void watch_frames(Service& service, Exchange& exchange) {
  service.show().playbacks.watch_frames(exchange.request.watch_frames(), exchange.defer());
}

void unsubscribe(Service& service, Exchange& exchange) {
  const std::uint64_t subscription = exchange.request.unsubscribe().subscription();
  if (!exchange.peer()->outbox().unsubscribe(subscription)) {
    throw ApiError(reason::kSubscriptionNotFound,
                   fmt::format("this connection has no subscription {}", subscription), "subscription");
  }
  service.show().playbacks.leave(exchange.peer()->number(), subscription);
  exchange.answer.mutable_unsubscribe();
}

void acknowledge(Service& /*service*/, Exchange& exchange) {
  const v1::Acknowledge& request = exchange.request.acknowledge();
  exchange.peer()->outbox().acknowledge(request.subscription(), request.tick());
}

}  // namespace camrail::handlers
