#pragma once

#include <numbers>

#include "camrail/curve/maths.hpp"

namespace camrail {

struct Lens {
  double focal_length_mm = 35;
  double focus_distance_m = 10;
  double f_stop = 2.8;
  double sensor_width_mm = 36;
  double sensor_height_mm = 20.25;

  double horizontal_fov_deg() const noexcept { return field_deg(sensor_width_mm); }
  double vertical_fov_deg() const noexcept { return field_deg(sensor_height_mm); }

 private:
  /// Of a pinhole, so focus does not change it.
  double field_deg(double size_mm) const noexcept {
    return 360 / std::numbers::pi * maths::atan(size_mm / (2 * focal_length_mm));
  }
};

}  // namespace camrail
