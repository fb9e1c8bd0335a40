#include "camrail/rail/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <string_view>
#include <unordered_map>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/lens_keys.hpp"
#include "camrail/rail/placement.hpp"

namespace camrail {
namespace {

struct Range {
  double low = 0;
  double high = 0;

  bool holds(double value) const { return value >= low && value <= high; }
};

// Wide enough for any shot, and narrow enough that no product of them overflows.
constexpr Range kShare{0, 1};
constexpr Range kPace{1e-9, 1e9};
constexpr Range kBankSpeed{0, 1e9};
constexpr Range kGain{0, 100};
constexpr Range kMaxBank{0, 90};
constexpr Range kSmoothing{0, 1e6};
constexpr Range kRoll{-1e6, 1e6};
constexpr Range kTime{0, 1e9};
constexpr Range kOptics{kLeastOptics, kMostOptics};
constexpr Range kFocus{kNearestFocusM, 1e9};
constexpr Range kLookAhead{1e-3, kMaxCoordinateM};
constexpr Range kScale{1e-6, 1e6};
constexpr Range kShakeSize{0, 1e3};
constexpr Range kShakeAngle{0, 45};
constexpr Range kShakeRate{1e-3, 1e3};
constexpr Range kQuaternionLength{1e-6, 1e6};

struct NumberKey {
  const char* name;
  std::optional<double> PointSpec::*value;
  Range range;
};

constexpr std::array<NumberKey, 8> kNumberKeys{{{"focal_length_mm", &PointSpec::focal_length_mm, kOptics},
                                                {"focus_distance_m", &PointSpec::focus_distance_m, kFocus},
                                                {"f_stop", &PointSpec::f_stop, kOptics},
                                                {"pan_deg", &PointSpec::pan_deg, kRoll},
                                                {"tilt_deg", &PointSpec::tilt_deg, kRoll},
                                                {"roll_deg", &PointSpec::roll_deg, kRoll},
                                                {"time_s", &PointSpec::time_s, kTime},
                                                {"hold_s", &PointSpec::hold_s, kTime}}};

[[noreturn]] void refuse(const std::string& field, double value, Range range) {
  if (!std::isfinite(value)) throw InvalidInput(field, "is not finite");
  throw InvalidInput(field, fmt::format("must be from {:g} to {:g}, not {}", range.low, range.high, value));
}

void check(const char* field, std::optional<double> value, Range range) {
  if (value && !range.holds(*value)) refuse(field, *value, range);
}

[[noreturn]] void refuse_both(const std::string& field, std::string_view other) {
  throw InvalidInput(field, fmt::format("conflicts with {}; give only one", other));
}

bool too_brief(std::optional<double> time_s) { return time_s && *time_s > 0 && *time_s < kShortestTimeS; }

[[noreturn]] void refuse_brief(const std::string& field, double time_s) {
  throw InvalidInput(field, fmt::format("must be 0 or at least {:g}, not {}", kShortestTimeS, time_s));
}

bool within_bounds(const Vec3& vector, double limit) {
  return std::abs(vector.x) <= limit && std::abs(vector.y) <= limit && std::abs(vector.z) <= limit;
}

/// `field` gives the name, which is made only for a refusal.
template <typename Name>
void check_vector(const RailSpec& spec, const Vec3& vector, const Name& field) {
  const double limit = kMaxCoordinateM * units_per_metre(spec.space);
  const Range range{-limit, limit};
  for (int axis = 0; axis < 3; ++axis) {
    if (!range.holds(vector[axis])) refuse(field() + '.' + "xyz"[axis], vector[axis], range);
  }
}

template <typename Name>
void check_placed(const Vec3& placed, const Name& field) {
  if (within_bounds(placed, kMaxCoordinateM)) return;
  throw InvalidInput(field(), fmt::format("is beyond {:g} m after placement", kMaxCoordinateM));
}

template <typename Name>
void check_position(const RailSpec& spec, const Placer& placer, const std::optional<Vec3>& position,
                    const Name& field) {
  if (!position) return;
  check_vector(spec, *position, field);
  check_placed(placer.position(*position), field);
}

void check_tangent(const RailSpec& spec, const Placer& placer, std::size_t point, std::string_view key,
                   const std::optional<Vec3>& tangent) {
  if (!tangent) return;
  const auto field = [&] { return point_field(point, key); };
  if (spec.curve != CurveKind::kHermite && spec.curve != CurveKind::kTimed)
    throw InvalidInput(field(), R"(needs curve "hermite" or "timed")");
  check_vector(spec, *tangent, field);
  check_placed(placer.handle(*tangent), field);
}

void check_orientation(std::size_t point, const Quat& q) {
  const double length = glm::length(q);
  if (kQuaternionLength.holds(length)) return;
  const bool finite = std::isfinite(q.x) && std::isfinite(q.y) && std::isfinite(q.z) && std::isfinite(q.w);
  throw InvalidInput(
      point_field(point, "orientation"),
      finite ? fmt::format("must be a unit quaternion, but its length is {}", length) : "is not finite");
}

/// The names of all its aim keys, which may be too many. A head's two count as one.
std::array<const char*, 4> aim_keys(const PointSpec& point) {
  const char* tilt = point.tilt_deg ? "tilt_deg" : nullptr;
  std::array<const char*, 4> names{
      point.look_at ? "look_at" : nullptr, point.orientation ? "orientation" : nullptr,
      point.pan_deg ? "pan_deg" : tilt, point.look_along ? "look_along" : nullptr};
  std::fill(std::remove(names.begin(), names.end(), nullptr), names.end(), nullptr);
  return names;
}

void check_point(const RailSpec& spec, const Placer& placer, std::size_t i) {
  const PointSpec& point = spec.points[i];
  check_position(spec, placer, point.position, [&] { return point_field(i, "position"); });
  check_tangent(spec, placer, i, "tangent", point.tangent);
  check_tangent(spec, placer, i, "tangent_out", point.tangent_out);
  check_position(spec, placer, point.look_at, [&] { return point_field(i, "look_at"); });
  if (point.orientation) check_orientation(i, *point.orientation);
  if (const auto aims = aim_keys(point); aims[1] != nullptr)
    refuse_both(point_field(i, aims[0]), point_field(i, aims[1]));
  const char* any_key = point.marker.empty() ? aim_key(point) : "marker";
  for (const NumberKey& key : kNumberKeys) {
    const std::optional<double>& value = point.*key.value;
    if (!value) continue;
    if (!key.range.holds(*value)) refuse(point_field(i, key.name), *value, key.range);
    any_key = key.name;
  }
  if (too_brief(point.hold_s)) refuse_brief(point_field(i, "hold_s"), *point.hold_s);
  if (any_key != nullptr && i % points_per_segment(spec.curve) != 0) {
    throw InvalidInput(point_field(i, any_key),
                       "is on a Bezier handle; only points on the curve may carry keys");
  }
}

/// The name of a key that `timing` has, or null.
const char* timing_key(const TimingSpec& timing) {
  if (timing.ramp_in_s) return "timing.ramp_in_s";
  if (timing.ramp_out_s) return "timing.ramp_out_s";
  if (timing.speed_mps) return "timing.speed_mps";
  if (timing.duration_s) return "timing.duration_s";
  return timing.ease ? "timing.ease" : nullptr;
}

void check_timing(const TimingSpec& timing) {
  check("timing.speed_mps", timing.speed_mps, kPace);
  check("timing.duration_s", timing.duration_s, kPace);
  check("timing.ramp_in_s", timing.ramp_in_s, kTime);
  check("timing.ramp_out_s", timing.ramp_out_s, kTime);
  if (too_brief(timing.ramp_in_s)) refuse_brief("timing.ramp_in_s", *timing.ramp_in_s);
  if (too_brief(timing.ramp_out_s)) refuse_brief("timing.ramp_out_s", *timing.ramp_out_s);
  if (timing.speed_mps && timing.duration_s) refuse_both("timing.speed_mps", "timing.duration_s");
  if (timing.ease && (timing.ramp_in_s || timing.ramp_out_s)) refuse_both("timing.ease", timing_key(timing));
}

void check_times(const RailSpec& spec) {
  std::optional<std::size_t> timed;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const std::optional<double>& time_s = spec.points[i].time_s;
    if (!time_s) continue;
    if (const char* key = timing_key(spec.timing)) refuse_both(key, point_field(i, "time_s"));
    if (i == 0 && *time_s != 0)
      throw InvalidInput("points[0].time_s", fmt::format("must be 0, not {}", *time_s));
    const double before_s = spec.points[timed.value_or(0)].time_s.value_or(0);
    if (i > 0 && *time_s - before_s < kShortestTimeS) {
      throw InvalidInput(point_field(i, "time_s"),
                         fmt::format("is {}, but must be {}later than {}, which is {}", *time_s,
                                     *time_s > before_s ? "at least 1 ns " : "",
                                     point_field(timed.value_or(0), "time_s"), before_s));
    }
    timed = i;
  }
  if (!timed || spec.points.back().time_s) return;
  throw InvalidInput(
      point_field(spec.points.size() - 1, "time_s"),
      fmt::format("is needed, since {} is set{}", point_field(*timed, "time_s"),
                  spec.closed ? "; a closed rail repeats its first point to time the lap" : ""));
}

void check_timed_curve(const RailSpec& spec, const Placer& placer) {
  const std::vector<PointSpec>& points = spec.points;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (!points[i].time_s)
      throw InvalidInput(point_field(i, "time_s"), R"(is needed, since curve is "timed")");
    const PointSpec& before = points[i - 1];
    if (!before.hold_s || *points[i].time_s - (before.time_s.value_or(0) + *before.hold_s) >= kShortestTimeS)
      continue;
    throw InvalidInput(point_field(i - 1, "hold_s"),
                       fmt::format("leaves no time to arrive by {}, which is {}", point_field(i, "time_s"),
                                   *points[i].time_s));
  }
  if (spec.closed &&
      !same_point(placer.position(points.front().position), placer.position(points.back().position)))
    refuse_open_lap(spec);
}

