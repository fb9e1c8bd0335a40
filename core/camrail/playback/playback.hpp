#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "camrail/playback/command.hpp"
#include "camrail/playback/planner.hpp"

namespace camrail {

/// Commands that take effect together.
struct QueuedCommand {
  std::uint64_t id = 0;
  std::int64_t effective_ns = 0;
  std::vector<Command> commands{};
  /// The house frame that they wait for, if any.
  std::string at_timecode{};
};

/// Where a playback is to wait after a restart.
struct RestingPlace {
  PlaybackSettings settings{};
  double time_s = 0;
  HandPtr hand{};
};

/// A change that has been accepted, and has yet to take effect.
struct PendingChange {
  std::int64_t effective_ns = 0;
  /// It waits for a time that was asked for, and not just for the lead or a tick.
  bool scheduled = false;
  /// 0 unless it is commands.
  std::uint64_t id = 0;
  /// Commands, a driver's update, a new revision, a nudge, or news of house time.
  std::variant<std::vector<Command>, DriveLine, SourcePtr, Nudge, HouseMark> what;
  /// For commands that wait for a house frame: its label, and how long before its edge they take effect.
  std::string at_timecode{};
  std::int64_t early_ns = 0;
};

/// A playback's whole state. One that is made from it goes on exactly as the first would have.
struct PlaybackSnapshot {
  std::int64_t now_ns = 0;
  /// The last few legs before the one in force, as far back as they play its source: for delayed views.
  std::vector<Leg> past{};
  /// As of `now_ns`.
  PlannerState planner{};
  /// By effective time, then by arrival; all are later than `now_ns`.
  std::vector<PendingChange> pending{};
  std::uint64_t last_id = 0;
};

/// Turns commands into legs. It reads no clock: each call is told the time, which must not go back.
/// A change touches only the legs that start after `now_ns`, so no frame that was due is ever altered.
/// A refusal throws `InvalidInput` and changes nothing. For one thread at a time.
class Playback {
 public:
  /// How far back `legs` reaches, for subscribers that run behind.
  static constexpr std::int64_t kHistoryNs = 6'000'000'000;
  /// In one call of `command`, and calls that have yet to take effect.
  static constexpr std::size_t kMaxTogether = 16;
  static constexpr std::size_t kMaxQueued = 256;
  /// The history is cut short if more legs than about this many fall within it.
  static constexpr std::size_t kMaxPastLegs = 8192;

  /// Paused at `place`.
  Playback(SourcePtr latest, RestingPlace place, std::int64_t now_ns);

  explicit Playback(PlaybackSnapshot snapshot);
  PlaybackSnapshot snapshot() const;
  /// Takes for its own history the legs of `earlier` that start before its first.
  void inherit(const Playback& earlier);

  /// They take effect after the lead, or at `at_ns` if that is later; then on the next tick, given a frame
  /// rate.
  QueuedCommand command(std::vector<Command> commands, std::optional<std::int64_t> at_ns,
                        std::int64_t now_ns);

  /// They take effect on the edge of that house frame, less a play's wait, wherever house time moves it. If
  /// house time stops short of it or jumps over it, they wait for it to come.
  QueuedCommand command_at(std::vector<Command> commands, const std::string& timecode, const HouseMark& house,
                           std::int64_t now_ns);

  /// Whether it must be told each change of house time: it chases or is about to, or has commands that wait.
  bool needs_house() const noexcept;
  /// Needed too before a command that sets a chase, which `will_chase` announces.
  void follow_house(const HouseMark& house, std::int64_t now_ns, bool will_chase = false);

  /// Returns when it takes effect.
  std::int64_t nudge(const Nudge& nudge, std::int64_t now_ns);

  /// Drops one queued command, or all for 0, unless due within the lead. False if it dropped none.
  bool cancel(std::uint64_t id, std::int64_t now_ns);

  /// Returns when it takes effect. An update stamped before the last one is ignored.
  std::int64_t drive(const Drive& update, std::int64_t now_ns);

  /// The next update is from another driver, whose stamps have nothing to do with the last one's.
  void change_driver() noexcept { drive_stamp_ns_ = std::numeric_limits<std::int64_t>::min(); }

  /// The source was edited. Unless pinned, the playback changes to it after the lead and keeps its time.
  /// Returns when.
  std::int64_t follow(SourcePtr latest, std::int64_t now_ns);

  /// Brings `settings` and `queue` up to this time, and forgets old legs.
  void advance(std::int64_t now_ns);

  /// Cuts the history short, to let go of replaced revisions.
  void forget_before(std::int64_t server_ns);

  /// Of its legs and its queue.
  std::size_t memory_bytes() const;

  /// Past, present and future, by start; never empty, and bounded however fast changes come.
  std::span<const Leg> legs() const noexcept;

  /// In force at the last time given.
  const PlaybackSettings& settings() const noexcept;

  std::optional<double> shuttle() const noexcept { return planner_.shuttle(); }

  /// Once every nudge has taken effect; null if there was none.
  HandPtr last_hand() const;

  /// What `command` gave that has yet to take effect, soonest first.
  std::vector<QueuedCommand> queue() const;

  /// The next time at which the mode, the settings or the queue will change with no further call.
  std::optional<std::int64_t> next_change_ns() const noexcept;

  /// Where it is at the last time given, as if the changes that wait only for the lead or a tick had come.
  RestingPlace resting_place() const;

 private:
  using Change = PendingChange;

  static void apply(const Change& change, Planner& planner);
  void check_queue(const std::vector<Command>& commands) const;
  QueuedCommand enqueue(Change change);
  bool chases() const noexcept;
  Planner planner_at(std::int64_t server_ns) const;
  std::int64_t last_unscheduled_ns() const noexcept;
  std::int64_t lead_ns() const;
  std::int64_t soonest_ns() const;
  std::int64_t update_time_ns() const;
  void add(Change change);
  void plan_future();
  void forget_old_legs();

  std::int64_t now_ns_;
  Planner planner_;
  std::vector<Change> pending_;
  std::vector<Leg> legs_;
  std::uint64_t last_id_ = 0;
  std::int64_t drive_stamp_ns_ = std::numeric_limits<std::int64_t>::min();
  std::int64_t drive_effective_ns_ = 0;
};

}  // namespace camrail
