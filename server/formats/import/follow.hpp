#pragma once

#include <functional>
#include <vector>

#include "server/formats/import/reading.hpp"

namespace camrail::importing {

/// A camera's move that is known at every time.
struct Move {
  /// Two or more increasing times, between which it is smooth.
  std::vector<double> keys_s;
  /// Position, orientation and perhaps the lens. At a jump, what follows it.
  std::function<PointSpec(double time_s)> at;
  /// Whether the keys around this time are samples of a smooth move, and all that is known of it.
  std::function<bool(double time_s)> is_recording_at;
};

/// Gives `reading` a point at each key, and enough between them that the baked rail follows `move` within
/// 0.025 mm and 0.0025°. A jump takes the 0.1 ms before its key.
void follow(const Move& move, Reading& reading);

}  // namespace camrail::importing
