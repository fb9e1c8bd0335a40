#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/rail/warning.hpp"

namespace camrail {

constexpr std::size_t kMaxWarnings = 100;

/// The first `kMaxWarnings` warnings in order of distance; the last one says how many more there are.
/// `knots` is `Spline::knots`, by which messages name points.
std::vector<Warning> find_warnings(const ArcLengthMap& curve,
                                   std::span<const std::optional<std::size_t>> knots, bool closed);

}  // namespace camrail
