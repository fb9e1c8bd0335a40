#pragma once

#include <functional>
#include <span>

#include "camrail/curve/arc_length.hpp"
#include "camrail/curve/piecewise_cubic.hpp"

namespace camrail {

/// Replaces distances within one span by the angles there. Several at once keep a processor busy.
using Angles = std::function<void(std::size_t span, std::span<double> values)>;

/// Tabulates `angles_rad` over the distance along `curve`, as a `TriangularMean` over a centred window
/// `window_m` long. `angle_rad` may jump between spans. Throws `TableFull`, unless `rationed`: then
/// the spans share a fixed number of rows, and detail that needs more is cut short by straight lines.
PiecewiseCubic smooth_angle(const ArcLengthMap& curve, bool closed, const Angles& angles_rad,
                            const std::function<double(double distance_m)>& window_m, bool rationed);

}  // namespace camrail
