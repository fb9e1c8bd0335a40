#pragma once

#include <cstddef>
#include <vector>

#include "camrail/rail/rail.hpp"

// The steps of `process`. Each takes a valid spec and the rail that was baked from it, and throws
// `InvalidInput`.

namespace camrail {

/// Times at which a move and what was made of it should show the same camera.
struct SameInstant {
  double before_s = 0;
  double after_s = 0;
};

RailSpec despiked(RailSpec spec);

RailSpec smoothed(RailSpec spec, const Rail& rail, double period_s, std::size_t most_points);

RailSpec trimmed(RailSpec spec, const Rail& rail, double in_s, double out_s);

/// What took `before_s` then takes `after_s`.
RailSpec retimed(RailSpec spec, const Rail& rail, double before_s, double after_s);

RailSpec fitted_to_limits(RailSpec spec, const Rail& rail, std::vector<SameInstant>& instants);

}  // namespace camrail
