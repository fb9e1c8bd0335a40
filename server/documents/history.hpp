#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camrail/playback/source.hpp"
#include "server/memory/account.hpp"
#include "server/store/store.hpp"

namespace camrail {

/// Which earlier revisions are kept. The latest of a name, and any that is labelled or held, always are.
struct Retention {
  /// Of each name.
  std::int64_t revisions = 100;
  /// Of all revisions together. However much must be kept, the others may take an eighth of this.
  std::int64_t bytes = std::int64_t{1} << 30U;
};

using FrozenRails = std::shared_ptr<const std::vector<RailUse>>;

std::size_t memory_of(const FrozenRails& rails);

/// The index of the kept revisions, which decides what is pruned. Any thread may read it; only the sequencer
/// changes it.
class History {
 public:
  struct Entry : RevisionRecord {
    /// How many versions and labels refer to it, and how many of those as a pin.
    std::int32_t holds = 0;
    std::int32_t pins = 0;
    /// Of a sequence with a label: the revisions that it plays, which are held. Else null.
    FrozenRails rails{};
  };

  History(Retention retention, MemoryAccount& account)
      : retention_(retention), charge_(account, Use::kShow) {}

  /// Up to `count` of a name's revisions, from `newest` down; 0 starts at the top.
  std::vector<Entry> list(std::string_view name, std::uint64_t newest, std::size_t count) const;

  /// For 0, the newest.
  std::optional<Entry> find(std::string_view name, std::uint64_t revision) const;

  /// The same, but it throws `ApiError` if there is none.
  Entry require(std::string_view name, std::uint64_t revision) const;

  void add(std::string_view name, RevisionRecord record);
  /// 0 if the name is deleted.
  void set_latest(std::string_view name, std::uint64_t revision);
  void set_label(const RevisionId& id, std::string label, FrozenRails rails);
  /// Adds to its counts.
  void hold(const RevisionId& id, int holds, int pins);
  void remove(const RevisionId& id);

  /// After a put of `name`: removes what is past its count, and then, while over the budget, the oldest of
  /// whichever name has most that may go. It logs them and returns them. Each takes logarithmic time.
  std::vector<RevisionId> prune(const std::string& name);

 private:
  struct Name {
    std::map<std::uint64_t, Entry> revisions;
    std::uint64_t latest = 0;
    /// Those that may go, and their size.
    std::set<std::uint64_t> spare;
    std::int64_t spare_bytes = 0;
  };
  using Names = std::map<std::string, Name, std::less<>>;

  template <typename Edit>
  void change(std::string_view name, std::uint64_t revision, const Edit& edit);
  void set_spare(Names::iterator name, const Entry& entry, bool spare);
  void review(Names::iterator name, std::uint64_t revision);
  bool over_budget() const;

  const Retention retention_;
  Charge charge_;
  mutable std::shared_mutex mutex_;
  Names names_;
  /// The names that have anything spare, by its size.
  std::set<std::pair<std::int64_t, std::string_view>> by_spare_bytes_;
  std::int64_t bytes_ = 0;
  std::int64_t spare_bytes_ = 0;
};

}  // namespace camrail
