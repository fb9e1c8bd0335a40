#include "server/documents/entry_ids.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "camrail/curve/checkpoint.hpp"
#include "server/documents/document.hpp"

namespace camrail {
namespace {

template <typename Entries>
std::vector<std::size_t> digests_of(const Entries& entries) {
  std::vector<std::size_t> digests;
  digests.reserve(entries.size());
  for (const auto& entry : entries) digests.push_back(std::hash<std::string>()(entry.SerializeAsString()));
  return digests;
}

/// Equal entries at the two ends are matched first, so that one among several alike keeps its own id.
template <typename Entries>
EntryIds match(const Entries& before, const EntryIds& known, const Entries& after) {
  constexpr std::size_t kBytesPerEntry = 100;
  const Scratch scratch;
  checkpoint((before.size() + after.size()) * kBytesPerEntry);
  const std::vector<std::size_t> old = digests_of(before);
  const std::vector<std::size_t> now = digests_of(after);
  EntryIds ids(now.size());
  std::size_t first = 0;
  std::size_t old_end = old.size();
  std::size_t end = now.size();
  for (; first < std::min(old_end, end) && old[first] == now[first]; ++first) ids[first] = known[first];
  while (first < std::min(old_end, end) && old[old_end - 1] == now[end - 1]) ids[--end] = known[--old_end];
  std::unordered_map<std::size_t, EntryIds> spare;
  for (std::size_t i = old_end; i-- > first;) spare[old[i]].push_back(known[i]);
  for (std::size_t i = first; i < end; ++i) {
    const auto alike = spare.find(now[i]);
    if (alike == spare.end() || alike->second.empty()) continue;
    ids[i] = alike->second.back();
    alike->second.pop_back();
  }
  return ids;
}

}  // namespace

EntryIds ids_after_put(const DocumentPtr& latest,
                       const google::protobuf::RepeatedPtrField<v1::Point>& points) {
  return latest && latest->rail ? match(latest->rail->points, latest->editing.ids, points)
                                : EntryIds(points.size());
}

EntryIds ids_after_put(const DocumentPtr& latest, const google::protobuf::RepeatedPtrField<v1::Shot>& shots) {
  return latest && latest->sequence ? match(latest->sequence->shots(), latest->editing.ids, shots)
                                    : EntryIds(shots.size());
}

Editing settled(Editing next, std::uint64_t revision, const Editing& before) {
  constexpr unsigned kBitsOfEntries = 24;
  constexpr std::size_t kKeysKept = 256;
  std::uint64_t fresh = revision << kBitsOfEntries;
  // A client may have picked one of this revision's.
  for (const std::uint64_t id : next.ids) {
    if (id >> kBitsOfEntries == revision) fresh = std::max(fresh, id + 1);
  }
  for (std::uint64_t& id : next.ids) {
    if (id == 0) id = fresh++;
  }
  const std::size_t kept = std::min(before.keys.size(), kKeysKept - next.keys.size());
  next.keys.insert(next.keys.begin(), before.keys.end() - static_cast<std::ptrdiff_t>(kept),
                   before.keys.end());
  return next;
}

}  // namespace camrail
