#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "camrail/playback/playback.hpp"
#include "server/live/playback_saver.hpp"
#include "server/sessions/connections.hpp"

namespace camrail {

/// A playback among its clients: who may change it, and telling its watchers of every change.
/// For one thread at a time. A refusal throws and changes nothing.
class SharedPlayback {
 public:
  SharedPlayback(std::string name, SourcePtr latest, RestingPlace place, Connections& connections,
                 std::int64_t now_ns);

  const std::string& name() const noexcept { return name_; }
  const std::string& source_name() const noexcept { return latest_->name(); }
  const Playback& playback() const noexcept { return playback_; }

  std::optional<FrameRate> frame_rate(std::int64_t now_ns) {
    playback_.advance(now_ns);
    return playback_.settings().frame_rate;
  }

  /// Without legs.
  v1::PlaybackState state(std::int64_t now_ns);
  SavedPlayback saved() const { return to_saved(name_, source_name(), playback_.resting_place()); }

  QueuedCommand command(const Peer& peer, std::vector<Command> commands, std::optional<std::int64_t> at_ns,
                        std::int64_t now_ns);
  void cancel(const Peer& peer, std::uint64_t id, std::int64_t now_ns);
  void drive(const PeerPtr& peer, const Drive& update, std::int64_t now_ns);
  void follow(SourcePtr latest, std::int64_t now_ns);

  void take_control(const PeerPtr& peer, bool takeover, std::int64_t now_ns);
  /// Gives up the control and the driving that `peer` has, if any.
  void release(const Peer& peer, std::int64_t now_ns);
  /// Throws, naming the holder, if another client has control.
  void check_control(const Peer& peer) const;

  /// Sends a snapshot, and from then on every change and every marker crossed.
  void watch(Subscriber subscriber, std::int64_t now_ns);
  /// Forgets that subscription of `peer`, or for 0 all of them.
  void unwatch(const Peer& peer, std::uint64_t subscription);
  void end_watchers(const v1::Error& cause);

  /// When `attend` next has something to do.
  std::optional<std::int64_t> due_ns() const noexcept { return due_ns_; }
  /// Announces what has happened by itself, such as a queued command taking effect.
  /// Returns whether the playback should be saved.
  bool attend(std::int64_t now_ns);

 private:
  void changed(std::int64_t effective_ns, std::int64_t now_ns);
  std::optional<std::int64_t> announce_markers(std::int64_t now_ns);
  void plan(std::int64_t now_ns);
  PushPtr state_push(bool with_history, std::int64_t now_ns);

  std::string name_;
  SourcePtr latest_;
  Playback playback_;
  Connections& connections_;
  std::vector<Subscriber> watchers_;
  /// The watchers know of every marker crossed up to this time.
  std::int64_t markers_until_ns_ = 0;
  PeerPtr controller_;
  PeerPtr driver_;
  std::int64_t driver_until_ns_ = 0;
  /// Who gave each queued command.
  std::map<std::uint64_t, v1::ClientId> authors_;
  std::uint64_t change_ = 0;
  std::int64_t effective_ns_;
  /// When the playback will next change by itself.
  std::optional<std::int64_t> announce_ns_;
  /// When to save what a driver has done, and let go of replaced revisions.
  std::optional<std::int64_t> tidy_ns_;
  bool unsaved_ = false;
  std::optional<std::int64_t> due_ns_;
};

}  // namespace camrail
