#pragma once

#include <string>
#include <string_view>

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

// Their shared words.

/// Such as "points[3].time_s".
std::string point_field(std::size_t point, std::string_view key);

/// The name of a point's aim key, or null.
const char* aim_key(const PointSpec& point);

[[noreturn]] void refuse_open_lap(const RailSpec& spec);

}  // namespace camrail
