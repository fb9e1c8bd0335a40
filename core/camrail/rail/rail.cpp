#include "camrail/rail/rail.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/flatten.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/find_warnings.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/placement.hpp"
#include "camrail/rail/point_keys.hpp"
#include "camrail/rail/validate.hpp"

namespace camrail {
namespace {

/// A tripod's curve is one segment that is a point.
std::vector<Segment> segments_or_point(const RailSpec& spec, std::vector<Segment> segments) {
  if (!segments.empty()) return segments;
  const Vec3 position = Placer(spec).position(spec.points.front().position);
  return {{position, position}};
}

Timing timing_of(const RailSpec& spec, const Spline& spline, const ArcLengthMap& curve) {
  std::vector<Station> stations;
  stations.reserve(spec.points.size());
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const PointSpec& point = spec.points[i];
    if (spline.knots[i])
      stations.push_back(
          {i, curve.knot_m(*spline.knots[i]), point.time_s, point.hold_s.value_or(0), *spline.knots[i]});
  }
  if (spec.points.size() == 1) {
    // A still camera waits at its one point.
    Station& still = stations.front();
    still.time_s = 0;
    still.hold_s += spec.timing.duration_s.value_or(still.hold_s > 0 ? 0 : 1);
  }
  Timing timing(spec, std::move(stations), curve);
  validate(spec, timing);
  return timing;
}

std::optional<HeadKeys> head_of(const RailSpec& spec, const Timing& timing) {
  if (!has_aim_key(spec, AimKind::kHead)) return std::nullopt;
  return HeadKeys(spec, timing);
}

std::optional<Aim> aim_of(const RailSpec& spec, const Rail::Baked& rail) {
  if (!spec.aim.look_at && !spec.aim.look_ahead_m && !has_aim_keys(spec)) return std::nullopt;
  return std::optional<Aim>(std::in_place, spec, rail);
}

double zoom_of(const Rail::Baked& rail) {
  if (!rail.keep_size) return 0;
  const double reach_m = glm::distance(rail.aim->target({}), rail.position_when(0));
  if (reach_m < kNearestFocusM)
    throw InvalidInput("lens.keep_size", "needs a camera that starts away from its target");
  return rail.lens.at({}).focal_length_mm / reach_m;
}

std::optional<Shake> shake_of(const RailSpec& spec, const Timing& timing) {
  if (spec.shake.position_m == 0 && spec.shake.angle_deg == 0) return std::nullopt;
  return Shake(spec.shake, timing.duration_s(), spec.closed);
}

std::vector<Marker> markers_of(const RailSpec& spec, const Spline& spline, const ArcLengthMap& curve,
                               const Timing& timing) {
  std::vector<Marker> markers;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const std::string& name = spec.points[i].marker;
    if (!name.empty()) markers.push_back({name, timing.arrival_s(i), curve.knot_m(*spline.knots[i])});
  }
  return markers;
}

KeyCurve<double> roll_curve_deg(const RailSpec& spec, const Timing& timing) {
  std::vector<Key<double>> keys = keys_of(spec, timing, &PointSpec::roll_deg);
  for (Key<double>& key : keys) key.place.time_s = key.place.distance_m;
  const double length_m = timing.end().distance_m;
  return {std::move(keys), {.end = {length_m, length_m}, .closed = spec.closed && length_m > 0}};
}

double roll_deg_at(const Rail::Baked& rail, Place place) noexcept {
  return rail.head ? rail.head->roll_deg(place) : rail.roll_deg.at({place.distance_m, place.distance_m});
}

/// A playhead's value brought within one pass of the rail.
struct OnRail {
  double value = 0;
  bool odd_lap = false;
};

OnRail beyond_ends(double value, double end, bool closed) {
  if (!closed || end == 0) return {value > 0 ? end : 0};
  OnRail on{std::fmod(value, 2 * end)};
  if (std::abs(on.value) >= end) on = {on.value - std::copysign(end, on.value), true};
  if (on.value < 0) on = {on.value + end, !on.odd_lap};
  return {on.value + 0.0, on.odd_lap};
}

OnRail on_rail(double value, double end, bool closed) {
  if (value > 0 && value <= end) [[likely]] {
    return {value};
  }
  return beyond_ends(value, end, closed);
}