void check_markers(const RailSpec& spec) {
  std::unordered_map<std::string_view, std::size_t> seen;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const std::string& name = spec.points[i].marker;
    if (name.empty()) continue;
    const std::string field = point_field(i, "marker");
    if (name.size() > kMaxMarkerBytes) {
      throw InvalidInput(field,
                         fmt::format("must be at most {} bytes, not {}", kMaxMarkerBytes, name.size()));
    }
    if (const auto [other, added] = seen.emplace(name, i); !added) {
      throw InvalidInput(
          field, fmt::format("repeats {}; names must be unique", point_field(other->second, "marker")));
    }
    if (seen.size() > kMaxMarkers)
      throw InvalidInput(field, fmt::format("is one too many; a rail may have {} markers", kMaxMarkers));
  }
}

void check_aim(const RailSpec& spec, const Placer& placer) {
  const AimSpec& aim = spec.aim;
  check_position(spec, placer, aim.look_at, [] { return std::string("aim.look_at"); });
  check("aim.look_ahead_m", aim.look_ahead_m, kLookAhead);
  if (aim.look_at && aim.look_ahead_m) refuse_both("aim.look_at", "aim.look_ahead_m");
  const bool fixed = aim.look_at || aim.look_ahead_m;
  bool has_target = fixed;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const PointSpec& point = spec.points[i];
    if (const char* key = aim_key(point); key != nullptr && fixed) {
      refuse_both(aim.look_at ? "aim.look_at" : "aim.look_ahead_m", point_field(i, key));
    }
    if (spec.focus_on_target && point.focus_distance_m)
      refuse_both("lens.focus_on_target", point_field(i, "focus_distance_m"));
    if (spec.keep_size && point.focal_length_mm && i > 0)
      refuse_both("lens.keep_size", point_field(i, "focal_length_mm"));
    has_target = has_target || point.look_at;
  }
  if ((spec.focus_on_target || spec.keep_size) && !has_target) {
    throw InvalidInput(spec.focus_on_target ? "lens.focus_on_target" : "lens.keep_size",
                       "needs a target: aim.look_at, aim.look_ahead_m or a point's look_at");
  }
}

