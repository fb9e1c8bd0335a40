#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "server/documents/holds.hpp"
#include "server/sequencer/mutation.hpp"
#include "server/sequencer/show.hpp"
#include "server/sequencer/take_book.hpp"

namespace camrail {

/// What the earlier entries of a put add to the catalog.
struct Growth {
  std::size_t rails = 0;
  std::size_t sequences = 0;
  /// It wraps round if they free more than they take.
  std::size_t bytes = 0;
};

/// The one way to the store. It validates each mutation against the show of that moment, commits it, and then
/// applies it. It has no thread and no timer; one thread at a time may call it.
///
/// What is in force before it is on disk (playbacks' states, pruning) is owed to the store, and goes first in
/// every commit until one holds. So the store never has a playback without the revisions that it refers to.
class Sequencer {
 public:
  enum class Start {
    /// Playbacks are paused where the daemon left them.
    kPaused,
    /// They are where they would be had it never stopped.
    kResumed,
    /// The same, as a standby of a cluster.
    kStandby,
  };

  /// Brings back into `show` what `store` holds; see restore.cpp.
  Sequencer(Store& store, Show& show, Start start);

  /// A refusal throws `ApiError` or `InvalidInput`, and a failing disk `StoreError`; nothing has then
  /// changed.
  Outcome run(Mutation mutation);

  /// Refuses as `run` would a put that may take `least_bytes`, so that no bake is wasted. Any thread.
  void check_put(DocumentKind kind, const std::string& name, Expected expected, std::size_t least_bytes,
                 const Growth& with = {}) const;

  /// Commits what is owed. `mark_time` does so even if nothing is, to note that the daemon is alive now.
  /// Returns why it failed, or nothing; after a failure it has another save asked for.
  std::string save(bool mark_time);

  /// Whether a playback of that name came back as it was, and had been used.
  bool resumed(const std::string& playback) const { return resumed_.contains(playback); }

  /// Fills `save_error` and `set_aside`. Any thread.
  void report(v1::GetStatusResponse& status) const;

  // For a cluster's node; see standby.cpp. A standby's show follows the leader's, and it commits nothing.

  /// Brings the show up to date with writes that the store has taken from etcd. If they are `own`, they are
  /// of a commit that seemed to fail; any others make it a standby.
  void absorb(std::span<const Write> writes, std::uint64_t term, bool own);
  /// Takes a playback's row, or house time's, that the leader of that term has yet to commit.
  void hear(std::uint64_t term, const Row& playback);
  void hear_house(std::uint64_t term, const std::string& saved);
  /// The store has every commit, and may make more.
  void lead(std::uint64_t term);

  /// Any thread: the term in which it last led; 0 on a standby.
  std::uint64_t term() const noexcept { return led_term_; }
  /// Any thread: what of the leader's show it could not bring in; empty if nothing.
  std::string fault() const;

 private:
  /// A mutation that has been found valid.
  struct Step {
    std::vector<Write> writes;
    /// Once they are committed. It cannot fail, unless there are none.
    std::function<Outcome()> apply;
    /// It has collected the playbacks, and its writes would undo what a later collection owed.
    bool collected = false;
  };

  // In document_steps.cpp.
  struct Additions;
  Step validate(Put& put);
  void add(PutRail& put, Additions& additions);
  void add(const PutSequence& put, Additions& additions);
  void add_sequence(const v1::Sequence& sequence, Editing editing, Additions& additions);
  void remake_users(const Put& put, Additions& additions);
  Step validate(DeleteDocument& removal);
  Step validate(LabelRevision& label);
  Step validate(PutSet& put);
  void check_name_free(const std::string& name) const;
  RevisionRecord next_revision(DocumentKind kind, const std::string& name, std::size_t size_bytes) const;
  Outcome publish(const Additions& additions);

  // In note_steps.cpp.
  Step validate(AddNote& addition);
  Step validate(RemoveNote& removal);
  Step store_notes(const std::string& name, const v1::ListNotesResponse& notes, Outcome outcome);

  // In live_steps.cpp.
  Step validate(CreatePlayback& creation);
  Step validate(DeletePlayback& removal);
  Step validate(Pin& pin);
  Step validate(StartOutput& start);
  Step validate(RemoveOutput& removal);
  Step validate(CircleTake& circle);
  Step validate(RemoveTake& removal);
  void remove_playback(const std::string& name, const std::string& deleted);

  // In restore.cpp.
  void restore_documents(const std::vector<RowKey>& damaged);
  void restore_labels(const std::vector<RevisionId>& sequences, const std::vector<RowKey>& damaged);
  void restore_playback(const Row& row, bool damaged, bool resume, std::optional<std::int64_t> alive_ns);
  void restore_output(const Row& row, bool damaged);
  void set_aside(const RowKey& key, const std::string& cause, bool keep_row = false);

  // In standby.cpp.
  void stand_by();
  void absorb_history(std::span<const Write> writes);
  void absorb_documents(std::span<const Write> writes);
  void absorb_latest(const RevisionId& id);
  void absorb_asset(const Row& row, std::uint64_t term);
  void adopt_playback(std::uint64_t term, const Row& row, bool committed);
  void adopt_house(std::uint64_t term, const std::string& saved);
  void forget_earlier_terms(std::uint64_t term);
  void attempt(const std::string& thing, const std::function<void()>& bring_in);

  void collect_playbacks();
  void commit(std::vector<Write> writes);
  void note_save(const std::string& error);

  Store& store_;
  Show& show_;
  Holds holds_{show_.history};
  TakeBook takes_{store_, show_};
  std::string saved_house_;
  std::vector<Write> owed_;
  std::map<std::string, Row> owed_playbacks_;
  std::set<std::string> resumed_;
  /// Settled at the start.
  std::vector<v1::SetAside> set_aside_;
  mutable std::mutex save_error_mutex_;
  std::string save_error_;

  /// Where a playback's state is from: a leader's term, and a server time.
  using Stamp = std::pair<std::uint64_t, std::int64_t>;
  bool standby_ = false;
  std::atomic<std::uint64_t> led_term_ = 0;
  /// The latest that it has heard of, that a commit has had, and that house time is from.
  std::uint64_t heard_term_ = 0;
  std::uint64_t committed_term_ = 0;
  std::uint64_t house_term_ = 0;
  std::map<std::string, Stamp> stamps_;
  /// Rows that name what etcd has yet to bring, with their terms.
  std::map<std::string, std::pair<std::uint64_t, Row>> early_;
  /// By the thing at fault. Under `save_error_mutex_`.
  std::map<std::string, std::string> faults_;
};

/// Throws `ApiError` unless there is room for one more of these things, whose limit is `--max-THINGS`.
void check_room(std::size_t count, std::size_t limit, std::string_view things);

/// The asset that holds the rails of a sequence's labelled revision, as a `SourceVersion`.
std::string frozen_asset(const RevisionId& sequence);
Row frozen_row(const RevisionId& sequence, const FrozenRails& rails);

/// A name's notes are one asset, and take no memory between requests. Any thread.
v1::ListNotesResponse read_notes(const Store& store, const std::string& name);

/// What a name's asset of notes starts with.
inline constexpr std::string_view kNotesOf = "notes of ";

/// The asset with the last `ServerClock::mark`.
inline constexpr const char* kClockAsset = "clock";
/// And with `HouseClock::saved`.
inline constexpr const char* kHouseAsset = "house";

}  // namespace camrail
