#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "camrail/rail/rail.hpp"
#include "camrail/rail/warning.hpp"

namespace camrail {

constexpr std::size_t kMaxWarnings = 100;

/// In order of distance. Of those about the shape it gives the first `kMaxWarnings`, and the last says how
/// many more there are. `rail` is baked but for its warnings. `knots` is `Spline::knots`, by which messages
/// name points.
std::vector<Warning> find_warnings(const RailSpec& spec, const Rail::Baked& rail,
                                   std::span<const std::optional<std::size_t>> knots);

/// One of those, if `spec` leaves its keys eased where that shows.
std::optional<Warning> easing_warning(const RailSpec& spec, const Rail::Baked& rail);

}  // namespace camrail
