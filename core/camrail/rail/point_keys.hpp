#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "camrail/curve/key_curve.hpp"
#include "camrail/rail/spec.hpp"
#include "camrail/rail/timing.hpp"

// What the keys on a rail's points come to.

namespace camrail {

enum class AimKind { kNone, kOrientation, kTarget, kHead, kAlong };

/// Of a valid point, which has one kind at most.
inline AimKind aim_kind(const PointSpec& point) noexcept {
  if (point.look_at) return AimKind::kTarget;
  if (point.orientation) return AimKind::kOrientation;
  if (point.pan_deg || point.tilt_deg) return AimKind::kHead;
  return point.look_along ? AimKind::kAlong : AimKind::kNone;
}

inline bool has_aim_key(const RailSpec& spec, AimKind kind) noexcept {
  return std::any_of(spec.points.begin(), spec.points.end(),
                     [&](const PointSpec& point) { return aim_kind(point) == kind; });
}

inline bool has_aim_keys(const RailSpec& spec) noexcept {
  return std::any_of(spec.points.begin(), spec.points.end(),
                     [](const PointSpec& point) { return aim_kind(point) != AimKind::kNone; });
}

inline bool has_lens_key(const PointSpec& point) noexcept {
  return point.focal_length_mm || point.focus_distance_m || point.f_stop;
}

inline KeyPass pass_of(const RailSpec& spec, const Timing& timing) noexcept {
  return {spec.keys.value_or(KeyStyle::kEased), timing.end(), spec.closed};
}

/// The key of each point that has one.
template <typename Value>
std::vector<Key<Value>> keys_of(const RailSpec& spec, const Timing& timing,
                                std::optional<Value> PointSpec::*key) {
  std::vector<Key<Value>> keys;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    if (const std::optional<Value>& value = spec.points[i].*key) keys.push_back({timing.arrival(i), *value});
  }
  return keys;
}

}  // namespace camrail
