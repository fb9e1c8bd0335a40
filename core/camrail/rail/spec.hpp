#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "camrail/curve/curve_kind.hpp"
#include "camrail/curve/vec.hpp"
#include "camrail/rail/lens.hpp"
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
  std::optional<double> time_s{};
  std::optional<double> hold_s{};
  /// Empty for none.
  std::string marker{};
  std::optional<double> focal_length_mm{};
  std::optional<double> focus_distance_m{};
  std::optional<double> f_stop{};
  std::optional<Vec3> look_at{};
  std::optional<Quat> orientation{};
  std::optional<double> pan_deg{};
  std::optional<double> tilt_deg{};
  bool look_along = false;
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
  std::optional<double> ramp_in_s{};
  std::optional<double> ramp_out_s{};
};

struct AimSpec {
  std::optional<Vec3> look_at{};
  std::optional<double> look_ahead_m{};
};

struct MotionLimits {
  std::optional<double> speed_mps{};
  std::optional<double> accel_mps2{};
  std::optional<double> turn_rate_dps{};
};

struct Placement {
  Vec3 offset{};
  double yaw_deg = 0;
  double scale = 1;
  double tilt_deg = 0;
  double roll_deg = 0;
};

struct ShakeSpec {
  std::uint32_t seed = 0;
  double position_m = 0;
  double angle_deg = 0;
  double frequency_hz = 1;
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
  AimSpec aim{};
  /// What holds where no point has a key.
  Lens lens{};
  bool focus_on_target = false;
  MotionLimits limits{};
  Placement placement{};
  /// Unset, they are eased, with a warning where that shows.
  std::optional<KeyStyle> keys{};
  bool keep_size = false;
  ShakeSpec shake{};
};

}  // namespace camrail
