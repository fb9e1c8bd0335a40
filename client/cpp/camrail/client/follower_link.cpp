#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

#include "camrail/client/client.hpp"
#include "camrail/client/follower_memory.hpp"
#include "camrail/playback/playback.hpp"
#include "camrail/time/ticks.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr std::chrono::nanoseconds kProbeInterval{ClockEstimator::kProbeIntervalNs};
/// Between attempts to connect the wait doubles, from the first to the second.
constexpr auto kFirstRetry = 200ms;
constexpr auto kLongestRetry = 2000ms;

/// The clock of one run of the daemon. It outlives connections.
struct DaemonClock {
  std::optional<std::uint64_t> id;
  ClockEstimator estimator;
};

/// One connection's life.
class Link {
 public:
  Link(const std::stop_token& stop, const FollowerJob& job, FollowerMemory& memory, DaemonClock& clock)
      : job_(job),
        memory_(memory),
        clock_(clock),
        client_(job.address, {.connect_timeout = job.options.silence_timeout,
                              .call_timeout = job.options.silence_timeout,
                              .stop = stop,
                              .name = job.options.client_name,
                              .credentials = job.options.credentials}) {}

  /// Ends only by throwing the cause.
  [[noreturn]] void run() {
    // The clock comes first, as it says which run of the daemon the states belong to.
    take_probe(client_.call(probe()).sync_clock(), Steady::now());
    v1::ClientMessage watch;
    watch.mutable_watch_playback()->set_playback(job_.request.playback());
    client_.call(std::move(watch));
    for (Steady::time_point heard = Steady::now();;) {
      if (Steady::now() >= next_probe_) client_.send(probe());
      if (auto message = client_.receive(next_probe_ - Steady::now())) {
        heard = Steady::now();
        take(*message, heard);
      } else if (Steady::now() - heard > job_.options.silence_timeout) {
        throw ApiError(reason::kTimedOut, fmt::format("{} has said nothing for {} ms", job_.address,
                                                      job_.options.silence_timeout.count()));
      }
    }
  }

 private:
  v1::ClientMessage probe() {
    v1::ClientMessage request;
    v1::SyncClockRequest& sync = *request.mutable_sync_clock();
    const Steady::time_point now = Steady::now();
    sync.set_client_send_ns(local_ns(now));
    next_probe_ = now + kProbeInterval;
    return request;
  }

  void take(v1::ServerMessage& message, Steady::time_point arrived) {
    if (message.has_error()) throw ApiError(message.error());
    if (message.has_ended() && message.subscription() != dropped_subscription_)
      throw ApiError(message.ended());
    if (message.has_sync_clock()) take_probe(message.sync_clock(), arrived);
    if (message.has_state()) take_state(std::move(*message.mutable_state()));
    if (message.has_subscribed()) frame_subscription_ = message.subscription();
    if (message.has_frame()) {
      if (message.subscription() == frame_subscription_) take_frame(std::move(*message.mutable_frame()));
    } else {
      review_fallback();
    }
  }

  void take_probe(const v1::SyncClockResponse& answer, Steady::time_point arrived) {
    const bool restarted = clock_.id && clock_.id != answer.clock_id();
    if (restarted) clock_.estimator = {};
    clock_.id = answer.clock_id();
    clock_.estimator.add(
        {answer.client_send_ns(), answer.server_receive_ns(), answer.server_send_ns(), local_ns(arrived)});
    const std::lock_guard lock(memory_.mutex);
    memory_.clock = clock_.estimator.map();
    if (restarted) ++memory_.restarts;
  }

  void take_state(v1::PlaybackState received) {
    // Only this thread writes the view, so it may read it without the lock.
    const View view = memory_.view ? *memory_.view : to_view(job_.request, frame_rate_of(received));
    auto state = std::make_shared<const v1::PlaybackState>(std::move(received));
    LegHistory::Versions freed_after_unlock;
    const std::lock_guard lock(memory_.mutex);
    freed_after_unlock = memory_.legs.versions();
    memory_.legs.splice(*state, *clock_.id);
    memory_.view = view;
    memory_.state.swap(state);
    memory_.link = FollowerLink::kConnected;
    memory_.error.Clear();
    memory_.legs_changed.notify_all();
  }

  static std::optional<FrameRate> frame_rate_of(const v1::PlaybackState& state) {
    if (!state.settings().has_frame_rate()) return std::nullopt;
    return to_frame_rate(state.settings().frame_rate(), "settings.frame_rate");
  }

