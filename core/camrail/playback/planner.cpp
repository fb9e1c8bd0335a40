#include "camrail/playback/planner.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <utility>

#include "camrail/playback/checks.hpp"
#include "camrail/playback/leg_steps.hpp"
#include "camrail/playback/run_up.hpp"
#include "camrail/playback/settings.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

constexpr double kMaxPreRollS = 3600;
constexpr double kMaxShuttle = 1000;
/// A playhead this near to the end is at the end.
constexpr double kAtEndS = 1e-9;
/// An end further off than a century gets no leg; its time might not fit 64 bits.
constexpr double kNeverS = 3e9;
/// Ticks are rounded to nanoseconds, which must not make a wait of whole frames one frame longer.
constexpr std::int64_t kTickSlackNs = 2;
/// How long a driven playhead takes to meet the driver's line, and then to stop if no update comes.
constexpr std::int64_t kSteerNs = 250'000'000;
constexpr std::int64_t kBrakeNs = 250'000'000;
/// The largest gap that is steered away and not jumped, in seconds at a rate of 1 or less.
constexpr double kFirstGapS = 0.05;
constexpr double kDrivenGapS = 0.5;

/// A time beyond the ends wraps if the range is a whole lap; exactly the end stays the end.
double wrapped_s(const Leg& leg, double time_s) noexcept {
  if (!spans_lap(leg) || (time_s >= 0 && time_s <= leg.out_s)) return time_s;
  const double rest_s = std::fmod(time_s, leg.out_s);
  return rest_s < 0 ? rest_s + leg.out_s : rest_s;
}

std::optional<FrameRate> rate_of(const Leg& leg) noexcept {
  return leg.timecode ? std::optional(leg.timecode->rate()) : std::nullopt;
}

/// Whether two halted legs show the same camera, as far as a bake's rounding lets them. A change of the
/// quaternion's sign counts, since nobody could interpolate across it, and so does one of axes.
bool same_picture(const Leg& first, const Leg& second) noexcept {
  constexpr double kSameM = 1e-5;
  // Of a quaternion's parts, which makes about 0.0001 degrees, and of a lens's values.
  constexpr double kSameShare = 1e-6;
  const SourcePose a = pose_at(first, moment_at(first, first.start_ns));
  const SourcePose b = pose_at(second, moment_at(second, second.start_ns));
  const auto same = [&](double Lens::*value) {
    return std::abs(a.pose.lens.*value - b.pose.lens.*value) <= kSameShare * a.pose.lens.*value;
  };
  return first.source->space() == second.source->space() &&
         glm::distance(a.pose.position, b.pose.position) <= kSameM &&
         glm::length(a.pose.orientation - b.pose.orientation) <= kSameShare && same(&Lens::focal_length_mm) &&
         same(&Lens::focus_distance_m) && same(&Lens::f_stop) && same(&Lens::sensor_width_mm) &&
         same(&Lens::sensor_height_mm);
}

}  // namespace

std::int64_t wait_before(const Play& play) {
  check_range(play.pre_roll_s, 0, kMaxPreRollS, "play.pre_roll_s");
  check_range(play.run_up_s, 0, kMaxRunUpS, "play.run_up_s");
  return std::llround((play.pre_roll_s + play.run_up_s) * 1e9);
}

Planner::Planner(SourcePtr latest, PlaybackSettings settings, double time_s, std::int64_t at_ns)
    : settings_(configured(std::move(settings), {}, latest)), latest_(std::move(latest)) {
  Leg leg = leg_for(settings_, latest_);
  leg.start_ns = at_ns;
  leg.time_s = std::isfinite(time_s) ? std::clamp(time_s, leg.in_s, leg.out_s) : leg.in_s;
  plan_ = {leg};
}

Planner::Planner(PlannerState state)
    : settings_(configured(std::move(state.settings), {}, state.latest)),
      latest_(std::move(state.latest)),
      plan_(std::move(state.plan)),
      turned_(state.turned),
      shuttle_(state.shuttle),
      hand_(std::move(state.hand)),
      nudged_ns_(state.nudged_ns),
      house_(state.house) {
  if (!latest_ || plan_.empty() || plan_.back().mode == PlaybackMode::kPreRoll) {
    throw InvalidInput("plan", "is not whole");
  }
}

