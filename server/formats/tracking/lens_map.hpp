#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "camrail/v1/output.pb.h"

namespace camrail {

/// Between a focal length or a focus distance and FreeD's counts: straight lines through the user's points.
class LensMap {
 public:
  // An output's `zoom` and `focus`, or the default where it has none. They throw `InvalidInput`.
  static LensMap zoom_of(const v1::Output& output);
  static LensMap focus_of(const v1::Output& output);

  /// The values at the first and the last point.
  double least() const noexcept { return points_.front().value; }
  double most() const noexcept { return points_.back().value; }

  // Beyond the outer points, both hold still.
  std::uint32_t count(double value) const noexcept;
  double value(std::uint32_t count) const noexcept;

  /// Whether `count` lies between those of the outer points.
  bool covers(std::uint32_t count) const noexcept;

 private:
  struct Point {
    double value = 0;
    double count = 0;
  };

  /// `field` and `key` name the points and their value in an error.
  LensMap(std::vector<Point> points, std::string_view field, std::string_view key);

  double convert(double given, double Point::*from, double Point::*to) const noexcept;

  std::vector<Point> points_;
};

/// Gives `output` the default `zoom` and `focus` where it has none.
void fill_lens_maps(v1::Output& output);

}  // namespace camrail
