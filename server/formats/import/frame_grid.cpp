#include "server/formats/import/frame_grid.hpp"

#include <cmath>
#include <utility>

namespace camrail::importing {

std::optional<FrameRate> rate_near(double per_second) {
  const bool in_range = per_second >= 1 && per_second <= 1000;
  if (!in_range) return std::nullopt;
  const std::int64_t whole = std::llround(per_second);
  const bool is_broadcast =
      whole % 6 == 0 && std::abs(per_second * 1.001 / static_cast<double>(whole) - 1) < 2e-4;
  return is_broadcast ? FrameRate::from_ratio(whole * 1000, 1001)
                      : FrameRate::from_ratio(std::llround(per_second * 1000), 1000);
}

bool are_frames(std::span<const double> times_s, FrameRate rate, double slack_s) {
  const double frame_s = rate.time_s(1);
  double last = -1;
  std::size_t next_frames = 0;
  for (const double time_s : times_s) {
    const double frame = std::round(time_s / frame_s);
    if (frame <= last || std::abs(frame * frame_s - time_s) > slack_s) return false;
    if (frame == std::exchange(last, frame) + 1) ++next_frames;
  }
  return 2 * next_frames > times_s.size();
}

std::optional<FrameRate> rate_of_frames(std::span<const double> times_s, double slack_s) {
  constexpr std::size_t kFewest = 6;
  if (times_s.size() < kFewest) return std::nullopt;
  for (const double per_second : {24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 90.0, 100.0, 120.0, 240.0, 23.976,
                                  29.97, 47.952, 59.94, 119.88}) {
    const std::optional<FrameRate> rate = rate_near(per_second);
    if (are_frames(times_s, *rate, slack_s)) return rate;
  }
  return std::nullopt;
}

}  // namespace camrail::importing
