#pragma once

#include <cstddef>
#include <optional>

#include "camrail/motion/deviation.hpp"

namespace camrail {

/// Whether `simplify` can take its points for samples: the curve goes through them, and all or none have
/// times.
bool has_samples(const RailSpec& spec);

/// Drops points of such a valid spec for as long as the baked rail stays within `tolerance` of every one, its
/// peak acceleration rises by no more than 1%, and it keeps its limits if it did. Empty if over `most_points`
/// are left.
std::optional<RailSpec> simplify(RailSpec spec, Tolerance tolerance, std::size_t most_points);

}  // namespace camrail