/// The pose before aim and lens keys. Its local structures are not `const`: GCC 12 copies a constant one
/// through memory.
Pose pose_on_curve(const Rail::Baked& rail, Playhead::Kind kind, OnRail on) noexcept {
  auto [value, odd_lap] = on;
  auto [point, progress] = rail.resolve(kind, value);
  const double bank_deg = rail.bank.at_deg(point.distance_m);
  const double roll_deg = roll_deg_at(rail, progress.place());
  const Piece& piece = rail.curve.piece(point);
  Motion motion = piece.motion(point.u);
  auto [basis, orientation] = rail.frame.at(point, motion, (bank_deg + roll_deg) * kRadPerDeg);
  const double parameter = (piece.segment + (piece.origin + point.u)) / rail.segments;
  return {
      .distance_m = point.distance_m,
      .fraction = kind == Playhead::Kind::kFraction ? value : point.distance_m / rail.curve.length_m(),
      .time_s = progress.time_s,
      .parameter = kind == Playhead::Kind::kParameter ? value : parameter,
      .position = rail.curve.position(point),
      .tangent = basis.tangent,
      .up = basis.up,
      .right = basis.right,
      .orientation = odd_lap && rail.frame.lap_changes_sign() ? -orientation : orientation,
      .bank_deg = bank_deg,
      .roll_deg = roll_deg,
      .curvature_per_m = glm::length(glm::cross(motion.tangent, motion.bend_per_m)),
      .speed_mps = progress.speed_mps,
      .derivative_length_m = motion.speed * rail.segments,
      .lens = rail.lens.unkeyed(),
  };
}

/// With no length to share out, a tripod's fraction and parameter are shares of its duration.
Pose pose_on_tripod(const Rail::Baked& rail, Playhead::Kind kind, double value) noexcept {
  const double duration_s = rail.timing.duration_s();
  const double time_s = kind == Playhead::Kind::kTime ? value : value * duration_s;
  const double share = kind == Playhead::Kind::kTime ? value / duration_s : value;
  const double roll_deg = roll_deg_at(rail, {time_s, 0});
  const Basis level = level_basis(rail.north);
  const auto [basis, orientation] = rolled({level, orientation_of(level)}, roll_deg * kRadPerDeg);
  return {.fraction = share,
          .time_s = time_s,
          .parameter = share,
          .position = rail.curve.segments().front().start,
          .tangent = basis.tangent,
          .up = basis.up,
          .right = basis.right,
          .orientation = orientation,
          .roll_deg = roll_deg};
}

Pose pose_before_keys(const Rail::Baked& rail, Playhead::Kind kind, double value) noexcept {
  return rail.is_tripod() ? pose_on_tripod(rail, kind, value) : pose_on_curve(rail, kind, {value});
}

[[gnu::noinline]] [[gnu::flatten]] Pose pose_with_keys(const Rail::Baked& rail, Playhead playhead,
                                                       bool shaken) noexcept {
  const OnRail on = on_rail(playhead.value, rail.end_of(playhead.kind), rail.closed);
  Pose pose = pose_before_keys(rail, playhead.kind, on.value);
  const Place place{pose.time_s, pose.distance_m};
  pose.lens = rail.lens.at(place);
  if (rail.aim) pose.orientation = rail.aim->orientation(pose);
  if (on.odd_lap && (rail.aim ? rail.aim->lap_changes_sign() : rail.frame.lap_changes_sign()))
    pose.orientation = -pose.orientation;
  if (rail.focus_on_target || rail.keep_size)
    rail.follow_target(glm::distance(rail.aim->target(place), pose.position), rail.zoom_mm_per_m, pose.lens);
  if (shaken && rail.shake) rail.shake->apply(pose);
  return pose;
}

}  // namespace

Rail::Baked::Baked(const RailSpec& spec, Spline spline)
    : space(spec.space),
      closed(spec.closed),
      curve(segments_or_point(spec, std::move(spline.segments))),
      timing(timing_of(spec, spline, curve)),
      frame(curve, spec.frame, closed, Placer(spec).north()),
      bank(spec.bank, curve, closed, frame, timing),
      head(head_of(spec, timing)),
      roll_deg(head ? KeyCurve<double>() : roll_curve_deg(spec, timing)),
      lens(spec, timing),
      north(Placer(spec).north()),
      segments(static_cast<double>(curve.segments().size())),
      aim(aim_of(spec, *this)),
      focus_on_target(spec.focus_on_target),
      keep_size(spec.keep_size),
      zoom_mm_per_m(zoom_of(*this)),
      shake(shake_of(spec, timing)),
      plain(!is_tripod() && !aim && !lens.has_keys() && !shake),
      warnings(find_warnings(spec, *this, spline.knots)),
      markers(markers_of(spec, spline, curve, timing)),
      limits(spec.limits),
      nearest_index(curve.segments(), closed) {}

