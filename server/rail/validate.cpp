#include "camrail/rail/validate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string_view>

#include "camrail/rail/invalid_input.hpp"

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

[[noreturn]] void refuse(const std::string& field, double value, Range range) {
  if (!std::isfinite(value)) throw InvalidInput(field, "is not finite");
  throw InvalidInput(field, fmt::format("must be from {:g} to {:g}, not {}", range.low, range.high, value));
}

void check(const char* field, std::optional<double> value, Range range) {
  if (value && !range.holds(*value)) refuse(field, *value, range);
}

std::string point_field(std::size_t point, std::string_view key) {
  return fmt::format("points[{}].{}", point, key);
}

void check_vector(const RailSpec& spec, std::size_t point, std::string_view key, const Vec3& vector) {
  const double limit = kMaxCoordinateM * units_per_metre(spec.space);
  const Range range{-limit, limit};
  for (int axis = 0; axis < 3; ++axis) {
    if (!range.holds(vector[axis])) refuse(point_field(point, key) + '.' + "xyz"[axis], vector[axis], range);
  }
}

void check_tangent(const RailSpec& spec, std::size_t point, std::string_view key,
                   const std::optional<Vec3>& tangent) {
  if (!tangent) return;
  if (spec.curve != CurveKind::kHermite)
    throw InvalidInput(point_field(point, key), "needs curve \"hermite\"");
  check_vector(spec, point, key, *tangent);
}

void check_point(const RailSpec& spec, std::size_t i) {
  const PointSpec& point = spec.points[i];
  check_vector(spec, i, "position", point.position);
  check_tangent(spec, i, "tangent", point.tangent);
  check_tangent(spec, i, "tangent_out", point.tangent_out);
  if (!point.roll_deg) return;
  if (!kRoll.holds(*point.roll_deg)) refuse(point_field(i, "roll_deg"), *point.roll_deg, kRoll);
  if (i % points_per_segment(spec.curve) != 0) {
    throw InvalidInput(point_field(i, "roll_deg"),
                       "is on a Bezier handle; only points on the curve may carry keys");
  }
}

void check_count(const RailSpec& spec) {
  const std::size_t count = spec.points.size();
  if (count < 2) throw InvalidInput("points", fmt::format("must hold at least 2 points, not {}", count));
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

void validate(const RailSpec& spec) {
  check("alpha", spec.alpha, kShare);
  check("tension", spec.tension, kShare);
  check("bank.gain", spec.bank.gain, kGain);
  check("bank.max_deg", spec.bank.max_deg, kMaxBank);
  check("bank.smoothing_s", spec.bank.smoothing_s, kSmoothing);
  check("bank.speed_mps", spec.bank.speed_mps, kBankSpeed);
  check("timing.speed_mps", spec.timing.speed_mps, kPace);
  check("timing.duration_s", spec.timing.duration_s, kPace);
  if (spec.timing.speed_mps && spec.timing.duration_s) {
    throw InvalidInput("timing.speed_mps", "conflicts with timing.duration_s; give only one");
  }
  for (std::size_t i = 0; i < spec.points.size(); ++i) check_point(spec, i);
  check_count(spec);
}

void validate(const RailSpec& spec, const Spline& spline) {
  if (spline.segments.empty()) throw InvalidInput("points", "are all equal, so the rail has no length");
  const std::size_t knots = spline.segments.size() + (spec.closed ? 0 : 1);
  std::vector<std::optional<std::size_t>> keyed_points(knots);
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    if (!spec.points[i].roll_deg) continue;
    std::optional<std::size_t>& other = keyed_points[*spline.knots[i] % knots];
    if (other && spec.points[*other].roll_deg != spec.points[i].roll_deg) {
      throw InvalidInput(
          point_field(i, "roll_deg"),
          fmt::format("differs from {}, but the two points are equal", point_field(*other, "roll_deg")));
    }
    other = i;
  }
}

}  // namespace camrail