void check_settings(const RailSpec& spec) {
  check("alpha", spec.alpha, kShare);
  check("tension", spec.tension, kShare);
  check("bank.gain", spec.bank.gain, kGain);
  check("bank.max_deg", spec.bank.max_deg, kMaxBank);
  check("bank.smoothing_s", spec.bank.smoothing_s, kSmoothing);
  check("bank.speed_mps", spec.bank.speed_mps, kBankSpeed);
  check("lens.focal_length_mm", spec.lens.focal_length_mm, kOptics);
  check("lens.focus_distance_m", spec.lens.focus_distance_m, kFocus);
  check("lens.f_stop", spec.lens.f_stop, kOptics);
  check("lens.sensor_width_mm", spec.lens.sensor_width_mm, kOptics);
  check("lens.sensor_height_mm", spec.lens.sensor_height_mm, kOptics);
  check("limits.speed_mps", spec.limits.speed_mps, kPace);
  check("limits.accel_mps2", spec.limits.accel_mps2, kPace);
  check("limits.turn_rate_dps", spec.limits.turn_rate_dps, kPace);
  check("placement.yaw_deg", spec.placement.yaw_deg, kRoll);
  check("placement.tilt_deg", spec.placement.tilt_deg, kRoll);
  check("placement.roll_deg", spec.placement.roll_deg, kRoll);
  check("shake.position_m", spec.shake.position_m, kShakeSize);
  check("shake.angle_deg", spec.shake.angle_deg, kShakeAngle);
  check("shake.frequency_hz", spec.shake.frequency_hz, kShakeRate);
  check("placement.scale", spec.placement.scale, kScale);
  check_vector(spec, spec.placement.offset, [] { return std::string("placement.offset"); });
}

