#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/curve/key_curve.hpp"
#include "camrail/curve/nearest_index.hpp"
#include "camrail/curve/spline.hpp"
#include "camrail/rail/aim.hpp"
#include "camrail/rail/bank.hpp"
#include "camrail/rail/base_frame.hpp"
#include "camrail/rail/head_keys.hpp"
#include "camrail/rail/lens_keys.hpp"
#include "camrail/rail/rail.hpp"
#include "camrail/rail/shake.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// Each part is built from those above it.
struct Rail::Baked {
  Baked(const RailSpec& spec, Spline spline);

  /// Whether the rail has no length. Its curve is then one segment that is a point.
  bool is_tripod() const noexcept { return curve.length_m() == 0; }

  /// The pose with no aim, lens key or shake. Round a closed rail, its sign is that of the first lap.
  Pose unaimed(Playhead playhead) const noexcept;

  /// The pose with all but its shake.
  Pose unshaken(Playhead playhead) const noexcept;

  /// The place on the curve alone, at a finite time.
  Vec3 position_when(double time_s) const noexcept;

  /// Focuses and zooms `seen`, as the rail says, for a target `reach_m` away.
  void follow_target(double reach_m, double focal_mm_per_m, Lens& seen) const noexcept {
    if (focus_on_target) seen.focus_distance_m = std::max(reach_m, kNearestFocusM);
    if (keep_size) seen.focal_length_mm = std::clamp(focal_mm_per_m * reach_m, kLeastOptics, kMostOptics);
  }

  /// The value of a playhead of this kind at the end of the rail.
  double end_of(Playhead::Kind kind) const noexcept {
    if (kind == Playhead::Kind::kDistance) return curve.length_m();
    return kind == Playhead::Kind::kTime ? timing.duration_s() : 1;
  }

  CurvePoint at_parameter(double parameter) const noexcept {
    double scaled = parameter * segments;
    // The double nearest to k / n stands for that knot, even if the product rounds to just below k.
    if (const double knot = std::round(scaled); knot / segments == parameter) scaled = knot;
    const double segment = std::min(std::floor(scaled), segments - 1);
    return curve.at_parameter(static_cast<std::size_t>(segment), scaled - segment);
  }

  /// Where and when a playhead within one pass is.
  std::pair<CurvePoint, Progress> resolve(Playhead::Kind kind, double value) const noexcept {
    if (kind == Playhead::Kind::kParameter) {
      const CurvePoint point = at_parameter(value);
      return {point, timing.at_point(point)};
    }
    if (kind == Playhead::Kind::kTime) return timing.locate(value);
    const double distance_m = kind == Playhead::Kind::kFraction ? value * curve.length_m() : value;
    const CurvePoint point = curve.locate(distance_m);
    return {point, timing.at_point(point)};
  }

  Space space;
  bool closed;
  ArcLengthMap curve;
  Timing timing;
  BaseFrame frame;
  Bank bank;
  std::optional<HeadKeys> head;
  /// It takes a distance for its time. Empty if the head has the roll.
  KeyCurve<double> roll_deg;
  LensKeys lens;
  /// Where a tripod faces before its aim.
  Vec3 north;
  double segments;
  std::optional<Aim> aim;
  bool focus_on_target;
  bool keep_size;
  /// With `keep_size`, the focal length for each metre to the target.
  double zoom_mm_per_m;
  std::optional<Shake> shake;
  /// Whether the curve alone gives a pose: no tripod, aim, lens key or shake.
  bool plain;
  std::vector<Warning> warnings;
  std::vector<Marker> markers;
  MotionLimits limits;
  NearestIndex nearest_index;
};

}  // namespace camrail
