#pragma once

#include "camrail/curve/spline.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail {

/// The largest coordinate of a position or a tangent.
constexpr double kMaxCoordinateM = 1e7;

constexpr std::size_t kMaxMarkers = 1000;
constexpr std::size_t kMaxMarkerBytes = 128;

class Timing;

/// Checks every rule that needs no curve. Throws `InvalidInput`.
void validate(const RailSpec& spec);

/// Checks the rules about equal points, given the spline of a spec that passed the above.
void validate(const RailSpec& spec, const Spline& spline);

/// Checks that keys which fall at one time agree, given the timing of a spec that passed the above.
void validate(const RailSpec& spec, const Timing& timing);

}  // namespace camrail