  void take_frame(v1::Frame frame) {
    const std::int64_t oldest_ns = frame.server_time_ns() - Playback::kHistoryNs;
    const std::int64_t shown_ns = tick_time_ns(memory_.view->rate, frame.tick() + ahead_ticks_);
    auto kept = std::make_shared<const v1::Frame>(std::move(frame));
    const std::lock_guard lock(memory_.mutex);
    auto& frames = memory_.frames;
    // Later ones can only be from before a restart.
    frames.erase(frames.lower_bound(shown_ns), frames.end());
    frames.erase(frames.begin(), frames.lower_bound(oldest_ns));
    frames.emplace(shown_ns, std::move(kept));
  }

  /// Subscribes to the daemon's frames for as long as some leg cannot be played here.
  void review_fallback() {
    std::unique_lock lock(memory_.mutex);
    if (!memory_.view || !memory_.clock) return;
    const View view = *memory_.view;
    const std::int64_t now_ns = memory_.clock->server_ns(local_ns(Steady::now()));
    const bool needed = memory_.legs.obstacle(now_ns + std::min<std::int64_t>(view.offset_ns, 0)).has_value();
    if (!needed) memory_.frames.clear();
    lock.unlock();
    if (needed && !watching_frames_) watch_frames(view);
    if (!needed && frame_subscription_ != 0) drop_frames();
  }

  void watch_frames(const View& view) {
    constexpr std::int64_t kMaxOffsetNs = 5'000'000'000;
    // Whole ticks, so that the frames still fall on the grid and a cut comes on its own tick.
    const std::int64_t wanted_ns = std::chrono::nanoseconds(job_.options.fallback_ahead).count();
    ahead_ticks_ =
        std::min(tick_at(view.rate, wanted_ns - 1) + 1, tick_at(view.rate, kMaxOffsetNs - view.offset_ns));
    v1::ClientMessage request;
    v1::WatchFramesRequest& watch = *request.mutable_watch_frames() = job_.request;
    *watch.mutable_rate() = to_message(view.rate);
    watch.set_offset_s(static_cast<double>(view.offset_ns + tick_time_ns(view.rate, ahead_ticks_)) / 1e9);
    client_.send(std::move(request));
    watching_frames_ = true;
  }

  void drop_frames() {
    dropped_subscription_ = std::exchange(frame_subscription_, 0);
    watching_frames_ = false;
    v1::ClientMessage request;
    request.mutable_unsubscribe()->set_subscription(dropped_subscription_);
    client_.send(std::move(request));
  }

  const FollowerJob& job_;
  FollowerMemory& memory_;
  DaemonClock& clock_;
  Client client_;
  Steady::time_point next_probe_;
  bool watching_frames_ = false;
  /// 0 until the daemon has answered.
  std::uint64_t frame_subscription_ = 0;
  std::uint64_t dropped_subscription_ = 0;
  std::int64_t ahead_ticks_ = 0;
};

/// Returns whether the follower was connected until now.
bool note_failure(const v1::Error& error, FollowerMemory& memory) {
  LegHistory freed_after_unlock;
  const std::lock_guard lock(memory.mutex);
  const bool was_connected = memory.link == FollowerLink::kConnected;
  if (error.code() != v1::CODE_NOT_FOUND) {
    memory.link = FollowerLink::kReconnecting;
    memory.error = error;
  } else if (memory.link != FollowerLink::kNoPlayback) {
    memory.link = FollowerLink::kNoPlayback;
    memory.error = error;
    std::swap(memory.legs, freed_after_unlock);
    memory.frames.clear();
    memory.state.reset();
  }
  return was_connected;
}

}  // namespace

void keep_linked(const std::stop_token& stop, const FollowerJob& job, FollowerMemory& memory) {
  DaemonClock clock;
  // Followers that lose the daemon together should not all come back at once.
  std::minstd_rand random(std::random_device{}());
  std::uniform_real_distribution<double> share(0.5, 1);
  for (auto retry = kFirstRetry; !stop.stop_requested(); retry = std::min(2 * retry, kLongestRetry)) {
    try {
      Link(stop, job, memory, clock).run();
    } catch (const std::exception& failure) {
      if (note_failure(to_error(failure), memory)) retry = kFirstRetry;
    }
    std::unique_lock lock(memory.mutex);
    memory.legs_changed.wait_for(lock, stop, retry * share(random), [] { return false; });
  }
}

}  // namespace camrail
