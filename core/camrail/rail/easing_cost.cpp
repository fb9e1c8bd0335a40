// Eased keys start and end at rest. On a camera that does not, they lag behind it and then run ahead.

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "camrail/rail/baked.hpp"
#include "camrail/rail/find_warnings.hpp"
#include "camrail/rail/placement.hpp"
#include "camrail/rail/point_keys.hpp"

namespace camrail {
namespace {

constexpr double kNoticedDeg = 0.5;

struct EasingCost {
  double angle_deg = 0;
  Place place{};
};

/// Raises `worst` to the most that `apart_deg` finds between these keys eased and steady. The two differ only
/// in the outer gaps.
template <typename Value, typename Apart>
void weigh(std::vector<Key<Value>> keys, const Timing& timing, const Apart& apart_deg, EasingCost& worst) {
  constexpr int kLooks = 24;
  if (keys.size() < 2) return;
  if (keys.size() > 6) keys.erase(keys.begin() + 3, keys.end() - 3);
  const KeyCurve<Value> eased(keys, {KeyStyle::kEased, timing.end()});
  const KeyCurve<Value> steady(keys, {KeyStyle::kSteady, timing.end()});
  for (const auto& [outer, inner] :
       {std::pair(keys[0].place, keys[1].place), std::pair(keys.back().place, keys[keys.size() - 2].place)}) {
    const double gap_s = std::abs(inner.time_s - outer.time_s);
    const bool moving =
        2 * timing.at_time(outer.time_s).speed_mps * gap_s > std::abs(inner.distance_m - outer.distance_m);
    for (int look = 1; moving && 2 * look <= kLooks; ++look) {
      const double time_s = maths::lerp(outer.time_s, inner.time_s, static_cast<double>(look) / kLooks);
      const Place place = timing.at_time(time_s).place();
      const double angle_deg = std::abs(apart_deg(eased.at(place), steady.at(place), place));
      if (angle_deg > worst.angle_deg) worst = {angle_deg, place};
    }
  }
}

/// How far the camera has turned by each `orientation` key, in degrees.
std::vector<Key<double>> turning_of(const std::vector<Key<Quat>>& keys) {
  std::vector<Key<double>> turning;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    // The rest is dropped unread.
    const bool outer = i > 0 && (i < 3 || i + 2 >= keys.size());
    const double step_rad =
        outer
            ? glm::length(rotation_between(glm::normalize(keys[i - 1].value), glm::normalize(keys[i].value)))
            : 0;
    turning.push_back({keys[i].place, (i > 0 ? turning.back().value : 0) + step_rad / kRadPerDeg});
  }
  return turning;
}

}  // namespace

std::optional<Warning> easing_warning(const RailSpec& spec, const Rail::Baked& rail) {
  if (spec.keys || spec.closed || rail.plain) return std::nullopt;
  const Timing& timing = rail.timing;
  EasingCost worst;
  const auto difference = [](double a, double b, Place) { return a - b; };
  weigh(keys_of(spec, timing, &PointSpec::pan_deg), timing, difference, worst);
  weigh(keys_of(spec, timing, &PointSpec::tilt_deg), timing, difference, worst);
  weigh(turning_of(keys_of(spec, timing, &PointSpec::orientation)), timing, difference, worst);

  const auto field_deg = [lens = spec.lens](double focal_length_mm) {
    Lens zoomed = lens;
    zoomed.focal_length_mm = focal_length_mm;
    return zoomed.horizontal_fov_deg();
  };
  const auto zoom = [&](double a, double b, Place) { return field_deg(a) - field_deg(b); };
  weigh(keys_of(spec, timing, &PointSpec::focal_length_mm), timing, zoom, worst);

  const Placer placer(spec);
  const auto swing = [&](const Vec3& a, const Vec3& b, Place place) {
    const Vec3 camera = rail.curve.position(rail.curve.locate(place.distance_m));
    return angle_between_rad(placer.position(a) - camera, placer.position(b) - camera) / kRadPerDeg;
  };
  weigh(keys_of(spec, timing, &PointSpec::look_at), timing, swing, worst);

  if (worst.angle_deg <= kNoticedDeg) return std::nullopt;
  return Warning{
      Warning::Kind::kEasedKeys, worst.place.distance_m,
      fmt::format(
          "Aim and lens ease in and out while the camera does not, which puts the view {:.1f} "
          "degrees off at {:.1f} s. Set keys to \"travel\" or \"steady\", or to \"eased\" to keep it.",
          worst.angle_deg, worst.place.time_s)};
}

}  // namespace camrail
