#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "server/documents/revision_loader.hpp"
#include "server/live/frame_feeds.hpp"
#include "server/live/playback_saver.hpp"
#include "server/live/shared_playback.hpp"
#include "server/sessions/reply.hpp"

namespace camrail {

/// Every playback, with its subscribers and the one timer that they share.
///
/// Any thread may call it. One mutex orders changes and ticks, and the clock is read under it, so a change
/// never alters a frame that has been sent. Nothing under it waits for a disk, a socket or a bake.
class Playbacks {
 public:
  /// Asks for one call of `tick` at that server time, in place of any asked for before. It must not block.
  using Alarm = std::function<void(std::int64_t)>;

  /// Brings back the playbacks of `store`.
  Playbacks(const Store& store, const RevisionLoader& revisions, PlaybackSaver& saver,
            Connections& connections, const Clock& clock, const Limits& limits, Metrics& metrics);

  void set_alarm(Alarm alarm);

  /// Sends the frames and the changes that are due.
  void tick();

  /// Saves what a driver has left unsaved, and from then on tells nobody anything.
  void stop();

  /// Whether `answer` takes this request.
  static bool takes(const v1::ClientMessage& request);
  /// Whether `answer` may have to load a revision for it.
  static bool may_block(const v1::ClientMessage& request);
  /// Throws at a refusal, and then leaves `reply` unused.
  void answer(const v1::ClientMessage& request, const Reply& reply);

  /// Sets a playback looping, as if a client had. Throws if there is none of that name.
  void play_on_loop(const std::string& name);

  /// Ends the subscriptions and the control of a client whose outbox is closed.
  void disconnect(const Peer& peer);

  /// The last leg that is planned, which has the source and the frame rate. Throws if there is no such
  /// playback.
  Leg last_leg(const std::string& name);

  // For the outputs, on the store's thread. A playback cannot be removed while one is attached.
  void attach(const std::string& name, const View& view, AttachedOutput output);
  void detach(const std::string& name, const std::string& output);

  // For the editor, on the store's thread.
  bool contains(const std::string& name) const;
  std::size_t created_count() const;
  v1::PlaybackState create(const std::string& name, SourcePtr source);
  void check_removable(const Peer& peer, const std::string& name);
  void check_source_removable(const std::string& source) const;
  void remove(const std::string& name);
  void follow(const SourcePtr& latest);
  void remove_source(const std::string& source);

 private:
  struct Entry {
    SharedPlayback shared;
    FrameFeeds feeds;
    /// False while it has only been looked at.
    bool listed = false;
    /// Its key in `agenda_`.
    std::optional<std::int64_t> due_ns{};
  };

  Entry& add(const std::string& name, SourcePtr source, RestingPlace place);
  Entry& require(const std::string& name);
  Entry& join(const std::string& name, Peer& peer);
  void leave(const Peer& peer, std::uint64_t subscription);
  void erase(Entry& entry, const std::string& deleted);
  static void check_no_output(const Entry& entry, const std::string& deleted);
  void reschedule(Entry& entry);
  void set_alarm_if_sooner();

  void command(const v1::CommandRequest& request, const Reply& reply);
  void subscribe(const v1::ClientMessage& request, const Reply& reply);
  void unsubscribe(Peer& peer, std::uint64_t subscription);
  void list(const v1::ListPlaybacksRequest& request, v1::ListPlaybacksResponse& page);
  void answer_locked(const v1::ClientMessage& request, const PeerPtr& peer, v1::ServerMessage& answer);

  const RevisionLoader& revisions_;
  PlaybackSaver& saver_;
  Connections& connections_;
  const Clock& clock_;
  const Limits& limits_;
  Metrics& metrics_;

  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::set<std::pair<std::int64_t, Entry*>> agenda_;
  /// The playbacks in which each client may have a part.
  std::map<std::uint64_t, std::set<std::string>> joined_;
  Alarm alarm_;
  std::optional<std::int64_t> alarm_ns_;
  bool stopped_ = false;
};

}  // namespace camrail