Pose Rail::Baked::unaimed(Playhead playhead) const noexcept {
  return pose_before_keys(*this, playhead.kind, on_rail(playhead.value, end_of(playhead.kind), closed).value);
}

Pose Rail::Baked::unshaken(Playhead playhead) const noexcept {
  return pose_with_keys(*this, playhead, false);
}

Vec3 Rail::Baked::position_when(double time_s) const noexcept {
  return curve.position(timing.locate(on_rail(time_s, timing.duration_s(), closed).value).first);
}

Rail::Rail(const RailSpec& spec) {
  const auto keyed = std::count_if(spec.points.begin(), spec.points.end(), [](const PointSpec& point) {
    return point.time_s || point.hold_s || aim_kind(point) != AimKind::kNone || !point.marker.empty();
  });
  checkpoint(spec.points.size() * kBytesPerPoint + keyed * kMoreBytesPerKeyedPoint);
  validate(spec);
  Spline spline = spline_of(spec);
  validate(spec, spline);
  try {
    baked_ = std::make_shared<const Baked>(spec, std::move(spline));
  } catch (const TableFull&) {
    throw InvalidInput("points", fmt::format("make too many tight turns to bake in {} table rows; smooth the "
                                             "points or split the rail",
                                             kMaxTableRows));
  }
}

// Inlining everything keeps the vectors in registers.
[[gnu::flatten]] Pose Rail::sample(Playhead playhead) const noexcept {
  const Baked& rail = *baked_;
  if (!rail.plain) [[unlikely]] {
    return pose_with_keys(rail, playhead, true);
  }
  return pose_on_curve(rail, playhead.kind, on_rail(playhead.value, rail.end_of(playhead.kind), rail.closed));
}

Vec3 Rail::position_at(double distance_m) const noexcept {
  if (baked_->shake) [[unlikely]] {
    return pose_with_keys(*baked_, Playhead::distance(distance_m), true).position;
  }
  const ArcLengthMap& curve = baked_->curve;
  return curve.position(curve.locate(on_rail(distance_m, curve.length_m(), baked_->closed).value));
}

Space Rail::space() const noexcept { return baked_->space; }
bool Rail::closed() const noexcept { return baked_->closed; }
double Rail::length_m() const noexcept { return baked_->curve.length_m(); }
double Rail::duration_s() const noexcept { return baked_->timing.duration_s(); }
double Rail::peak_bank_deg() const noexcept { return baked_->bank.peak_deg(); }
std::span<const Warning> Rail::warnings() const noexcept { return baked_->warnings; }
std::span<const Marker> Rail::markers() const noexcept { return baked_->markers; }
std::size_t Rail::segment_count() const noexcept { return baked_->curve.segments().size(); }

std::size_t Rail::memory_bytes() const noexcept {
  const Baked& rail = *baked_;
  std::size_t bytes = sizeof(Baked) + rail.curve.memory_bytes() + rail.frame.memory_bytes() +
                      rail.bank.memory_bytes() + rail.roll_deg.memory_bytes() + rail.timing.memory_bytes() +
                      rail.lens.memory_bytes() + (rail.aim ? rail.aim->memory_bytes() : 0) +
                      (rail.head ? rail.head->memory_bytes() : 0) + rail.nearest_index.memory_bytes() +
                      table_bytes(rail.warnings, rail.markers);
  for (const Marker& marker : rail.markers) bytes += marker.name.capacity();
  for (const Warning& warning : rail.warnings) bytes += warning.message.capacity();
  return bytes;
}

std::array<Vec3, 4> Rail::bezier(std::size_t segment) const noexcept {
  return baked_->curve.segments()[segment].bezier();
}

std::optional<std::vector<PolylineVertex>> Rail::flatten(std::size_t segment, double tolerance_m,
                                                         std::size_t max_vertices) const {
  const ArcLengthMap& curve = baked_->curve;
  const Segment& shape = curve.segments()[segment];
  const auto parameters = camrail::flatten(shape, tolerance_m, max_vertices);
  if (!parameters) return std::nullopt;
  std::vector<PolylineVertex> vertices;
  vertices.reserve(parameters->size());
  for (const double t : *parameters) {
    const CurvePoint point = curve.at_parameter(segment, t);
    vertices.push_back({curve.position(point), point.distance_m});
  }
  // Neighbouring segments share their vertex to the last bit.
  vertices.front() = {shape.start, curve.knot_m(segment)};
  vertices.back() = {shape.end, curve.knot_m(segment + 1)};
  return vertices;
}

}  // namespace camrail
