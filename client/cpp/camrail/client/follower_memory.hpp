#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "camrail/client/follower.hpp"
#include "camrail/client/leg_history.hpp"
#include "camrail/time/clock_estimator.hpp"
#include "camrail/wire/playback_frame.hpp"

namespace camrail {

// The inside of `Follower`.

/// What a follower was asked to do.
struct FollowerJob {
  std::string address;
  v1::WatchFramesRequest request;
  FollowerOptions options;
};

/// What its threads and its callers share. `mutex` guards the rest, and is never held across I/O or a bake,
/// nor while a rail is sampled or freed.
struct FollowerMemory {
  std::mutex mutex;
  /// Signalled when `legs` may name a version that needs loading.
  std::condition_variable_any legs_changed;

  FollowerLink link = FollowerLink::kConnecting;
  v1::Error error;
  std::uint64_t restarts = 0;
  std::optional<ClockMap> clock;
  std::optional<View> view;
  std::shared_ptr<const v1::PlaybackState> state;
  LegHistory legs;
  /// The daemon's frames, by the server time at which to show each.
  std::map<std::int64_t, std::shared_ptr<const v1::Frame>> frames;
};

inline std::int64_t local_ns(std::chrono::steady_clock::time_point time) noexcept {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

// One thread runs each of these until it is stopped.

/// Keeps a connection, and with it the clock, the legs and, where needed, the daemon's frames.
void keep_linked(const std::stop_token& stop, const FollowerJob& job, FollowerMemory& memory);

/// Fetches and bakes the versions that the legs name, on a connection of its own so that probes never wait.
void keep_loaded(const std::stop_token& stop, const FollowerJob& job, FollowerMemory& memory);

}  // namespace camrail
