#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/rail/placement.hpp"
#include "camrail/rail/point_keys.hpp"
#include "camrail/wire/binary.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

/// A unit tangent with less than this of horizontal in it has no heading.
constexpr double kVertical = 1e-6;

/// Takes targets and orientations, as the points are taken, through `placement` and into `space`.
void place_aim(const Placer& placer, Space space, v1::Rail& rail) {
  const auto place = [&](v1::Vec3& target) {
    write_message(position_in(space, placer.position(to_vec3(target))), target);
  };
  if (rail.aim().has_look_at()) place(*rail.mutable_aim()->mutable_look_at());
  for (v1::Point& point : *rail.mutable_points()) {
    if (point.has_look_at()) place(*point.mutable_look_at());
    if (!point.has_orientation()) continue;
    write_message(orientation_in(space, placer.orientation(to_quat(point.orientation()))),
                  *point.mutable_orientation());
  }
}

google::protobuf::RepeatedPtrField<v1::Vec3> controls_of(const RailSpec& spec, const Spline& spline,
                                                         Space space) {
  google::protobuf::RepeatedPtrField<v1::Vec3> controls;
  const Vec3 first = position_from(spec.space, spec.points.front().position);
  write_message(position_in(space, spline.segments.empty() ? first : spline.segments.front().start),
                *controls.Add());
  for (const Segment& segment : spline.segments) {
    const std::array<Vec3, 4> points = segment.bezier();
    for (const Vec3& point : std::span(points).subspan(1))
      write_message(position_in(space, point), *controls.Add());
  }
  return controls;
}

/// Gives `copy` the `controls`, each point on the curve with the keys of the point of `source` that it stands
/// for.
void add_points(const v1::Rail& source, const Spline& spline,
                const google::protobuf::RepeatedPtrField<v1::Vec3>& controls, v1::Rail& copy) {
  const auto add = [&](int control) { *copy.add_points()->mutable_position() = controls.at(control); };
  int reached = 0;
  for (int i = 0; i < source.points_size(); ++i) {
    if (!spline.knots[i]) continue;
    const int control = 3 * static_cast<int>(*spline.knots[i]);
    if (i > 0) {
      // A repeated point has keys of its own, such as the end of a wait, so it gets a segment of no length.
      add(std::min(reached + 1, control));
      add(std::min(reached + 2, control));
    }
    v1::Point& point = *copy.add_points() = source.points(i);
    *point.mutable_position() = controls.at(control);
    point.clear_tangent();
    point.clear_tangent_out();
    reached = control;
  }
  // The handles that close a loop.
  if (reached < 3 * static_cast<int>(spline.segments.size())) {
    add(reached + 1);
    add(reached + 2);
  }
}

/// Where level means nothing, a camera with no aim takes its heading from the placement.
bool heading_needs_placement(const OpenRail& rail, const v1::Rail& source) {
  if (source.placement().yaw_deg() == 0) return false;
  v1::Playhead start;
  start.set_distance_m(0);
  const v1::Vec3 tangent = rail.reader->sample(rail.info.name(), start, rail.in(v1::SPACE_BLENDER)).tangent();
  return rail.info.length_m() == 0 || std::hypot(tangent.x(), tangent.y()) < kVertical;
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
  RailSpec spec = to_spec(source);
  const Space space = to_space(shape.space(), spec.space);
  // A head's angles cannot be placed one by one, so such a copy keeps its placement.
  const bool keeps_placement = has_aim_key(spec, AimKind::kHead);
  const Vec3 offset = position_in(space, position_from(spec.space, spec.placement.offset));
  if (keeps_placement) spec.placement = {};
  const Spline spline = spline_of(spec);
  add_points(source, spline, keeps_placement ? controls_of(spec, spline, space) : shape.control_points(),
             copy);
  place_aim(Placer(spec), space, copy);
  if (!keeps_placement) copy.clear_placement();
  if (copy.placement().has_offset()) write_message(offset, *copy.mutable_placement()->mutable_offset());
  if (!keeps_placement && heading_needs_placement(rail, source))
    report("warning: the copy has no placement.yaw_deg, so it may start with another heading");
  if (spec.curve == CurveKind::kTimed)
    report(
        "warning: the copy reaches each point on time, but between them its pace is not the timed curve's");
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
          {kRail, kSpace, kRevision, kServer},
          R"(The file keeps the rail's settings and keys, but not its name. Its points are already placed.

Example:
  camrail bezier canyon.json --space unreal > canyon_bezier.json)",
          bezier};
}

}  // namespace camrail::cli
