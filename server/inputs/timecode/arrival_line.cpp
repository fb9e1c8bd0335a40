#include "server/inputs/timecode/arrival_line.hpp"

#include <algorithm>
#include <cmath>

namespace camrail::timecode {
namespace {

/// More than a sound card's crystal is off by, and only 0.3 ms in a second with no prompt arrival.
constexpr double kRise = 300e-6;
/// What a busy scheduler often adds. A smaller loss is taken up by the rise.
constexpr double kUsualDelayNs = 3e6;
/// A stall is made up at once, when it ends. Arrivals that stay equally late for this long show a loss.
constexpr std::int64_t kLossNs = 300'000'000;

}  // namespace

bool ArrivalLine::add(double position_s, std::int64_t arrival_ns) {
  const std::int64_t origin_ns = arrival_ns - std::llround(position_s * 1e9);
  const double tolerance_ns = kUsualDelayNs + 3 * jitter_ns_;
  if (origin_ns_) {
    const std::int64_t rise_ns = std::llround(kRise * static_cast<double>(arrival_ns - last_arrival_ns_));
    origin_ns_ = std::min(*origin_ns_ + rise_ns, origin_ns);
    // One stall must not pass for jitter.
    const double change_ns = std::abs(static_cast<double>(origin_ns - last_origin_ns_));
    jitter_ns_ += (std::min(change_ns, tolerance_ns) - jitter_ns_) / 16;
  } else {
    origin_ns_ = origin_ns;
  }
  last_origin_ns_ = origin_ns;
  last_arrival_ns_ = arrival_ns;

  if (static_cast<double>(origin_ns - *origin_ns_) <= tolerance_ns) {
    late_.reset();
    return false;
  }
  // While it is still catching up, the wait starts again.
  if (!late_ || static_cast<double>(late_->origin_ns - origin_ns) > tolerance_ns)
    late_ = {arrival_ns, origin_ns};
  late_->origin_ns = std::min(late_->origin_ns, origin_ns);
  if (arrival_ns - late_->since_ns < kLossNs) return false;
  origin_ns_ = late_->origin_ns;
  late_.reset();
  return true;
}

std::int64_t ArrivalLine::time_ns(double position_s) const noexcept {
  return origin_ns_.value_or(0) + std::llround(position_s * 1e9);
}

}  // namespace camrail::timecode