void Planner::command(const Command& command, std::int64_t at_ns, std::optional<std::int64_t> roll_ns) {
  if (!std::holds_alternative<Configure>(command)) check_not_chasing();
  if (const auto* play = std::get_if<Play>(&command)) return run(*play, at_ns, roll_ns);
  std::visit([&](const auto& each) { run(each, at_ns); }, command);
}

void Planner::nudge(const Nudge& nudge, std::int64_t at_ns) {
  hand_ = std::make_shared<const Hand>(nudged(hand_ ? *hand_ : Hand{}, nudge, at_ns));
  nudged_ns_ = at_ns;
}

std::vector<Leg> Planner::legs() const {
  if (!hand_) return plan_;
  std::vector<Leg> legs(&leg_at(plan_, nudged_ns_), plan_.data() + plan_.size());
  legs[0].age_ns = std::max<std::int64_t>(nudged_ns_ - legs[0].start_ns, 0);
  legs[0].start_ns += legs[0].age_ns;
  for (Leg& leg : legs) {
    if (!is_lifted(*hand_, leg.start_ns)) leg.hand = hand_;
  }
  return legs;
}

void Planner::drive(const DriveLine& line, std::int64_t at_ns) {
  if (chases()) return;
  const bool was_driven = leg_at(plan_, at_ns).mode == PlaybackMode::kDriven;
  Leg leg = take_over(at_ns);
  turned_ = false;
  if (!line.rate) {
    move_to(leg, landing_s(leg, wrapped_s(leg, line.time_s)));
    plan_.clear();
    brake(std::move(leg), 0);
    return;
  }
  double target_s =
      wrapped_s(leg, line.time_s + *line.rate * (static_cast<double>(at_ns - line.at_ns) / 1e9));
  const double reached_s = std::clamp(target_s, leg.in_s, leg.out_s);
  const double gap_s =
      spans_lap(leg) ? std::remainder(target_s - leg.time_s, leg.out_s) : reached_s - leg.time_s;
  if (std::abs(gap_s) > (was_driven ? kDrivenGapS : kFirstGapS) * std::max(std::abs(*line.rate), 1.0)) {
    jump(leg, reached_s);
  } else if (spans_lap(leg)) {
    target_s = leg.time_s + gap_s;
  }
  steer(std::move(leg), target_s, *line.rate);
}

void Planner::follow(SourcePtr latest, std::int64_t at_ns) {
  latest_ = std::move(latest);
  if (refit(at_ns, false)) chase(at_ns);
}

double Planner::time_of(Cue cue) const {
  if (!cue.frame_rate) cue.frame_rate = settings_.frame_rate;
  if (cue.start_timecode.empty() && std::holds_alternative<std::string>(cue.at)) {
    cue.start_timecode = settings_.start_timecode;
  }
  const Source& source = *plan_.front().source;
  return time_on(source, playhead_of(source, cue, timecode_of(cue)));
}

void Planner::run(const Play& play, std::int64_t at_ns, std::optional<std::int64_t> roll_ns) {
  const std::int64_t before_ns = wait_before(play);
  if (play.rate) check_range(*play.rate, -kMaxShuttle, kMaxShuttle, "play.rate");
  const PlaybackMode mode = leg_at(plan_, at_ns).mode;
  const bool rolling = mode == PlaybackMode::kPlaying || mode == PlaybackMode::kPreRoll;
  if (rolling && !play.from_start && !play.rate && !shuttle_) return;
  const std::uint64_t cut = moment_at(leg_at(plan_, at_ns), at_ns).cut;
  Leg leg = take_over(at_ns);
  if (!rolling || play.from_start) ++leg.roll;
  if (play.rate || shuttle_) turned_ = false;
  shuttle_ = play.rate;
  const double rate = shuttle_.value_or(settings_.rate);
  const bool reverse = rate < 0;
  const double last_s = landing_s(leg, leg.out_s);
  const bool at_end = reverse ? leg.time_s <= leg.in_s + kAtEndS : leg.time_s >= last_s - kAtEndS;
  if (play.from_start || (at_end && leg.loop == Loop::kOnce)) {
    jump(leg, reverse ? last_s : leg.in_s);
  } else if (rate == std::round(rate)) {
    // From a whole frame, such a rate shows only whole frames.
    move_to(leg, landing_s(leg, leg.time_s));
  }
  const std::int64_t wait_ns = before_ns - (leg.timecode ? kTickSlackNs : 0);
  if (!roll_ns) roll_ns = on_tick(leg, at_ns + std::max<std::int64_t>(wait_ns, 0));
  const std::int64_t ramp_ns = std::llround(play.run_up_s * 1e9);
  if (ramp_ns > kTickSlackNs && needs_run_up(leg, rate_now())) {
    leg.run_up = {rate_now(), ramp_ns, *roll_ns};
    leg.cut = cut + 1;
  }
  roll(std::move(leg), *roll_ns);
}

