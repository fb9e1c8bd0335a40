#include "camrail/follow/connection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/document/values.hpp"
#include "camrail/playback/playback.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

using Ask = schema::ClientMessage;
using Answer = schema::ServerMessage;

std::int64_t in_ns(double seconds) { return std::llround(seconds * 1e9); }

/// Whether the failure lies with the daemon's load, and not with the version.
bool may_pass(const Fault& fault) {
  return fault.code == Fault::kUnavailable || fault.code == Fault::kDeadline ||
         (fault.reason == "LIMIT_EXCEEDED" && fault.field.empty());
}

}  // namespace

FollowerConnection::FollowerConnection(const FollowSettings& settings, FollowerMemory& memory,
                                       FollowerClock& clock, std::int64_t now_ns)
    : settings_(settings), memory_(memory), clock_(clock), opened_ns_(now_ns) {
  using H = schema::HelloRequest;
  requests_.add(Ask::kHello, Encoder().text(H::kClientName, settings.name).text(H::kToken, settings.token));
}

void FollowerConnection::receive(std::string_view bytes, std::int64_t now_ns) {
  silent_since_ns_.reset();
  const Fields message(bytes);
  const std::uint64_t id = message.natural(Answer::kId);
  const std::uint64_t subscription = message.natural(Answer::kSubscription);
  if (fetch_ && fetch_->awaits(id)) {
    take_part(message, now_ns);
  } else if (message.has(Answer::kError)) {
    throw Refusal(read_fault(message.message(Answer::kError)));
  } else if (message.has(Answer::kEnded) && subscription != dropped_subscription_) {
    throw Refusal(read_fault(message.message(Answer::kEnded)));
  } else if (message.has(Answer::kFrame)) {
    if (subscription != 0 && subscription == frame_subscription_) take_frame(message.message(Answer::kFrame));
    return;
  } else if (message.has(Answer::kHello)) {
    next_probe_ns_ = now_ns;
  } else if (message.has(Answer::kSyncClock)) {
    take_probe(message.message(Answer::kSyncClock), now_ns);
  } else if (message.has(Answer::kState) && watching_) {
    take_state(message.message(Answer::kState));
  } else if (message.has(Answer::kSubscribed) && watching_frames_ && id == frames_request_) {
    frame_subscription_ = subscription;
  }
  if (!watching_) return;
  // In this order, so that the daemon's frames do not wait behind a large rail.
  review_fallback(now_ns);
  if (!fetch_ && now_ns >= next_fetch_ns_) start_fetch();
}

std::optional<std::string> FollowerConnection::next_message(std::int64_t now_ns) {
  if (requests_.unsent.empty() && next_probe_ns_ && now_ns >= *next_probe_ns_) probe(now_ns);
  if (requests_.unsent.empty()) return std::nullopt;
  if (!silent_since_ns_) silent_since_ns_ = now_ns;
  std::string message = std::move(requests_.unsent.front());
  requests_.unsent.pop_front();
  return message;
}

std::int64_t FollowerConnection::wait_ns(std::int64_t now_ns) const {
  // A page of points takes longer than a probe.
  constexpr int kTimeoutsPerPage = 5;
  const std::int64_t patience_ns = in_ns(settings_.silence_timeout_s) * (fetch_ ? kTimeoutsPerPage : 1);
  const std::int64_t lost_ns = silent_since_ns_.value_or(now_ns) + patience_ns;
  if (now_ns >= lost_ns)
    throw Refusal::timed_out(fmt::format("the daemon has said nothing for {} ms", patience_ns / 1'000'000));
  if (!requests_.unsent.empty()) return 0;
  return std::max<std::int64_t>(std::min(lost_ns, next_probe_ns_.value_or(lost_ns)) - now_ns, 0);
}

void FollowerConnection::probe(std::int64_t now_ns) {
  using R = schema::FollowerReport;
  Encoder request;
  request.integer(schema::SyncClockRequest::kClientSendNs, now_ns);
  // Only this thread writes the clock and the view, so it may read them without the lock.
  if (watching_) {
    request.message(schema::SyncClockRequest::kFollower,
                    Encoder()
                        .text(R::kPlayback, settings_.playback)
                        .integer(R::kRoundTripNs, memory_.round_trip_ns)
                        .integer(R::kClockUncertaintyNs, memory_.clock->uncertainty_ns(now_ns)));
  }
  requests_.add(Ask::kSyncClock, request);
  ++probes_out_;
  next_probe_ns_ = now_ns + clock_.probe_interval_ns();
}

void FollowerConnection::take_probe(const Fields& answer, std::int64_t now_ns) {
  using S = schema::SyncClockResponse;
  constexpr std::int64_t kLongestAnswerNs = 1'000'000'000'000;
  const ClockProbe times{answer.integer(S::kClientSendNs), answer.integer(S::kServerReceiveNs),
                         answer.integer(S::kServerSendNs), now_ns};
  if (times.sent_ns < opened_ns_ || times.sent_ns > now_ns || times.server_received_ns < 0 ||
      times.server_received_ns > kLatestClockNs ||
      times.server_sent_ns > times.server_received_ns + kLongestAnswerNs) {
    throw Refusal::malformed("a clock probe came back with times that cannot be");
  }
  clock_.add(answer.natural(S::kClockId), times);
  // On a quick link there is no need to wait for the timer.
  if (--probes_out_ == 0 && !clock_.in_use()) next_probe_ns_ = now_ns;
  // The clock comes first, as it says which run of the daemon the states belong to.
  if (!clock_.in_use() || std::exchange(watching_, true)) return;
  requests_.add(Ask::kWatchPlayback,
                Encoder().text(schema::WatchPlaybackRequest::kPlayback, settings_.playback));
}

