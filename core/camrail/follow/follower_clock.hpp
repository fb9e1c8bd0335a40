#pragma once

#include <cstdint>
#include <optional>

#include "camrail/follow/follower_memory.hpp"

namespace camrail {

/// Local and probed times are from 0 to this, which is in the year 2096 for a Unix time.
inline constexpr std::int64_t kLatestClockNs = 4'000'000'000'000'000'000;

/// A follower's fit to the daemon's clock, which outlives connections. A new daemon's clock comes into use
/// only once it has settled, so the first frame is already in step.
class FollowerClock {
 public:
  explicit FollowerClock(FollowerMemory& memory) : memory_(memory) {}

  void add(std::uint64_t clock_id, const ClockProbe& probe);

  /// Whether the memory's clock is that of the daemon that answered last.
  bool in_use() const noexcept { return in_use_; }
  std::uint64_t id() const noexcept { return id_; }
  std::int64_t probe_interval_ns() const noexcept;

 private:
  FollowerMemory& memory_;
  ClockEstimator estimator_;
  std::uint64_t id_ = 0;
  std::int64_t first_offset_ns_ = 0;
  bool in_use_ = false;
};

}  // namespace camrail
