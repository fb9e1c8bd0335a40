#pragma once

#include "camrail/curve/spline.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail {

/// The largest coordinate of a position or a tangent.
constexpr double kMaxCoordinateM = 1e7;

/// Checks every rule that needs no curve. Throws `InvalidInput`.
void validate(const RailSpec& spec);

/// Checks the rules about equal points, given the spline of a spec that passed the above.
void validate(const RailSpec& spec, const Spline& spline);

}  // namespace camrail
