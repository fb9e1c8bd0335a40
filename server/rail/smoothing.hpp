#pragma once

#include <functional>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/curve/piecewise_cubic.hpp"

namespace camrail {

/// Tabulates `angle_rad` over the distance along `curve`, averaged twice over a centred window half of
/// `window_m` long: for an even window, a triangular weight over the whole of it. The window wraps on a
/// closed curve and is mirrored at an open end. `angle_rad` may jump between spans. Throws `TableFull`.
PiecewiseCubic smooth_angle(const ArcLengthMap& curve, bool closed,
                            const std::function<double(const CurvePoint&)>& angle_rad,
                            const std::function<double(double distance_m)>& window_m);

}  // namespace camrail
