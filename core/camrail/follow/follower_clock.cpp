#include "camrail/follow/follower_clock.hpp"

#include <cstdlib>

namespace camrail {

void FollowerClock::add(std::uint64_t clock_id, const ClockProbe& probe) {
  // No machine sleeps for three years, and a larger step would overflow the fit.
  constexpr std::int64_t kMostStepNs = 100'000'000'000'000'000;
  const std::int64_t offset_ns = probe.server_received_ns - probe.sent_ns;
  if (!estimator_.map() || clock_id != id_ || std::abs(offset_ns - first_offset_ns_) > kMostStepNs) {
    estimator_ = {};
    id_ = clock_id;
    first_offset_ns_ = offset_ns;
    in_use_ = false;
  }
  estimator_.add(probe);
  if (!in_use_ && !estimator_.settled()) return;
  if (!in_use_) estimator_.skip_slew();
  const std::lock_guard lock(memory_.mutex);
  if (!in_use_ && memory_.clock) ++memory_.restarts;
  memory_.clock = estimator_.map();
  memory_.round_trip_ns = probe.received_ns - probe.sent_ns;
  in_use_ = true;
}

std::int64_t FollowerClock::probe_interval_ns() const noexcept {
  constexpr std::int64_t kSettlingNs = 20'000'000;
  return in_use_ ? estimator_.probe_interval_ns() : kSettlingNs;
}

}  // namespace camrail
