#include "camrail/curve/cubic.hpp"

namespace camrail {

Cubic Cubic::about(double origin) const noexcept {
  return {at(origin), derivative(origin), c2 + (3 * origin) * c3, c3};
}

Cubic Segment::cubic() const noexcept {
  // Differences from the chord are exactly zero on a straight segment.
  const Vec3 chord = end - start;
  const Vec3 leaving = start_derivative - chord;
  const Vec3 arriving = end_derivative - chord;
  return {start, start_derivative, -2.0 * leaving - arriving, leaving + arriving};
}

std::array<Vec3, 4> Segment::bezier() const noexcept {
  return {start, start + start_derivative / 3.0, end - end_derivative / 3.0, end};
}

}  // namespace camrail
