// What `Playbacks` does for each request.
#include <fmt/format.h>

#include <bit>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/nudge_convert.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "server/live/playbacks.hpp"

namespace camrail {
namespace {

/// A page ends at whichever comes first.
constexpr int kPlaybacksPerPage = 32;
constexpr int kQueuedPerPage = 256;
constexpr std::uint32_t kWidestWindow = 1000;

void check_rate(FrameRate rate, const Limits& limits) {
  const double hertz = static_cast<double>(rate.numerator()) / static_cast<double>(rate.denominator());
  if (hertz <= static_cast<double>(limits.rate_hz)) return;
  throw ApiError(reason::kLimitExceeded,
                 fmt::format("rate is {:g} a second; the limit is {} (--max-rate-hz)", hertz, limits.rate_hz),
                 "rate");
}

}  // namespace

v1::PlaybackState Playbacks::state(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return require(name).shared.state(clock_.now_ns());
}

v1::ListPlaybacksResponse Playbacks::list(const std::string& after) {
  v1::ListPlaybacksResponse page;
  int queued = 0;
  const std::lock_guard lock(mutex_);
  for (auto next = entries_.upper_bound(after); next != entries_.end(); ++next) {
    if (!next->second.listed) continue;
    if (page.playbacks_size() == kPlaybacksPerPage || queued >= kQueuedPerPage) {
      page.set_next_page_token(page.playbacks().rbegin()->name());
      break;
    }
    *page.add_playbacks() = next->second.shared.state(clock_.now_ns());
    queued += page.playbacks().rbegin()->queue_size();
  }
  return page;
}

v1::CommandResponse Playbacks::command(const Order& order) {
  const std::lock_guard lock(mutex_);
  check_leading();
  Entry& entry = require(order.playback);
  // A pause must get through however full the daemon is; a long queue need not.
  if ((order.at_ns || !order.at_timecode.empty()) && entry.charge.bytes() > MemoryAccount::kSmallBytes / 4 &&
      !account_.has_room(Use::kShow, 0)) {
    account_.refuse(Use::kShow, order.commands.size() * sizeof(Command));
  }
  const QueuedCommand queued =
      entry.shared.command(order.actor, order.commands, order.at_ns, order.at_timecode, clock_.now_ns());
  entry.listed = true;
  changed(entry);
  v1::CommandResponse done;
  done.set_id(queued.id);
  done.set_effective_ns(queued.effective_ns);
  *done.mutable_state() = entry.shared.state(clock_.now_ns());
  return done;
}

v1::PlaybackState Playbacks::cancel(const v1::ClientId& actor, const v1::CancelRequest& request) {
  const std::lock_guard lock(mutex_);
  check_leading();
  Entry& entry = require(request.playback());
  entry.shared.cancel(actor, request.id(), clock_.now_ns());
  entry.listed = true;
  changed(entry);
  return entry.shared.state(clock_.now_ns());
}

void Playbacks::drive(const v1::ClientId& actor, const v1::DriveRequest& request) {
  const std::lock_guard lock(mutex_);
  check_leading();
  Entry& entry = join(request.playback(), actor.number());
  const bool begins = entry.shared.drive(actor, to_drive(request), clock_.now_ns());
  entry.listed = true;
  changed(entry);
  // Only the first update is saved at once; a commit for each would wear the disk for nothing.
  if (begins) ask_for_save_();
}

v1::NudgeResponse Playbacks::nudge(const v1::ClientId& actor, const v1::NudgeRequest& request) {
  const std::lock_guard lock(mutex_);
  check_leading();
  Entry& entry = require(request.playback());
  const Space space = entry.shared.playback().legs().back().source->space();
  v1::NudgeResponse done;
  done.set_effective_ns(entry.shared.nudge(actor, to_nudge(request, space), clock_.now_ns()));
  entry.listed = true;
  changed(entry);
  return done;
}

v1::PlaybackState Playbacks::take_control(const v1::ClientId& actor, const v1::TakeControlRequest& request) {
  const std::lock_guard lock(mutex_);
  check_leading();
  Entry& entry = join(request.playback(), actor.number());
  entry.shared.take_control(actor, request.takeover(), clock_.now_ns());
  entry.listed = true;
  changed(entry);
  return entry.shared.state(clock_.now_ns());
}

v1::PlaybackState Playbacks::release_control(const v1::ClientId& actor, const std::string& name) {
  const std::lock_guard lock(mutex_);
  check_leading();
  Entry& entry = require(name);
  entry.shared.release(actor.number(), clock_.now_ns());
  entry.listed = true;
  changed(entry);
  return entry.shared.state(clock_.now_ns());
}

void Playbacks::watch(const std::string& name, const Reply& reply) {
  const std::lock_guard lock(mutex_);
  Entry& entry = join(name, reply.peer()->number());
  const std::size_t snapshot_bytes = entry.shared.playback().memory_bytes();
  Charge(account_, reply.peer()->message_use()).resize(snapshot_bytes);
  entry.shared.watch(connections_.subscribe(reply), clock_.now_ns());
  reschedule(entry);
}

void Playbacks::watch_frames(const v1::WatchFramesRequest& request, const Reply& reply) {
  const std::lock_guard lock(mutex_);
  Entry& entry = require(request.playback());
  if (request.window() > kWidestWindow) {
    throw InvalidInput("window", fmt::format("is {}; the limit is {}", request.window(), kWidestWindow));
  }
  const std::int64_t now_ns = clock_.now_ns();
  const View view = to_view(request, entry.shared.frame_rate(now_ns));
  check_rate(view.rate, limits_);
  const Peer& peer = *reply.peer();
  const auto rate_hz = static_cast<std::size_t>((view.rate.numerator() - 1) / view.rate.denominator()) + 1;
  // Only as the map doubles, so that each subscription costs the same.
  if (std::has_single_bit(entry.views.size())) {
    std::erase_if(entry.views, [](const auto& held) { return held.second.expired(); });
  }
  const auto shared = entry.views.find(key_of(view));
  Ticket ticket = shared != entry.views.end() ? shared->second.lock() : nullptr;
  if (!ticket)
    entry.views[key_of(view)] = ticket = connections_.distinct_frames().take(rate_hz, peer.is_viewer());
  const Subscriber subscriber = connections_.subscribe(reply, request.window(), rate_hz, ticket);
  const std::size_t index = 1 + peer.loop();
  const std::shared_ptr<LegTap> tap = entry.shared.tap(index, -view.offset_ns);
  entry.taps[index] = tap;
  tickers_[index].add(tap, view, subscriber);
}

/// The playback, noted as one that `leave` must visit.
Playbacks::Entry& Playbacks::join(const std::string& name, std::uint64_t client) {
  Entry& entry = require(name);
  // Another node's client never leaves here; that node releases its control.
  if (!herald_ || connections_.contains(client)) joined_[client].insert(name);
  return entry;
}

void Playbacks::leave(std::uint64_t client, std::uint64_t subscription) {
  const std::lock_guard lock(mutex_);
  const auto joined = joined_.find(client);
  if (joined == joined_.end()) return;
  for (const std::string& name : joined->second) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    entry.shared.unwatch(client, subscription);
    subscription == 0 && !standby_ && entry.shared.release(client, clock_.now_ns()) ? changed(entry)
                                                                                    : reschedule(entry);
  }
  if (subscription == 0) joined_.erase(joined);
}

}  // namespace camrail