void check_count(const RailSpec& spec) {
  const std::size_t count = spec.points.size();
  if (count == 0) throw InvalidInput("points", "must hold at least 1 point");
  if (count == 1 && (spec.timing.speed_mps || spec.timing.ramp_in_s || spec.timing.ramp_out_s)) {
    throw InvalidInput(timing_key(spec.timing),
                       "conflicts with points, whose one point is a still camera; give timing.duration_s");
  }
  const std::size_t step = points_per_segment(spec.curve);
  const bool returns = same_point(position_from(spec.space, spec.points.front().position),
                                  position_from(spec.space, spec.points.back().position));
  const bool ends_on_curve = (count - 1) % step == 0;
  if (spec.closed ? count % step == 0 || (ends_on_curve && returns) : ends_on_curve) return;
  const std::size_t least = spec.closed ? step : step + 1;
  throw InvalidInput(
      "points", fmt::format("must hold {}, {}, {}, ... points for {} {} curve, not {}", least, least + step,
                            least + 2 * step, spec.closed ? "a closed" : "an open",
                            step == 3 ? "bezier" : "quadratic_bezier", count));
}

}  // namespace

std::string point_field(std::size_t point, std::string_view key) {
  return fmt::format("points[{}].{}", point, key);
}

const char* aim_key(const PointSpec& point) { return aim_keys(point)[0]; }

void refuse_open_lap(const RailSpec& spec) {
  throw InvalidInput(
      point_field(spec.points.size() - 1, "position"),
      "must repeat points[0].position: a closed rail with time_s repeats its first point to time the lap");
}

void validate(const RailSpec& spec) {
  check_settings(spec);
  check_timing(spec.timing);
  const Placer placer(spec);
  for (std::size_t i = 0; i < spec.points.size(); ++i) check_point(spec, placer, i);
  check_count(spec);
  check_times(spec);
  if (spec.curve == CurveKind::kTimed) check_timed_curve(spec, placer);
  check_markers(spec);
  check_aim(spec, placer);
}

}  // namespace camrail
