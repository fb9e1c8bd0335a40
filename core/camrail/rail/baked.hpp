#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/curve/monotone_keys.hpp"
#include "camrail/curve/nearest_index.hpp"
#include "camrail/curve/spline.hpp"
#include "camrail/rail/aim.hpp"
#include "camrail/rail/bank.hpp"
#include "camrail/rail/base_frame.hpp"
#include "camrail/rail/lens_keys.hpp"
#include "camrail/rail/rail.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// Each part is built from those above it.
struct Rail::Baked {
  Baked(const RailSpec& spec, Spline spline);

  /// Whether the rail has no length. Its curve is then one segment that is a point.
  bool is_tripod() const noexcept { return curve.length_m() == 0; }

  /// Increasing times, 0 and the duration among them, between which the aim is smooth and has no narrow
  /// feature. Empty with no aim.
  std::vector<double> aim_breaks_s() const { return aim ? aim->breaks_s() : std::vector<double>(); }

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
      return {point, timing.at_distance(point.distance_m)};
    }
    if (kind == Playhead::Kind::kTime) {
      const Progress progress = timing.at_time(value);
      return {curve.locate(progress.distance_m), progress};
    }
    const double distance_m = kind == Playhead::Kind::kFraction ? value * curve.length_m() : value;
    return {curve.locate(distance_m), timing.at_distance(distance_m)};
  }

  Space space;
  bool closed;
  ArcLengthMap curve;
  Timing timing;
  BaseFrame frame;
  Bank bank;
  PiecewiseCubic roll_deg;
  LensKeys lens;
  std::optional<Aim> aim;
  bool focus_on_target;
  /// Where a tripod faces before its aim.
  Vec3 north;
  /// Whether the curve alone gives a pose: no tripod, aim or lens key.
  bool plain;
  std::vector<Warning> warnings;
  double segments;
  std::vector<Marker> markers;
  MotionLimits limits;
  NearestIndex nearest_index;
};

}  // namespace camrail
