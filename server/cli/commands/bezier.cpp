#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "camrail/cli/commands.hpp"
#include "camrail/cli/open_rail.hpp"
#include "camrail/cli/options.hpp"
#include "camrail/cli/output.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/unknown_fields.hpp"

namespace camrail::cli {
namespace {

/// Consecutive points this close count as one.
constexpr double kEqualPointsM = 1e-6;

/// The points of `rail` that stand at the ends of segments.
std::vector<v1::Point> knot_points(const v1::Rail& rail) {
  const int stride = rail.curve() == v1::CURVE_BEZIER             ? 3
                     : rail.curve() == v1::CURVE_QUADRATIC_BEZIER ? 2
                                                                  : 1;
  std::vector<v1::Point> knots;
  for (int i = 0; i < rail.points_size(); i += stride) knots.push_back(rail.points(i));
  return knots;
}

/// Leaves one point, with the keys of all, for each run of equal ones.
std::vector<v1::Point> merge_equal(const std::vector<v1::Point>& points, const v1::Rail& rail) {
  const double reach = kEqualPointsM * units_per_metre(to_space(rail.space(), Space::kBlender));
  const auto equal = [&](const v1::Point& a, const v1::Point& b) {
    return glm::distance(to_vec3(a.position()), to_vec3(b.position())) <= reach;
  };
  std::vector<v1::Point> merged;
  for (const v1::Point& point : points) {
    if (merged.empty() || !equal(merged.back(), point)) merged.emplace_back();
    merged.back().MergeFrom(point);
  }
  if (rail.closed() && merged.size() > 1 && equal(merged.back(), merged.front())) {
    merged.front().MergeFrom(merged.back());
    merged.pop_back();
  }
  return merged;
}

/// Gives each on-curve point of `copy` the keys of the point of `source` that it stands for.
void copy_keys(const v1::Rail& source, v1::Rail& copy) {
  const auto keyed = [](const v1::Point& point) { return point.has_roll_deg(); };
  if (std::none_of(source.points().begin(), source.points().end(), keyed)) return;
  const std::size_t wanted = (copy.points_size() + 2) / 3;
  std::vector<v1::Point> knots = knot_points(source);
  if (knots.size() != wanted) knots = merge_equal(knots, source);
  if (knots.size() != wanted) {
    report("warning: the roll keys are left out; remove the rail's repeated points to keep them");
    return;
  }
  for (std::size_t i = 0; i < wanted; ++i) {
    if (keyed(knots[i])) copy.mutable_points(static_cast<int>(3 * i))->set_roll_deg(knots[i].roll_deg());
  }
}

void bezier(const Arguments& arguments) {
  const v1::Space answer_space = space(arguments);
  const OpenRail rail = open_rail(arguments);
  const v1::Rail source = rail.reader->get(rail.info.name(), rail.info.revision()).rail();
  refuse_unknown_fields(source);
  const v1::ExportBezierResponse shape = rail.reader->export_bezier(rail.info.name(), rail.in(answer_space));

  v1::Rail copy = source;
  // Without a name, putting the copy cannot replace the original by surprise.
  copy.clear_name();
  copy.clear_alpha();
  copy.clear_tension();
  copy.clear_points();
  copy.set_curve(v1::CURVE_BEZIER);
  copy.set_space(shape.space());
  for (const v1::Vec3& control : shape.control_points()) *copy.add_points()->mutable_position() = control;
  if (copy.closed()) copy.mutable_points()->RemoveLast();
  copy_keys(source, copy);
  if (const std::size_t limit = Limits{}.points_per_rail; std::cmp_greater(copy.points_size(), limit)) {
    report(
        fmt::format("warning: put will refuse these {} points; the limit is {}", copy.points_size(), limit));
  }
  print_line(write_json(copy, JsonStyle::kIndented));
}

}  // namespace

Command bezier_command() {
  return {"bezier",
          "Print a rail as cubic Bezier control points, in a rail file",
          {kRail, kSpace, kServer},
          R"(The file keeps the rail's frame, bank, timing and roll keys, but not its name.

Example:
  camrail bezier canyon.json --space unreal > canyon_bezier.json)",
          bezier};
}

}  // namespace camrail::cli
