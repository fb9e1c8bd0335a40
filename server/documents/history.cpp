#include "server/documents/history.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>

#include "camrail/wire/api_error.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

/// With a label, and a share of its name's.
constexpr std::size_t kEntryBytes = 320;

/// With what the database adds to each: its name, time, checksum and index entry.
std::int64_t bytes_of(const RevisionRecord& record) {
  constexpr std::int64_t kRowBytes = 128;
  return static_cast<std::int64_t>(record.size_bytes) + kRowBytes;
}

}  // namespace

std::size_t memory_of(const FrozenRails& rails) {
  return rails ? rails->size() * (sizeof(RailUse) + 160) : 0;
}

std::vector<History::Entry> History::list(std::string_view name, std::uint64_t newest,
                                          std::size_t count) const {
  std::vector<Entry> entries;
  const std::shared_lock lock(mutex_);
  const auto found = names_.find(name);
  if (found == names_.end()) return entries;
  const auto& all = found->second.revisions;
  for (auto next = std::make_reverse_iterator(newest == 0 ? all.end() : all.upper_bound(newest));
       next != all.rend() && entries.size() < count; ++next) {
    entries.push_back(next->second);
  }
  return entries;
}

std::optional<History::Entry> History::find(std::string_view name, std::uint64_t revision) const {
  std::vector<Entry> found = list(name, revision, 1);
  if (found.empty() || (revision != 0 && found[0].revision != revision)) return std::nullopt;
  return std::move(found[0]);
}

History::Entry History::require(std::string_view name, std::uint64_t revision) const {
  if (std::optional<Entry> entry = find(name, revision)) return std::move(*entry);
  if (revision == 0) {
    throw ApiError(reason::kRailNotFound,
                   fmt::format("no revision of a rail or sequence named {} is kept", in_quotes(name)));
  }
  throw ApiError(reason::kRevisionNotFound,
                 fmt::format("revision {} of {} is not kept", revision, in_quotes(name)), "revision");
}

void History::add(std::string_view name, RevisionRecord record) {
  const std::lock_guard lock(mutex_);
  const auto owner = names_.try_emplace(std::string(name)).first;
  const std::uint64_t revision = record.revision;
  bytes_ += bytes_of(record);
  charge_.force(charge_.bytes() + kEntryBytes);
  owner->second.revisions.emplace(revision, Entry{std::move(record)});
  review(owner, revision);
}

void History::set_latest(std::string_view name, std::uint64_t revision) {
  const std::lock_guard lock(mutex_);
  const auto owner = names_.find(name);
  if (owner == names_.end()) return;
  review(owner, std::exchange(owner->second.latest, revision));
  review(owner, revision);
}

template <typename Edit>
void History::change(std::string_view name, std::uint64_t revision, const Edit& edit) {
  const std::lock_guard lock(mutex_);
  const auto owner = names_.find(name);
  if (owner == names_.end() || !owner->second.revisions.contains(revision)) return;
  edit(owner->second.revisions.at(revision));
  review(owner, revision);
}

void History::set_label(const RevisionId& id, std::string label, FrozenRails rails) {
  const auto count = [&](int holds) {
    if (!rails) return;
    for (const RailUse& rail : *rails) hold({rail.name, rail.revision}, holds, 0);
  };
  count(1);
  change(id.name, id.revision, [&](Entry& entry) {
    entry.label = std::move(label);
    charge_.force(charge_.bytes() + memory_of(rails) - memory_of(entry.rails));
    std::swap(entry.rails, rails);
  });
  count(-1);
}

void History::hold(const RevisionId& id, int holds, int pins) {
  change(id.name, id.revision, [&](Entry& entry) {
    entry.holds += holds;
    entry.pins += pins;
  });
}

void History::remove(const RevisionId& id) {
  const std::lock_guard lock(mutex_);
  const auto owner = names_.find(id.name);
  if (owner == names_.end()) return;
  if (const auto node = owner->second.revisions.extract(id.revision)) {
    set_spare(owner, node.mapped(), false);
    bytes_ -= bytes_of(node.mapped());
    charge_.force(charge_.bytes() - kEntryBytes);
  }
  if (owner->second.revisions.empty()) names_.erase(owner);
}

std::vector<RevisionId> History::prune(const std::string& name) {
  std::vector<RevisionId> dropped;
  const auto drop_oldest = [&](std::string_view owner) {
    dropped.push_back({std::string(owner), *names_.find(owner)->second.spare.begin()});
    remove(dropped.back());
  };
  // Its latest stays, and so does this entry.
  const Name& own = names_.at(name);
  while (!own.spare.empty() && *own.spare.begin() + retention_.revisions <= own.latest) drop_oldest(name);
  if (!dropped.empty()) {
    log_info("dropped {} of {}'s revisions, up to number {}, for --keep-revisions", dropped.size(),
             in_quotes(name), dropped.back().revision);
  }
  std::map<std::string, std::size_t> counts;
  while (over_budget()) {
    drop_oldest(by_spare_bytes_.rbegin()->second);
    ++counts[dropped.back().name];
  }
  for (const auto& [owner, count] : counts) {
    log_info("dropped the oldest {} of {}'s revisions for --keep-bytes", count, in_quotes(owner));
  }
  return dropped;
}

bool History::over_budget() const { return bytes_ > retention_.bytes && spare_bytes_ > retention_.bytes / 8; }

void History::review(Names::iterator name, std::uint64_t revision) {
  const auto found = name->second.revisions.find(revision);
  if (found == name->second.revisions.end()) return;
  const Entry& entry = found->second;
  set_spare(name, entry, revision != name->second.latest && entry.label.empty() && entry.holds == 0);
}

void History::set_spare(Names::iterator name, const Entry& entry, bool spare) {
  Name& owner = name->second;
  if (spare ? !owner.spare.insert(entry.revision).second : owner.spare.erase(entry.revision) == 0) return;
  const std::int64_t more_bytes = spare ? bytes_of(entry) : -bytes_of(entry);
  by_spare_bytes_.erase({owner.spare_bytes, name->first});
  owner.spare_bytes += more_bytes;
  spare_bytes_ += more_bytes;
  if (!owner.spare.empty()) by_spare_bytes_.emplace(owner.spare_bytes, name->first);
}

}  // namespace camrail
