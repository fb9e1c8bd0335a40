#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "camrail/playback/leg.hpp"

namespace camrail {

/// The playhead moves onto a marker. Starting on one, or jumping to or over one, is no crossing.
struct Crossing {
  /// Of the leg's source.
  const Marker* marker = nullptr;
  std::int64_t server_ns = 0;
  bool reverse = false;
};

/// The first `most` crossings after `after_ns` and up to `until_ns`, in order. A crossing's time does not
/// depend on these bounds, so adjoining windows give each exactly once.
std::vector<Crossing> crossings(std::span<const Leg> legs, std::int64_t after_ns, std::int64_t until_ns,
                                std::size_t most);

/// Calls `meet` with each marker that a playhead meets after `from_s` and up to `to_s`, in that order, and
/// with its time on that lap, until that returns false. Both times are at most `kMaxTimeS` in size.
template <typename Meet>
void meet_markers(const Source& source, double from_s, double to_s, Meet meet) {
  const std::span<const Marker> markers = source.markers();
  const bool laps = source.rail() != nullptr && source.rail()->closed() && source.duration_s() >= kMinRepeatS;
  const double lap_s = laps ? source.duration_s() : 0;
  const int way = to_s < from_s ? -1 : 1;
  // From a lap early, which allows for rounding.
  std::int64_t lap = laps ? static_cast<std::int64_t>(std::floor(from_s / lap_s)) - way : 0;
  do {
    for (std::size_t i = 0; i < markers.size(); ++i) {
      const Marker& marker = markers[way > 0 ? i : markers.size() - 1 - i];
      const double time_s = static_cast<double>(lap) * lap_s + marker.time_s;
      if (way * time_s > way * to_s || (way * time_s > way * from_s && !meet(marker, time_s))) return;
    }
    lap += way;
  } while (laps && !markers.empty());
}

}  // namespace camrail
