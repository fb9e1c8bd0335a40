#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/curve/vec.hpp"
#include "camrail/time/timecode.hpp"

namespace camrail {

/// A rail has no clipping planes, but cameras in files need them.
inline constexpr double kNearPlaneM = 0.1;
inline constexpr double kFarPlaneM = 10'000;

struct CameraKey {
  Vec3 position_m{0};
  /// It has the sign of the one before, as some players mix the components as they are.
  Quat orientation{1, 0, 0, 0};
  /// What gives the frame's horizontal field of view on the first frame's sensor.
  double focal_length_mm = 0;
  double focus_distance_m = 0;
  double f_stop = 0;
  /// Whether the next frame is in another shot.
  bool cuts = false;
};

/// A move as a key on every frame.
struct KeyedCamera {
  Timecode timecode;
  std::string name{};
  bool y_up = true;
  double sensor_width_mm = 0;
  double sensor_height_mm = 0;
  /// One or more.
  std::deque<CameraKey> keys{};
  /// A sentence for each thing that the file cannot hold.
  std::vector<std::string> losses{};

  /// Whether that part of the lens changes by more than rounding.
  bool varies(double CameraKey::*part) const;

  /// For formats that only draw lines between keys. At a cut the camera waits, jumps within `jump_frames` and
  /// waits. Half way between two frames, the jump is out of reach of a player's rounding and of a centred
  /// shutter.
  void for_each_line_key(double jump_frames,
                         const std::function<void(double frame, const CameraKey&)>& take) const;

  /// Adds a loss if positions move noticeably as single-precision numbers of this unit.
  void check_single_precision(std::string_view format, double unit_m);
};

}  // namespace camrail
