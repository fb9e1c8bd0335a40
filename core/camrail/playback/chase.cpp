// How a `Planner` keeps to house time.
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "camrail/playback/leg_steps.hpp"
#include "camrail/playback/planner.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

/// How long a chasing playhead takes to meet house time, from up to half a house frame away.
constexpr std::int64_t kCatchUpNs = 500'000'000;
/// From rest, a playhead that is this near needs no cut.
constexpr double kUnseenS = 1e-3;

/// Where a halted leg's range and loop put a time from its in point on.
Moment folded(Leg leg, double time_s) noexcept {
  leg.time_s = time_s;
  leg.rate = 1;
  return moment_at(leg, leg.start_ns);
}

}  // namespace

void Planner::follow_house(const HouseMark& house, std::int64_t at_ns) {
  house_ = house;
  chase(at_ns);
}

void Planner::check_not_chasing() const {
  if (!chases()) return;
  throw InvalidInput("",
                     "cannot move a playback that chases house time; reset its chase first, as with "
                     "`camrail set NAME --reset chase`");
}

/// The label as the house writes it.
std::string Planner::house_label(const std::string& label) const try {
  if (!house_) throw std::invalid_argument("needs house time");
  return house_->labels.label(house_->labels.frame(label));
} catch (const std::invalid_argument& failure) {
  throw InvalidInput("chase_timecode", failure.what());
}

void Planner::chase(std::int64_t at_ns) {
  if (!chases() || !house_) return;
  const double rate = moment_at(leg_at(plan_, at_ns), at_ns).rate;
  const bool was_playing = leg_at(plan_, at_ns).mode == PlaybackMode::kPlaying && rate != 0;
  Leg leg = take_over(at_ns);
  turned_ = false;
  shuttle_.reset();
  double target_s = 0;
  try {
    target_s = house_->seconds_since(settings_.chase_timecode, at_ns);
  } catch (const std::invalid_argument&) {
    // The daemon has started again at a rate that has no such label.
    plan_ = {leg};
    return;
  }
  const double speed = house_->speed;
  const Moment there = folded(leg, std::max(target_s, leg.in_s));
  double gap_s = (target_s < leg.in_s ? target_s : there.time_s) - leg.time_s;
  if (leg.loop == Loop::kLoop && target_s >= leg.in_s && leg.out_s - leg.in_s >= kMinRepeatS)
    gap_s = std::remainder(gap_s, leg.out_s - leg.in_s);
  plan_.clear();
  if (was_playing && speed > 0 && std::abs(gap_s) < house_->labels.rate().time_s(1) / 2)
    return catch_up(leg, gap_s, std::copysign(speed, rate));

  const bool jumps = std::abs(there.time_s - leg.time_s) > kUnseenS;
  jumps ? move_to(leg, there.time_s) : settle(leg, there.time_s);
  ++leg.roll;
  if (speed == 0 || target_s < leg.in_s) plan_ = {leg};
  if (speed == 0) return;
  if (target_s < leg.in_s) {
    const std::int64_t wait_ns = std::llround((leg.in_s - target_s) / speed * 1e9);
    leg = halted(leg, at_ns + std::max<std::int64_t>(wait_ns, 1));
  }
  play_on(std::move(leg), there.rate < 0 ? -speed : speed);
}

/// Plays on from a halted leg, and makes up the gap.
void Planner::catch_up(const Leg& leg, double gap_s, double rate) {
  const std::int64_t meet_ns = leg.start_ns + kCatchUpNs;
  play_on(leg, rate + gap_s / (static_cast<double>(kCatchUpNs) / 1e9));
  if (leg_at(plan_, meet_ns).mode != PlaybackMode::kPlaying) return;
  plan_.resize(1);
  play_on(halted(plan_[0], meet_ns), std::copysign(rate, moment_at(plan_[0], meet_ns).rate));
}

}  // namespace camrail
