#include "camrail/rail/head_keys.hpp"

#include <cmath>
#include <utility>

#include "camrail/rail/placement.hpp"
#include "camrail/rail/point_keys.hpp"

namespace camrail {

HeadKeys::HeadKeys(const RailSpec& spec, const Timing& timing)
    : placement_(Placer(spec).rotation()),
      pan_deg_(angle_curve(spec, timing, &PointSpec::pan_deg)),
      tilt_deg_(angle_curve(spec, timing, &PointSpec::tilt_deg)),
      roll_deg_(angle_curve(spec, timing, &PointSpec::roll_deg)) {}

/// Round a closed rail, the last key goes on to the first by the shorter way.
KeyCurve<double> HeadKeys::angle_curve(const RailSpec& spec, const Timing& timing,
                                       std::optional<double> PointSpec::*key) {
  std::vector<Key<double>> keys = keys_of(spec, timing, key);
  const double turns = keys.empty() ? 0 : std::round((keys.back().value - keys.front().value) / 360);
  if (spec.closed && std::fmod(turns, 2) != 0) lap_changes_sign_ = !lap_changes_sign_;
  return {std::move(keys), pass_of(spec, timing), 360 * turns};
}

void HeadKeys::append_breaks(std::vector<double>& breaks_s) const {
  for (const auto* curve : {&pan_deg_, &tilt_deg_, &roll_deg_}) curve->append_breaks(breaks_s);
}

std::size_t HeadKeys::memory_bytes() const noexcept {
  return pan_deg_.memory_bytes() + tilt_deg_.memory_bytes() + roll_deg_.memory_bytes();
}

}  // namespace camrail
