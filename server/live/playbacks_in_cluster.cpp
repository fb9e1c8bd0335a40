// What `Playbacks` does on a cluster's node.
#include <algorithm>
#include <utility>

#include "server/live/playbacks.hpp"

namespace camrail {

void Playbacks::check_leading() const {
  if (standby_)
    throw ApiError(reason::kNoQuorum, "this node has just lost the lead, and nothing was changed; try again");
}

void Playbacks::herald(Entry& entry) {
  if (!herald_ || standby_) return;
  PlaybackRecord record = entry.shared.record(clock_.now_ns());
  record.listed = entry.listed;
  herald_(std::move(record));
}

void Playbacks::tell_herald() {
  const std::lock_guard lock(mutex_);
  for (auto& [name, entry] : entries_) {
    if (entry.listed) herald(entry);
  }
}

void Playbacks::stand_by() {
  const std::lock_guard lock(mutex_);
  standby_ = true;
  for (auto& [name, entry] : entries_) {
    entry.adopted = entry.listed;
    entry.shared.set_standby(true);
    entry.shared.takes().restart(0, clock_.now_ns());
    entry.shared.set_save_error("", clock_.now_ns());
    reschedule(entry);
  }
}

void Playbacks::adopt(PlaybackRecord record) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(record.name);
  Entry& entry = found != entries_.end() ? found->second : emplace(record);
  entry.listed = record.listed;
  // One that nobody has used has nothing but its source's latest, and the leader may not have it at all.
  entry.adopted = record.listed || record.change != 0;
  entry.shared.adopt(std::move(record), clock_.now_ns());
  // If this node comes to lead, its first commit has all that it heard and etcd did not.
  unsaved_.insert(&entry);
  reschedule(entry);
}

std::vector<std::string> Playbacks::adopted_names() const {
  std::vector<std::string> names;
  const std::lock_guard lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    if (entry.adopted) names.push_back(name);
  }
  return names;
}

std::set<std::string> Playbacks::lead(const std::vector<TakeStretch>& rolling, std::int64_t from_ns) {
  std::set<std::string> resumed;
  const std::lock_guard lock(mutex_);
  const std::int64_t now_ns = clock_.now_ns();
  const std::int64_t oldest_ns = now_ns - Playback::kHistoryNs;
  standby_ = false;
  for (auto& [name, entry] : entries_) {
    SharedPlayback& shared = entry.shared;
    const auto last = last_takes_.find(name);
    shared.set_standby(false);
    shared.takes().restart(last != last_takes_.end() ? last->second : 0,
                           std::clamp(from_ns, oldest_ns, now_ns));
    const auto take = std::ranges::find(rolling, name, &TakeStretch::playback);
    if (take != rolling.end() && take->until_ns >= oldest_ns &&
        shared.takes().resume(*take, shared.playback().legs()))
      resumed.insert(name);
    // The last leader may have died between an edit and the news of it.
    if (const DocumentPtr latest = catalog_.find(shared.source_name())) shared.follow(latest->source, now_ns);
    shared.follow_house(now_ns);
    entry.adopted ? changed(entry) : reschedule(entry);
  }
  return resumed;
}

std::vector<std::pair<std::string, v1::ClientId>> Playbacks::holders() const {
  std::vector<std::pair<std::string, v1::ClientId>> holders;
  const std::lock_guard lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    for (v1::ClientId& client : entry.shared.holders()) holders.emplace_back(name, std::move(client));
  }
  return holders;
}

}  // namespace camrail
