#include "camrail/rail/lens_keys.hpp"

#include <utility>

#include "camrail/curve/monotone_keys.hpp"

namespace camrail {
namespace {

PiecewiseCubic join(const RailSpec& spec, const Timing& timing, std::optional<double> PointSpec::*key) {
  const bool reciprocal = key == &PointSpec::focus_distance_m;
  std::vector<Key> keys;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const std::optional<double>& value = spec.points[i].*key;
    if (value) keys.push_back({timing.arrival_s(i), reciprocal ? 1 / *value : *value});
  }
  return join_keys(std::move(keys), spec.closed ? std::optional(timing.duration_s()) : std::nullopt);
}

}  // namespace

LensKeys::LensKeys(const RailSpec& spec, const Timing& timing)
    : unkeyed_(spec.lens),
      focal_length_mm_(join(spec, timing, &PointSpec::focal_length_mm)),
      focus_per_m_(join(spec, timing, &PointSpec::focus_distance_m)),
      f_stop_(join(spec, timing, &PointSpec::f_stop)) {}

Lens LensKeys::at(double time_s) const noexcept {
  Lens lens = unkeyed_;
  if (focal_length_mm_.size() > 0) lens.focal_length_mm = focal_length_mm_.at(time_s);
  if (focus_per_m_.size() > 0) lens.focus_distance_m = 1 / focus_per_m_.at(time_s);
  if (f_stop_.size() > 0) lens.f_stop = f_stop_.at(time_s);
  return lens;
}

std::size_t LensKeys::memory_bytes() const noexcept {
  return focal_length_mm_.memory_bytes() + focus_per_m_.memory_bytes() + f_stop_.memory_bytes();
}

}  // namespace camrail
