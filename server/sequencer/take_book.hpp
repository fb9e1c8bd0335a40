#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "server/live/stored_takes.hpp"
#include "server/sequencer/show.hpp"

namespace camrail {

/// Turns the stretches of takes into the store's rows, and keeps their revisions from pruning. Like
/// playbacks' records, those rows are owed until a commit holds. For the sequencer.
class TakeBook {
 public:
  TakeBook(const Store& store, Show& show) : store_(store), show_(show) {}

  /// Once the history is back. If the index is lost, it is made again for `playbacks`. Returns the takes that
  /// were rolling, for `take_up`.
  std::vector<TakeStretch> restore(const std::string& index, const std::vector<std::string>& playbacks);
  /// Those whose playbacks have `resumed` them go on, and the rest are marked as cut short.
  void take_up(const std::vector<TakeStretch>& were_rolling, const std::set<std::string>& resumed);
  /// For a standby: drops all that it holds and owes.
  void clear();
  /// And tells the playbacks of the leader's index.
  void note_index(const std::string& index);

  void add(const TakeStretch& stretch);

  bool owes() const noexcept { return !owed_heads_.empty(); }
  void write_owed(std::vector<Write>& writes) const;
  void settle();

  /// As it is now, on disk or not. Throws `ApiError` if there is none.
  TakeHead require(const TakeId& id) const;
  static Row row_of(const TakeId& id, const TakeHead& head);
  /// Once its row is committed.
  void set_circled(const TakeId& id, bool circled);

  /// What removes a take that is not rolling; and, once that is committed, what lets go of its revisions.
  std::vector<Write> removal(const TakeId& id, const TakeHead& head) const;
  void release(const TakeHead& head);

  static constexpr const char* kIndexAsset = "takes";

 private:
  using Counts = std::map<RevisionId, int>;

  struct Rolling {
    TakeHead head;
    /// Its last part, and what the next must begin with.
    std::string part{};
    v1::Leg last_written{};
    /// Of its last second.
    std::vector<Leg> legs{};
    HouseLines house{};
  };

  Rolling begin(const TakeStretch& stretch) const;
  v1::Leg write(const Leg& leg, Rolling& rolling);
  void hold(const std::vector<RevisionId>& revisions, int change);
  Row index_row(const Counts& held) const;

  const Store& store_;
  Show& show_;
  std::map<std::string, std::uint64_t> last_;
  std::map<std::string, Rolling> rolling_;
  Counts held_;
  bool owes_index_ = false;
  std::map<std::pair<std::string, std::uint64_t>, TakeHead> owed_heads_;
  std::map<std::string, std::string> owed_parts_;
};

}  // namespace camrail
