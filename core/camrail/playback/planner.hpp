#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "camrail/playback/command.hpp"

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
};

/// What each change does to a playback, and the legs that follow if no other comes. It knows nothing of leads
/// or queues: each change is told when it takes effect, and those times must not go back. A plain value.
class Planner {
 public:
  /// Paused at `time_s`. Throws `InvalidInput` at bad settings.
  Planner(SourcePtr latest, PlaybackSettings settings, double time_s, std::int64_t at_ns);

  /// Throws `InvalidInput` at a state that no planner could have had.
  explicit Planner(PlannerState state);
  PlannerState state() const { return {settings_, latest_, plan_, turned_, shuttle_}; }

  /// Throws `InvalidInput`, naming a field of the schema's `Command`, and then has changed nothing.
  void command(const Command& command, std::int64_t at_ns);
  void drive(const DriveLine& line, std::int64_t at_ns);
  void follow(SourcePtr latest, std::int64_t at_ns);

  /// The source's time at a cue, not yet brought within the range. Throws `InvalidInput`.
  double time_of(Cue cue) const;

  std::span<const Leg> plan() const noexcept { return plan_; }
  std::optional<double> shuttle() const noexcept { return shuttle_; }
  const PlaybackSettings& settings() const noexcept { return settings_; }

 private:
  void run(const Play& play, std::int64_t at_ns);
  void run(const Pause& pause, std::int64_t at_ns);
  void run(const Stop& stop, std::int64_t at_ns);
  void run(const Seek& seek, std::int64_t at_ns);
  void run(const Step& step, std::int64_t at_ns);
  void run(const Configure& configure, std::int64_t at_ns);

  Leg take_over(std::int64_t at_ns);
  void jump(Leg& leg, double time_s) noexcept;
  void refit(std::int64_t at_ns, bool motion_changed);
  void carry_on(Leg leg);
  void roll(Leg leg, std::int64_t roll_ns);
  void play_on(Leg leg);
  void steer(Leg leg, double target_s, double rate);
  void brake(Leg leg, double rate);

  PlaybackSettings settings_;
  SourcePtr latest_;
  std::vector<Leg> plan_;
  bool turned_ = false;
  std::optional<double> shuttle_;
};

}  // namespace camrail
