#include "server/sequencer/stored_editing.hpp"

#include <limits>
#include <numeric>

#include "server/live/stored.pb.h"

namespace camrail {
namespace {

std::string entries_asset(const Document& document) { return "entries of " + document.name(); }

}  // namespace

Row editing_row(const Document& document) {
  const EntryIds& ids = document.editing.ids;
  stored::Entries entries;
  for (std::size_t first = 0, end = 1; first < ids.size(); first = end++) {
    while (end < ids.size() && ids[end] == ids[end - 1] + 1) ++end;
    entries.add_first_ids(ids[first]);
    entries.add_counts(end - first);
  }
  entries.mutable_keys()->Add(document.editing.keys.begin(), document.editing.keys.end());
  return {Table::kAssets, entries_asset(document), entries.SerializeAsString(), "", document.revision()};
}

Editing read_editing(const Store& store, const Document& document) {
  const AssetPart row = store.read_asset(entries_asset(document), 0, std::numeric_limits<std::size_t>::max());
  stored::Entries entries;
  if (row.revision != document.revision() || !entries.ParseFromString(row.bytes) ||
      entries.first_ids_size() != entries.counts_size() ||
      std::accumulate(entries.counts().begin(), entries.counts().end(), std::size_t{0}) !=
          document.entry_count())
    return settled({EntryIds(document.entry_count())}, document.revision(), {});
  Editing editing{.keys = {entries.keys().begin(), entries.keys().end()}};
  for (int run = 0; run < entries.counts_size(); ++run) {
    for (std::uint32_t i = 0; i < entries.counts(run); ++i) editing.ids.push_back(entries.first_ids(run) + i);
  }
  return editing;
}

}  // namespace camrail
