#include "camrail/playback/house_mark.hpp"

#include <cmath>

#include "camrail/time/ticks.hpp"

namespace camrail {

double HouseMark::seconds_since(std::string_view label, std::int64_t server_ns) const {
  const FrameRate rate = labels.rate();
  const double since_s =
      rate.time_s(frame - labels.frame(label)) + static_cast<double>(server_ns - at_ns) / 1e9 * speed;
  return std::remainder(since_s, rate.time_s(labels.frames_per_day()));
}

std::optional<std::int64_t> HouseMark::edge_ns(std::string_view label, std::int64_t server_ns) const {
  const double since_s = seconds_since(label, server_ns);
  if (speed == 0) return std::nullopt;
  const std::int64_t found_ns = server_ns - std::llround(since_s / speed * 1e9);
  // On the daemon's own clock an edge is a tick, and takes repeat to the bit only if they start just there.
  constexpr std::int64_t kRoundingNs = 4;
  const std::int64_t tick_ns = next_tick_ns(labels.rate(), found_ns - kRoundingNs);
  return tick_ns <= found_ns + kRoundingNs ? tick_ns : found_ns;
}

std::string HouseMark::label_at(std::int64_t server_ns) const {
  return labels.label(frame + frame_at(labels.rate(), static_cast<double>(server_ns - at_ns) / 1e9 * speed));
}

}  // namespace camrail
