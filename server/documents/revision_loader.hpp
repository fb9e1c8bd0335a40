#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "server/documents/catalog.hpp"
#include "server/documents/history.hpp"

namespace camrail {

/// Every kept revision: the latest from the catalog, and the others from the store. A rail's revision is
/// baked once for as long as anything uses it. Any thread may call it, but it may have to read and bake.
/// Refusals throw `ApiError`.
class RevisionLoader {
 public:
  RevisionLoader(const Store& store, const History& history, const Catalog& catalog, MemoryAccount& account)
      : store_(store), history_(history), catalog_(catalog), account_(account) {}

  /// A rail or a sequence; `revision` 0 is the latest. An earlier sequence is on the rails that its label
  /// keeps, or else on today's.
  DocumentPtr require(const std::string& name, std::uint64_t revision);
  DocumentPtr require(const std::string& name, std::uint64_t revision, DocumentKind kind);

  /// Exactly that version. For a sequence, `rail_revisions` are those of the rails that it does not hold,
  /// in the order of their names.
  SourcePtr require(const RevisionId& id, std::span<const std::uint64_t> rail_revisions);

  /// A kept revision from the store, whatever the limits on edits are now. `find` gives a sequence's rails.
  DocumentPtr load(const RevisionId& id, const RailFinder& find);

  /// Finds the latest of a rail, or a revision that is kept.
  RailFinder rail_finder();

  /// What a kept sequence would play now, as far as it is there. It bakes nothing.
  FrozenRails rails_now(const RevisionId& sequence) const;

  /// Lets others have a rail that was baked elsewhere.
  void share(const BakedRailPtr& rail);

  /// Lets go of the rails that it keeps only in case they are asked for again. Returns whether there were
  /// any.
  bool drop_recent();

 private:
  BakedRailPtr bake_anew(const RevisionId& id);
  BakedRailPtr rail(const RevisionId& id);
  NamedRail kept_rail(const RevisionId& id);
  NamedRail earlier_rail(const std::string& name, const FrozenRails& frozen);
  template <typename Message>
  Message read(const RevisionId& id) const;

  const Store& store_;
  const History& history_;
  const Catalog& catalog_;
  MemoryAccount& account_;
  std::mutex mutex_;
  std::set<RevisionId> baking_;
  std::condition_variable baking_ended_;
  std::map<RevisionId, std::weak_ptr<const BakedRail>> baked_;
  std::size_t sweep_at_ = 0;
  /// The rails that were loaded last, so that paging through one bakes it once.
  std::deque<BakedRailPtr> recent_;
};

}  // namespace camrail
