#include "server/live/beats.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/time/ticks.hpp"

namespace camrail {

Beat beat_after(const Grid& grid, std::span<const HouseLine> house, std::int64_t after_ns) noexcept {
  if (!grid.on_house || house.empty()) {
    const std::int64_t tick = tick_at(grid.rate, after_ns) + 1;
    const std::int64_t tick_ns = tick_time_ns(grid.rate, tick);
    return {tick_ns, tick, tick_ns};
  }
  for (const HouseLine* line = &line_at(house, after_ns);; after_ns = (++line)->from_ns) {
    const std::int64_t tick = tick_at(grid.rate, line->house_at(after_ns)) + 1;
    const std::int64_t tick_ns = line->server_at(tick_time_ns(grid.rate, tick));
    if (line == &house.back() || tick_ns <= (line + 1)->from_ns)
      return {tick_ns, tick, tick_ns + tick_time_ns(grid.rate, 1) / 4};
  }
}

Labelling own_labelling(const v1::Frame& frame, FrameRate label_rate, FrameRate tick_rate) noexcept {
  const double into_s = frame.time_s() - label_rate.time_s(frame.frame_number());
  return {label_rate, static_cast<std::uint32_t>(std::max<std::int64_t>(frame_at(tick_rate, into_s), 0))};
}

Labelling label_by_house(std::span<const HouseLine> house, const Grid& grid, const Beat& beat,
                         v1::Frame& frame) {
  const HouseLine& line = line_at(house, beat.server_ns - 1);
  const FrameRate rate = line.labels.rate();
  const std::int64_t house_ns = line.house_at(beat.server_ns);
  const std::int64_t edge_ns = tick_time_ns(rate, tick_at(rate, house_ns));
  frame.set_tick(beat.tick);
  frame.set_timecode(line.labels.label(line.frame_at(beat.server_ns)));
  const std::int64_t sub_frame = tick_at(grid.rate, house_ns) - tick_at(grid.rate, edge_ns - 1) - 1;
  return {rate, static_cast<std::uint32_t>(std::max<std::int64_t>(sub_frame, 0))};
}

}  // namespace camrail
