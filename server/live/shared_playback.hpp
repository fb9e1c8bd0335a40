#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/live/leg_channel.hpp"
#include "server/live/playback_record.hpp"
#include "server/live/take_recorder.hpp"
#include "server/sessions/connections.hpp"

namespace camrail {

/// A playback among its clients: who may change it, and telling its watchers of every change. Whoever acts on
/// it is an id, and needs no connection. For one thread at a time. A refusal throws and changes nothing.
class SharedPlayback {
 public:
  /// `house` outlives it, and it is told of each line that is added.
  SharedPlayback(PlaybackRecord record, std::uint64_t last_take, const HouseLines& house,
                 Connections& connections, const Clock& clock);

  const std::string& name() const noexcept { return name_; }
  const std::string& source_name() const noexcept { return latest_->name(); }
  const Playback& playback() const noexcept { return playback_; }

  std::optional<FrameRate> frame_rate(std::int64_t now_ns) {
    playback_.advance(now_ns);
    return playback_.settings().frame_rate;
  }

  /// The legs for one thread that ticks, which looks that far back.
  std::shared_ptr<LegTap> tap(std::size_t thread, std::int64_t delay_ns);
  /// Lets go of the history that no frame needs. Returns whether that held a replaced revision.
  bool cut_history_short(std::int64_t now_ns);

  TakeRecorder& takes() noexcept { return takes_; }
  /// Brings them up to now.
  void gather_takes(std::int64_t now_ns);

  /// Without legs.
  v1::PlaybackState state(std::int64_t now_ns);
  /// Without its takes.
  PlaybackRecord record(std::int64_t now_ns);

  /// On a standby it logs no takes, and only shows what the leader says of them.
  void set_standby(bool standby) noexcept { standby_ = standby; }
  /// Becomes what the leader has, whatever frames were sent. The record is of the same source.
  void adopt(PlaybackRecord record, std::int64_t now_ns);
  /// Its controller and its driver.
  std::vector<v1::ClientId> holders() const;

  QueuedCommand command(const v1::ClientId& actor, const std::vector<Command>& commands,
                        std::optional<std::int64_t> at_ns, const std::string& at_timecode,
                        std::int64_t now_ns);
  void cancel(const v1::ClientId& actor, std::uint64_t id, std::int64_t now_ns);
  /// Returns whether `actor` has only now begun to drive.
  bool drive(const v1::ClientId& actor, const Drive& update, std::int64_t now_ns);
  /// Returns when it takes effect.
  std::int64_t nudge(const v1::ClientId& actor, const Nudge& nudge, std::int64_t now_ns);
  /// Returns whether that matters to it.
  bool follow_house(std::int64_t now_ns);
  /// Returns whether that is news.
  bool follow(SourcePtr latest, std::int64_t now_ns);

  void take_control(const v1::ClientId& actor, bool takeover, std::int64_t now_ns);
  /// Gives up the control and the driving that a client has, if any; returns whether it had.
  bool release(std::uint64_t client, std::int64_t now_ns);
  /// Throws, naming the holder, if another client has control.
  void check_control(const v1::ClientId& actor) const;

  /// Empty once it is saved.
  void set_save_error(const std::string& error, std::int64_t now_ns);

  /// Sends a snapshot, and from then on every change and every marker crossed.
  void watch(Subscriber subscriber, std::int64_t now_ns);
  /// Forgets that subscription of a client, or for 0 all of them.
  void unwatch(std::uint64_t client, std::uint64_t subscription);
  void end_watchers(const v1::Error& cause);

  /// When `attend` next has something to do.
  std::optional<std::int64_t> due_ns() const noexcept { return due_ns_; }
  /// Announces what has happened by itself, such as a queued command taking effect. Returns whether its
  /// record has changed.
  bool attend(std::int64_t now_ns);

 private:
  template <typename Change>
  auto alter(std::int64_t now_ns, const Change& change);
  void changed(std::int64_t effective_ns, std::int64_t now_ns);
  std::optional<std::int64_t> announce_markers(std::int64_t now_ns);
  void plan(std::int64_t now_ns);
  PushPtr state_push(bool with_history, std::int64_t now_ns);

  std::string name_;
  SourcePtr latest_;
  Playback playback_;
  const HouseLines& house_;
  TakeRecorder takes_;
  Connections& connections_;
  const Clock& clock_;
  LegChannel channel_;
  std::int64_t longest_delay_ns_ = 0;
  std::vector<Subscriber> watchers_;
  /// The watchers know of every marker crossed up to this time.
  std::int64_t markers_until_ns_ = 0;
  std::optional<v1::ClientId> controller_;
  std::optional<v1::ClientId> driver_;
  std::int64_t driver_until_ns_ = 0;
  /// Whose stamps the next update's must follow.
  v1::ClientId last_driver_;
  std::map<std::uint64_t, v1::ClientId> authors_;
  std::uint64_t change_;
  std::int64_t effective_ns_;
  std::string save_error_;
  bool standby_ = false;
  std::uint64_t leaders_take_ = 0;
  bool leader_records_ = false;
  /// The leader's `change` and `effective_ns` in the last record that it adopted.
  std::pair<std::uint64_t, std::int64_t> adopted_;
  /// When the playback will next change by itself.
  std::optional<std::int64_t> announce_ns_;
  /// When to let go of old legs and replaced revisions.
  std::optional<std::int64_t> tidy_ns_;
  std::optional<std::int64_t> due_ns_;
};

}  // namespace camrail
