#include "server/live/house_line.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/time/ticks.hpp"

namespace camrail {

std::int64_t HouseLine::house_at(std::int64_t server_ns) const noexcept {
  const std::int64_t elapsed_ns = server_ns - from_ns;
  const auto elapsed = static_cast<double>(elapsed_ns);
  return house_ns + elapsed_ns +
         std::llround(elapsed * drift + gain_ns * std::clamp(elapsed / kSlewNs, 0.0, 1.0));
}

std::int64_t HouseLine::server_at(std::int64_t reached_ns) const noexcept {
  const auto gone = static_cast<double>(reached_ns - house_ns);
  const double slewing = gone / (1 + drift + gain_ns / kSlewNs);
  const double elapsed = slewing > kSlewNs ? (gone - gain_ns) / (1 + drift)
                         : gone < 0        ? gone / (1 + drift)
                                           : slewing;
  std::int64_t server_ns = from_ns + std::llround(elapsed);
  // Only rounding is left.
  while (house_at(server_ns) >= reached_ns) --server_ns;
  while (house_at(server_ns) < reached_ns) ++server_ns;
  return server_ns;
}

std::int64_t HouseLine::settled_at(std::int64_t server_ns) const noexcept {
  const std::int64_t elapsed_ns = server_ns - from_ns;
  return house_ns + elapsed_ns + std::llround(static_cast<double>(elapsed_ns) * drift + gain_ns);
}

std::int64_t HouseLine::frame_at(std::int64_t server_ns) const noexcept {
  return held.value_or(first_frame + tick_at(labels.rate(), house_at(server_ns)));
}

HouseMark HouseLine::mark(std::int64_t server_ns) const noexcept {
  if (held) return {labels, *held, server_ns, 0};
  const std::int64_t settled_ns = settled_at(server_ns);
  const std::int64_t tick = tick_at(labels.rate(), settled_ns);
  const auto into_ns = static_cast<double>(settled_ns - tick_time_ns(labels.rate(), tick));
  return {labels, first_frame + tick, server_ns - std::llround(into_ns / (1 + drift)), 1 + drift};
}

const HouseLine& line_at(std::span<const HouseLine> lines, std::int64_t server_ns) noexcept {
  return *(std::ranges::upper_bound(lines.subspan(1), server_ns, {}, &HouseLine::from_ns) - 1);
}

void add_line(HouseLines& lines, const HouseLine& line) {
  while (!lines.empty() && lines.back().from_ns >= line.from_ns) lines.pop_back();
  lines.push_back(line);
}

void forget_before(HouseLines& lines, std::int64_t server_ns) {
  if (!lines.empty()) lines.erase(lines.begin(), lines.begin() + (&line_at(lines, server_ns) - lines.data()));
}

}  // namespace camrail