void Planner::run(const Pause& /*pause*/, std::int64_t at_ns) { plan_ = {take_over(at_ns)}; }

void Planner::run(const Stop& /*stop*/, std::int64_t at_ns) {
  Leg leg = take_over(at_ns);
  jump(leg, leg.in_s);
  plan_ = {leg};
}

void Planner::run(const Seek& seek, std::int64_t at_ns) {
  const double time_s = within("seek", [&] { return time_of(seek.to); });
  const bool was_driven = leg_at(plan_, at_ns).mode == PlaybackMode::kDriven;
  Leg leg = take_over(at_ns);
  jump(leg, landing_s(leg, wrapped_s(leg, time_s)));
  if (was_driven) {
    plan_ = {leg};
  } else {
    carry_on(std::move(leg));
  }
}

void Planner::run(const Step& step, std::int64_t at_ns) {
  const std::optional<FrameRate> rate = step.frame_rate ? step.frame_rate : settings_.frame_rate;
  if (!rate) throw InvalidInput("step.frame_rate", "is missing, and the playback has none");
  Leg leg = take_over(at_ns);
  // From between two frames, the first step either way reaches one of them.
  const std::int64_t from = step.frames < 0 ? -frame_at(*rate, -leg.time_s) : frame_at(*rate, leg.time_s);
  leg.time_s = std::clamp(rate->time_s(from + step.frames), leg.in_s, leg.out_s);
  ++leg.cut;
  plan_ = {leg};
}

void Planner::run(const Configure& configure, std::int64_t at_ns) {
  const double rate = settings_.rate;
  const Loop loop = settings_.loop;
  const std::string chased = settings_.chase_timecode;
  settings_ = within("configure.set", [&] {
    PlaybackSettings settings = configured(settings_, configure, latest_);
    if (sets_chase(configure)) settings.chase_timecode = house_label(settings.chase_timecode);
    return settings;
  });
  if (settings_.rate != rate) shuttle_.reset();
  if (refit(at_ns, settings_.rate != rate || settings_.loop != loop || settings_.chase_timecode != chased))
    chase(at_ns);
}

/// A paused leg from which a new plan can start. The caller must replace the plan.
Leg Planner::take_over(std::int64_t at_ns) {
  const Leg& current = leg_at(plan_, at_ns);
  if (current.loop == Loop::kPingPong && moment_at(current, at_ns).rate * current.rate < 0)
    turned_ = !turned_;
  Leg leg = halted(current, at_ns);
  leg.loop = settings_.loop;
  return leg;
}

void Planner::jump(Leg& leg, double time_s) noexcept {
  leg.time_s = time_s;
  ++leg.cut;
  leg.lap = 0;
  turned_ = false;
}

/// Brings the plan into line with the settings and the source. If it already is, not one bit changes,
/// and it returns false.
bool Planner::refit(std::int64_t at_ns, bool motion_changed) {
  Leg leg = leg_for(settings_, latest_);
  const Leg& old = plan_.front();
  const bool edited = !leg.source->same_version(*old.source);
  if (!motion_changed && !edited && leg.in_s == old.in_s && leg.out_s == old.out_s &&
      leg.timecode == old.timecode) {
    return false;
  }
  const Leg here = take_over(at_ns);
  if (settings_.loop != Loop::kPingPong) turned_ = false;
  leg.start_ns = at_ns;
  leg.time_s = rate_of(leg) == rate_of(old) ? std::clamp(here.time_s, leg.in_s, leg.out_s)
                                            : landing_s(leg, here.time_s);
  leg.lap = here.lap;
  leg.roll = here.roll;
  const bool jumps = edited ? !same_picture(here, leg) : leg.time_s != here.time_s;
  leg.cut = here.cut + (jumps ? 1 : 0);
  carry_on(std::move(leg));
  return true;
}

