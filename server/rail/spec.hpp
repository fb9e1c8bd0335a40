#pragma once

#include <optional>
#include <vector>

#include "camrail/curve/curve_kind.hpp"
#include "camrail/curve/vec.hpp"
#include "camrail/rail/space.hpp"

namespace camrail {

// A rail as its author wrote it. The fields are those of docs/rail-file.md, unchecked until baked.

enum class FrameKind { kLevel, kRmf, kFrenet };

enum class Ease { kLinear, kEaseIn, kEaseOut, kEaseInOut, kSmootherstep };

struct PointSpec {
  Vec3 position{};
  std::optional<Vec3> tangent{};
  std::optional<Vec3> tangent_out{};
  std::optional<double> roll_deg{};
};

struct BankSpec {
  double gain = 1;
  double max_deg = 30;
  double smoothing_s = 1;
  std::optional<double> speed_mps{};
};

/// With neither a speed nor a duration the camera moves at 1 m/s.
struct TimingSpec {
  std::optional<double> speed_mps{};
  std::optional<double> duration_s{};
  std::optional<Ease> ease{};
};

struct RailSpec {
  /// The convention of every position and tangent below.
  Space space = Space::kBlender;
  CurveKind curve = CurveKind::kCatmullRom;
  double alpha = 0.5;
  double tension = 0.5;
  bool closed = false;
  std::vector<PointSpec> points{};
  FrameKind frame = FrameKind::kLevel;
  BankSpec bank{};
  TimingSpec timing{};
};

}  // namespace camrail
