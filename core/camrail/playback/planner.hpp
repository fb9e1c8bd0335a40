#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "camrail/playback/command.hpp"
#include "camrail/playback/house_mark.hpp"

namespace camrail {

/// A driver's update with its playhead resolved: at `at_ns` the driver was at `time_s`.
struct DriveLine {
  double time_s = 0;
  std::optional<double> rate{};
  std::int64_t at_ns = 0;
};

/// All that a `Planner` holds.
struct PlannerState {
  PlaybackSettings settings{};
  SourcePtr latest{};
  /// From the last change that touched the playhead; never empty.
  std::vector<Leg> plan{};
  /// On the way back of a ping-pong.
  bool turned = false;
  /// The rate of the last `Play`, if it had one. It counts only while that roll lasts.
  std::optional<double> shuttle{};
  /// As of the last nudge, if there was one.
  HandPtr hand{};
  std::int64_t nudged_ns = 0;
  /// The last that it was told.
  std::optional<HouseMark> house{};
};

/// From a play's taking effect to its roll. Throws `InvalidInput`.
std::int64_t wait_before(const Play& play);

/// What each change does to a playback, and the legs that follow if no other comes. It knows nothing of leads
/// or queues: each change is told when it takes effect, and those times must not go back. A plain value.
class Planner {
 public:
  /// Paused at `time_s`. Throws `InvalidInput` at bad settings.
  Planner(SourcePtr latest, PlaybackSettings settings, double time_s, std::int64_t at_ns);

  /// Throws `InvalidInput` at a state that no planner could have had.
  explicit Planner(PlannerState state);
  PlannerState state() const {
    return {settings_, latest_, plan_, turned_, shuttle_, hand_, nudged_ns_, house_};
  }

  /// Throws `InvalidInput`, naming a field of the schema's `Command`, and then has changed nothing. A play
  /// rolls at `roll_ns`, if that is given, and not on the first tick after its wait.
  void command(const Command& command, std::int64_t at_ns,
               std::optional<std::int64_t> roll_ns = std::nullopt);
  void drive(const DriveLine& line, std::int64_t at_ns);
  void follow(SourcePtr latest, std::int64_t at_ns);
  void nudge(const Nudge& nudge, std::int64_t at_ns);
  void follow_house(const HouseMark& house, std::int64_t at_ns);

  bool chases() const noexcept { return !settings_.chase_timecode.empty(); }
  /// Throws `InvalidInput` if it does.
  void check_not_chasing() const;

  /// The source's time at a cue, not yet brought within the range. Throws `InvalidInput`.
  double time_of(Cue cue) const;

  /// The playhead alone, which no nudge touches.
  std::span<const Leg> plan() const noexcept { return plan_; }
  /// The plan from the last nudge on, with the hand laid on it.
  std::vector<Leg> legs() const;
  const HandPtr& hand() const noexcept { return hand_; }
  std::optional<double> shuttle() const noexcept { return shuttle_; }
  const PlaybackSettings& settings() const noexcept { return settings_; }

 private:
  void run(const Play& play, std::int64_t at_ns, std::optional<std::int64_t> roll_ns = std::nullopt);
  void run(const Pause& pause, std::int64_t at_ns);
  void run(const Stop& stop, std::int64_t at_ns);
  void run(const Seek& seek, std::int64_t at_ns);
  void run(const Step& step, std::int64_t at_ns);
  void run(const Configure& configure, std::int64_t at_ns);

  Leg take_over(std::int64_t at_ns);
  void jump(Leg& leg, double time_s) noexcept;
  bool refit(std::int64_t at_ns, bool motion_changed);
  void carry_on(Leg leg);
  void roll(Leg leg, std::int64_t roll_ns);
  double rate_now() const noexcept;
  void play_on(Leg leg, double rate);
  void steer(Leg leg, double target_s, double rate);
  void brake(Leg leg, double rate);

  // In chase.cpp.
  std::string house_label(const std::string& label) const;
  void chase(std::int64_t at_ns);
  void catch_up(const Leg& leg, double gap_s, double rate);

  PlaybackSettings settings_;
  SourcePtr latest_;
  std::vector<Leg> plan_;
  bool turned_ = false;
  std::optional<double> shuttle_;
  HandPtr hand_;
  std::int64_t nudged_ns_ = 0;
  std::optional<HouseMark> house_;
};

}  // namespace camrail
