#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/documents/catalog.hpp"
#include "server/live/shared_playback.hpp"
#include "server/live/ticker.hpp"

namespace camrail {

/// Commands on their way to a playback.
struct Order {
  v1::ClientId actor;
  std::string playback;
  std::vector<Command> commands;
  std::optional<std::int64_t> at_ns{};
  std::string at_timecode{};
};

/// Every playback, with its watchers and the one timer that they share. It sends no frame, but hands its legs
/// to the tickers. It knows no store: the sequencer takes the records that have changed.
///
/// Any thread may call it, but none that sends frames does: one mutex orders the changes. Nothing under that
/// waits for a disk, a socket or a bake. A refusal throws and changes nothing.
class Playbacks {
 public:
  /// Asks for one call of `tick` at that server time, in place of any asked for before. It must not block.
  using Alarm = std::function<void(std::int64_t)>;

  /// While any playback moves or is unsaved, a save is asked for this often.
  static constexpr std::int64_t kSaveIntervalNs = kNanosPerSecond / 2;

  /// The first of `tickers` is for outputs, and the rest are the event loops'.
  Playbacks(const Catalog& catalog, Connections& connections, std::deque<Ticker>& tickers, const Clock& clock,
            const Limits& limits, MemoryAccount& account)
      : catalog_(catalog),
        connections_(connections),
        tickers_(tickers),
        clock_(clock),
        limits_(limits),
        account_(account) {}

  /// Until then nothing is announced. `ask_for_save` must not block or call back.
  void start(Alarm alarm, std::function<void()> ask_for_save);

  /// Announces the changes that are due.
  void tick();

  /// From then on it tells nobody anything.
  void stop();

  // Requests; see playback_requests.cpp.
  v1::PlaybackState state(const std::string& name);
  v1::ListPlaybacksResponse list(const std::string& after);
  /// Only the sequencer may give one that pins a revision by number.
  v1::CommandResponse command(const Order& order);
  v1::PlaybackState cancel(const v1::ClientId& actor, const v1::CancelRequest& request);
  void drive(const v1::ClientId& actor, const v1::DriveRequest& request);
  v1::NudgeResponse nudge(const v1::ClientId& actor, const v1::NudgeRequest& request);
  v1::PlaybackState take_control(const v1::ClientId& actor, const v1::TakeControlRequest& request);
  v1::PlaybackState release_control(const v1::ClientId& actor, const std::string& name);
  void watch(const std::string& name, const Reply& reply);
  void watch_frames(const v1::WatchFramesRequest& request, const Reply& reply);
  /// Ends one subscription of a client; for 0, all of them and its control too.
  void leave(std::uint64_t client, std::uint64_t subscription);

  /// House time goes on by this line.
  void follow_house(const HouseLine& line);

  /// The number of the last take under that name, even of a playback that is gone; or 0.
  std::uint64_t last_take(const std::string& name);

  /// The last leg that is planned, which has the source and the frame rate.
  Leg last_leg(const std::string& name);

  /// Lets go of replaced revisions that only history holds. Returns whether there were any.
  bool cut_histories_short();

  // The rest are for the sequencer.

  bool contains(const std::string& name) const;
  std::size_t created_count() const;
  /// Those that have been made on a source.
  std::vector<std::string> names_on(const std::string& source) const;
  void check_control(const v1::ClientId& actor, const std::string& name);

  /// `saved` says that the store has it just so.
  void add(PlaybackRecord record, bool saved);
  /// Before the playback of that name is added, or on a standby.
  void set_last_take(const std::string& name, std::uint64_t number);
  /// Its subscribers are told that `deleted` was deleted. Returns the rest of its takes.
  std::vector<TakeStretch> remove(const std::string& name, const std::string& deleted);
  void follow(const SourcePtr& latest);
  /// It is sent for as long as the sender lives; see `Ticker::add`.
  void attach(const std::string& name, const View& view, bool on_house, const OutputSenderPtr& sender,
              OutputSenderPtr replaces);
  /// That of the output whose frames its takes are to have, if it has any.
  void set_output_grid(const std::string& name, const std::optional<Grid>& grid);

  // For the sequencer of a cluster's node; see playbacks_in_cluster.cpp.

  /// A standby refuses changes, and its playbacks follow the leader's records.
  void stand_by();
  void adopt(PlaybackRecord record);
  /// Those whose state came from a leader, or from this node when it led.
  std::vector<std::string> adopted_names() const;
  /// It looks for takes from `from_ns` on, and goes on with those that `rolling` has, if it can. Returns
  /// their playbacks.
  std::set<std::string> lead(const std::vector<TakeStretch>& rolling, std::int64_t from_ns);

  /// Before any other thread uses it. Unless on a standby, it is given each record as it changes, and must
  /// not call back.
  void set_herald(std::function<void(PlaybackRecord)> herald) { herald_ = std::move(herald); }
  /// Any thread: gives it all that are in use.
  void tell_herald();
  /// Any thread: each playback's controller and driver.
  std::vector<std::pair<std::string, v1::ClientId>> holders() const;

  /// The records that have changed since the last call.
  std::vector<PlaybackRecord> take_unsaved();
  /// Why their last records are not on disk; empty once they are.
  void set_save_error(std::span<const std::string> names, const std::string& error);
  /// Has a save asked for within `kSaveIntervalNs`.
  void save_soon();

 private:
  struct Entry {
    SharedPlayback shared;
    Charge charge;
    bool listed = false;
    /// On a standby: the leader has it too, and so tells of its edits.
    bool adopted = false;
    /// What its subscribers' views take of the budget, and the tickers that have them.
    std::map<ViewKey, std::weak_ptr<const void>> views{};
    std::map<std::size_t, std::weak_ptr<LegTap>> taps{};
    /// Its key in `agenda_`.
    std::optional<std::int64_t> due_ns{};
  };

  Entry& emplace(PlaybackRecord record);
  Entry& require(const std::string& name);
  Entry& join(const std::string& name, std::uint64_t client);
  void check_leading() const;
  void changed(Entry& entry);
  void herald(Entry& entry);
  void plan_save();
  void reschedule(Entry& entry);
  void set_alarm_if_sooner();

  const Catalog& catalog_;
  Connections& connections_;
  std::deque<Ticker>& tickers_;
  const Clock& clock_;
  const Limits& limits_;
  MemoryAccount& account_;

  mutable std::mutex mutex_;
  HouseLines house_;
  /// Of the names that have had takes, by the store's last word or a playback that is gone.
  std::map<std::string, std::uint64_t> last_takes_;
  std::map<std::string, Entry> entries_;
  /// The names of each source's playbacks.
  std::map<std::string, std::set<std::string>> by_source_;
  std::size_t created_count_ = 0;
  std::set<std::pair<std::int64_t, Entry*>> agenda_;
  std::set<Entry*> unsaved_;
  std::set<Entry*> moving_;
  std::optional<std::int64_t> save_ns_;
  /// The playbacks in which each client may have a part.
  std::map<std::uint64_t, std::set<std::string>> joined_;
  Alarm alarm_;
  std::function<void()> ask_for_save_;
  std::optional<std::int64_t> alarm_ns_;
  bool stopped_ = false;
  bool standby_ = false;
  std::function<void(PlaybackRecord)> herald_;
};

}  // namespace camrail
