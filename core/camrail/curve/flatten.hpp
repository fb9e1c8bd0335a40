#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "camrail/curve/cubic.hpp"

namespace camrail {

/// The parameters, 0 and 1 included, of a polyline from which `segment` is nowhere further than
/// `tolerance_m`. Empty if that takes more than `max_vertices`, or more precision than a double has.
std::optional<std::vector<double>> flatten(const Segment& segment, double tolerance_m,
                                           std::size_t max_vertices);

}  // namespace camrail
