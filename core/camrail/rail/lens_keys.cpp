#include "camrail/rail/lens_keys.hpp"

#include <utility>

#include "camrail/rail/point_keys.hpp"

namespace camrail {
namespace {

KeyCurve<double> lens_curve(const RailSpec& spec, const Timing& timing,
                            std::optional<double> PointSpec::*key) {
  std::vector<Key<double>> keys = keys_of(spec, timing, key);
  if (key == &PointSpec::focus_distance_m) {
    for (Key<double>& focus : keys) focus.value = 1 / focus.value;
  }
  return {std::move(keys), pass_of(spec, timing)};
}

}  // namespace

LensKeys::LensKeys(const RailSpec& spec, const Timing& timing)
    : unkeyed_(spec.lens),
      focal_length_mm_(lens_curve(spec, timing, &PointSpec::focal_length_mm)),
      focus_per_m_(lens_curve(spec, timing, &PointSpec::focus_distance_m)),
      f_stop_(lens_curve(spec, timing, &PointSpec::f_stop)) {}

Lens LensKeys::at(Place place) const noexcept {
  Lens lens = unkeyed_;
  if (!focal_length_mm_.empty()) lens.focal_length_mm = focal_length_mm_.at(place);
  if (!focus_per_m_.empty()) lens.focus_distance_m = 1 / focus_per_m_.at(place);
  if (!f_stop_.empty()) lens.f_stop = f_stop_.at(place);
  return lens;
}

void LensKeys::append_breaks(std::vector<double>& breaks_s) const {
  for (const auto* curve : {&focal_length_mm_, &focus_per_m_, &f_stop_}) curve->append_breaks(breaks_s);
}

std::size_t LensKeys::memory_bytes() const noexcept {
  return focal_length_mm_.memory_bytes() + focus_per_m_.memory_bytes() + f_stop_.memory_bytes();
}

}  // namespace camrail
