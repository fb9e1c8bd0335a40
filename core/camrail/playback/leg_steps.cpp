#include "camrail/playback/leg_steps.hpp"

#include "camrail/time/ticks.hpp"

namespace camrail {

std::int64_t on_tick(const Leg& leg, std::int64_t server_ns) noexcept {
  return leg.timecode ? next_tick_ns(leg.timecode->rate(), server_ns) : server_ns;
}

Leg halted(Leg leg, std::int64_t at_ns) noexcept {
  if (leg.run_up.ramp_ns > 0 && at_ns < leg.run_up.end_ns) ++leg.cut;
  leg.run_up = {};
  const Moment moment = moment_at(leg, at_ns);
  leg.start_ns = at_ns;
  leg.mode = PlaybackMode::kPaused;
  leg.time_s = moment.time_s;
  leg.rate = 0;
  leg.brake_ns = 0;
  leg.cut = moment.cut;
  leg.lap = moment.lap;
  return leg;
}

void settle(Leg& leg, double time_s) noexcept {
  const std::size_t shot = leg.source->shot_at(leg.time_s);
  leg.time_s = time_s;
  if (leg.source->shot_at(halted(leg, leg.start_ns).time_s) != shot) ++leg.cut;
}

void move_to(Leg& leg, double time_s) noexcept {
  if (time_s != leg.time_s) ++leg.cut;
  leg.time_s = time_s;
}

}  // namespace camrail