void FollowerConnection::take_state(const Fields& state) {
  const auto first_view = [&] {
    const std::optional<FrameRate> own =
        read_frame_rate(state.message(schema::PlaybackState::kSettings), schema::PlaybackSettings::kFrameRate,
                        "settings.frame_rate");
    return make_view(settings_.rate.value_or(own.value_or(View::usual_rate())), settings_.space,
                     settings_.offset_s, settings_.offset_m);
  };
  const View view = memory_.view ? *memory_.view : first_view();
  SharedBytes bytes = std::make_shared<const std::string>(state.bytes());
  LegHistory::Versions freed_after_unlock;
  const std::lock_guard lock(memory_.mutex);
  freed_after_unlock = memory_.legs.versions();
  memory_.legs.splice(state, clock_.id());
  memory_.view = view;
  memory_.state.swap(bytes);
  memory_.link = CAMRAIL_LINK_CONNECTED;
  memory_.fault = {};
}

void FollowerConnection::take_frame(const Fields& frame) {
  FollowedCamera camera{.frame = read_frame(frame),
                        .sent = std::make_shared<const std::string>(frame.bytes())};
  const std::int64_t sent_ns = camera.frame.server_time_ns;
  if (sent_ns < 0 || sent_ns > kLatestClockNs || !space_numbered(camera.frame.space))
    throw Refusal::malformed("a frame has a time or a space that cannot be");
  const FrameRate rate = memory_.view->rate;
  const std::int64_t shown_ns = tick_time_ns(rate, tick_at(rate, sent_ns) + ahead_ticks_);
  const std::lock_guard lock(memory_.mutex);
  auto& frames = memory_.frames;
  // Later ones can only be from before a restart.
  frames.erase(frames.lower_bound(shown_ns), frames.end());
  frames.erase(frames.begin(), frames.lower_bound(sent_ns - Playback::kHistoryNs));
  frames.emplace(shown_ns, std::move(camera));
}

void FollowerConnection::take_part(const Fields& answer, std::int64_t now_ns) {
  constexpr std::int64_t kRetryNs = 500'000'000;
  fetch_->take(answer);
  if (!fetch_->done()) return;
  HeldVersion& wanted = *fetch_->wanted();
  if (const std::lock_guard lock(memory_.mutex); !fetch_->fault()) {
    wanted.parts = std::move(fetch_->parts());
    wanted.stage = HeldVersion::Stage::kFetched;
  } else if (may_pass(*fetch_->fault())) {
    next_fetch_ns_ = now_ns + kRetryNs;
  } else {
    wanted.give_up(fetch_->fault()->message);
  }
  fetch_.reset();
}

void FollowerConnection::start_fetch() {
  const std::lock_guard lock(memory_.mutex);
  const HeldVersionPtr wanted = memory_.legs.newest(HeldVersion::Stage::kWanted);
  if (!wanted) return;
  if (wanted->clock_id != clock_.id()) return wanted->give_up("the daemon has restarted since");
  try {
    fetch_.emplace(wanted, memory_.legs.versions(), settings_.limit_bytes, requests_);
  } catch (const std::exception& failure) {
    wanted->give_up(failure.what());
  }
}

/// Subscribes to the daemon's frames for as long as some leg cannot be played here.
void FollowerConnection::review_fallback(std::int64_t now_ns) {
  if (!memory_.view) return;
  const View view = *memory_.view;
  const std::int64_t server_ns = memory_.clock->server_ns(now_ns);
  std::unique_lock lock(memory_.mutex);
  const bool needed =
      memory_.legs.obstacle(server_ns + std::min<std::int64_t>(view.offset_ns, 0)).has_value();
  if (!needed) memory_.frames.clear();
  lock.unlock();
  if (needed && !watching_frames_) watch_frames(view);
  if (needed || frame_subscription_ == 0) return;
  dropped_subscription_ = std::exchange(frame_subscription_, 0);
  watching_frames_ = false;
  requests_.add(Ask::kUnsubscribe,
                Encoder().natural(schema::UnsubscribeRequest::kSubscription, dropped_subscription_));
}

void FollowerConnection::watch_frames(const View& view) {
  using W = schema::WatchFramesRequest;
  // Whole ticks, so that the frames still fall on the grid and a cut comes on its own tick.
  ahead_ticks_ = std::min(tick_at(view.rate, in_ns(settings_.fallback_ahead_s) - 1) + 1,
                          tick_at(view.rate, in_ns(View::kMaxOffsetS) - view.offset_ns));
  const std::int64_t offset_ns = view.offset_ns + tick_time_ns(view.rate, ahead_ticks_);
  frames_request_ =
      requests_.add(Ask::kWatchFrames, Encoder()
                                           .text(W::kPlayback, settings_.playback)
                                           .message(W::kRate, encode(view.rate))
                                           .integer(W::kSpace, view.space ? number_of(*view.space) : 0)
                                           .real(W::kOffsetS, static_cast<double>(offset_ns) / 1e9)
                                           .real(W::kOffsetM, view.offset_m));
  watching_frames_ = true;
}

}  // namespace camrail
