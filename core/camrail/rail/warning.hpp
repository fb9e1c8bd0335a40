#pragma once

#include <string>

namespace camrail {

/// Something legal in a rail that an audience is likely to notice.
struct Warning {
  enum class Kind { kCorner, kCusp, kReversal, kShortSegment, kEasedKeys, kShortenedShot };

  Kind kind = Kind::kCorner;
  double distance_m = 0;
  /// A sentence for the author, which names the point where there is one.
  std::string message;
};

}  // namespace camrail
