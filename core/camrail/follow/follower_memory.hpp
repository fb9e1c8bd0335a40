#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "camrail/follow/follower_core.hpp"
#include "camrail/follow/leg_history.hpp"
#include "camrail/time/clock_estimator.hpp"

namespace camrail {

/// What a follower's connection, its baker and its callers share. `mutex` guards the rest, and is never held
/// across a bake, nor while a rail is sampled or freed.
struct FollowerMemory {
  std::mutex mutex;

  camrail_link link = CAMRAIL_LINK_CONNECTING;
  Fault fault;
  std::uint32_t restarts = 0;
  std::optional<ClockMap> clock;
  std::int64_t round_trip_ns = 0;
  std::optional<View> view;
  SharedBytes state;
  LegHistory legs;
  /// The daemon's frames, by the server time at which to show each.
  std::map<std::int64_t, FollowedCamera> frames;
};

}  // namespace camrail