/// Goes on from a halted leg in the mode that the plan has then.
void Planner::carry_on(Leg leg) {
  const std::int64_t at_ns = leg.start_ns;
  const Leg current = leg_at(plan_, at_ns);
  switch (current.mode) {
    case PlaybackMode::kPaused:
      plan_ = {leg};
      break;
    case PlaybackMode::kPreRoll: {
      const bool same_grid = rate_of(leg) == rate_of(current);
      const std::int64_t roll_ns = same_grid ? plan_[1].start_ns : on_tick(leg, plan_[1].start_ns);
      if (current.run_up.ramp_ns > 0 && same_grid && leg.time_s == current.time_s &&
          current.run_up.rate == rate_now()) {
        // It goes on, without the cut that halting it made.
        leg.run_up = current.run_up;
        --leg.cut;
      }
      roll(std::move(leg), roll_ns);
      break;
    }
    case PlaybackMode::kPlaying:
      plan_.clear();
      play_on(std::move(leg), rate_now());
      break;
    case PlaybackMode::kDriven:
      // The driver's next update takes over from the brake.
      plan_.clear();
      brake(std::move(leg), moment_at(current, at_ns).rate);
      break;
  }
}

/// Stands at a halted leg until `roll_ns`, then plays.
void Planner::roll(Leg leg, std::int64_t roll_ns) {
  plan_.clear();
  if (roll_ns > leg.start_ns) {
    leg.mode = PlaybackMode::kPreRoll;
    plan_.push_back(leg);
    leg = halted(leg, roll_ns);
  }
  play_on(std::move(leg), rate_now());
}

double Planner::rate_now() const noexcept { return (turned_ ? -1 : 1) * shuttle_.value_or(settings_.rate); }

/// Adds the legs that play from a halted one.
void Planner::play_on(Leg leg, double rate) {
  const double end_s = rate < 0 ? leg.in_s : leg.out_s;
  const bool ends = rate != 0 && (leg.loop == Loop::kOnce || leg.out_s - leg.in_s < kMinRepeatS);
  if (!ends || leg.time_s != end_s) {
    leg.mode = PlaybackMode::kPlaying;
    leg.rate = rate;
  }
  plan_.push_back(leg);
  if (!ends || leg.time_s == end_s) return;
  const double wait_s = (end_s - leg.time_s) / rate;
  if (wait_s > kNeverS) return;
  const std::int64_t wait_ns =
      static_cast<std::int64_t>(std::ceil(wait_s * 1e9)) - (leg.timecode ? kTickSlackNs : 0);
  plan_.push_back(halted(leg, on_tick(leg, leg.start_ns + std::max<std::int64_t>(wait_ns, 1))));
  settle(plan_.back(), end_s);
}

/// Leads a halted leg onto the line of a driver who is at `target_s`, perhaps outside the range.
void Planner::steer(Leg leg, double target_s, double rate) {
  const bool laps = spans_lap(leg);
  const auto in_range = [&](double time_s) {
    return laps ? time_s : std::clamp(time_s, leg.in_s, leg.out_s);
  };
  const std::int64_t meet_ns = on_tick(leg, leg.start_ns + kSteerNs);
  const double steer_s = static_cast<double>(meet_ns - leg.start_ns) / 1e9;
  const double meet_s = target_s + rate * steer_s;
  const double gap_s = in_range(target_s) - leg.time_s;
  leg.mode = PlaybackMode::kDriven;
  leg.loop = laps ? Loop::kLoop : Loop::kOnce;
  if (gap_s == 0) {
    // The line itself, which waits at an end for as long as the driver is beyond it.
    leg.time_s = target_s;
    leg.rate = rate;
  } else if ((in_range(target_s) - target_s) * rate > 0) {
    leg.rate = (in_range(meet_s) - leg.time_s) / steer_s;
  } else {
    leg.rate = rate + gap_s / steer_s;
  }
  plan_ = {leg};
  Leg met = halted(leg, meet_ns);
  if (!laps) settle(met, meet_s);
  brake(std::move(met), rate);
}

/// Adds the legs that bring a halted one from `rate` to rest.
void Planner::brake(Leg leg, double rate) {
  leg.mode = PlaybackMode::kDriven;
  leg.loop = spans_lap(leg) ? Loop::kLoop : Loop::kOnce;
  leg.rate = rate;
  leg.brake_ns = kBrakeNs;
  plan_.push_back(leg);
  plan_.push_back(halted(leg, on_tick(leg, leg.start_ns + kBrakeNs)));
}

}  // namespace camrail
