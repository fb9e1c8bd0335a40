// The set of playbacks and their timer. The requests are in playback_requests.cpp.
#include "server/live/playbacks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {

Playbacks::Playbacks(const Store& store, const RevisionLoader& revisions, PlaybackSaver& saver,
                     Connections& connections, const Clock& clock, const Limits& limits, Metrics& metrics)
    : revisions_(revisions),
      saver_(saver),
      connections_(connections),
      clock_(clock),
      limits_(limits),
      metrics_(metrics) {
  for (const SavedPlayback& saved : store.playbacks()) {
    add(saved.name, revisions.require(saved.source, 0)->source, to_resting_place(saved, revisions)).listed =
        true;
  }
}

Playbacks::Entry& Playbacks::add(const std::string& name, SourcePtr source, RestingPlace place) {
  Entry entry{SharedPlayback(name, std::move(source), std::move(place), connections_, clock_.now_ns()),
              FrameFeeds(connections_, limits_, metrics_)};
  return entries_.emplace(name, std::move(entry)).first->second;
}

/// A source's own playback is made when first asked for.
Playbacks::Entry& Playbacks::require(const std::string& name) {
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  if (const DocumentPtr item = revisions_.catalog().find(name)) return add(name, item->source, {});
  throw ApiError(reason::kPlaybackNotFound,
                 fmt::format("there is no playback, rail or sequence named {}", in_quotes(name)));
}

void Playbacks::set_alarm(Alarm alarm) {
  const std::lock_guard lock(mutex_);
  alarm_ = std::move(alarm);
  alarm_ns_.reset();
  set_alarm_if_sooner();
}

void Playbacks::reschedule(Entry& entry) {
  if (entry.due_ns) agenda_.erase({*entry.due_ns, &entry});
  const auto change_ns = entry.shared.due_ns();
  const auto frame_ns = entry.feeds.due_ns();
  entry.due_ns = change_ns && (!frame_ns || change_ns < frame_ns) ? change_ns : frame_ns;
  if (entry.due_ns) agenda_.emplace(*entry.due_ns, &entry);
  set_alarm_if_sooner();
}

void Playbacks::set_alarm_if_sooner() {
  if (!alarm_ || agenda_.empty() || (alarm_ns_ && *alarm_ns_ <= agenda_.begin()->first)) return;
  alarm_ns_ = agenda_.begin()->first;
  alarm_(*alarm_ns_);
}

void Playbacks::tick() {
  const std::lock_guard lock(mutex_);
  const std::int64_t now_ns = clock_.now_ns();
  // Earlier than anything on the agenda, so that the alarm is set once, at the end.
  alarm_ns_ = 0;
  while (!agenda_.empty() && agenda_.begin()->first <= now_ns) {
    Entry& entry = *agenda_.begin()->second;
    entry.feeds.tick(entry.shared.playback().legs(), now_ns);
    if (const auto due_ns = entry.shared.due_ns();
        due_ns && *due_ns <= now_ns && entry.shared.attend(now_ns)) {
      saver_.save(entry.shared.saved());
    }
    reschedule(entry);
  }
  alarm_ns_.reset();
  set_alarm_if_sooner();
}

void Playbacks::stop() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(stopped_, true)) return;
  alarm_ = nullptr;
  for (const auto& due : agenda_) {
    if (due.second->listed) saver_.save(due.second->shared.saved());
  }
}

void Playbacks::disconnect(const Peer& peer) {
  const std::lock_guard lock(mutex_);
  if (!stopped_) leave(peer, 0);
  joined_.erase(peer.number());
}

/// Ends one subscription of `peer`; for 0, all of them and its control too.
void Playbacks::leave(const Peer& peer, std::uint64_t subscription) {
  const auto joined = joined_.find(peer.number());
  if (joined == joined_.end()) return;
  for (const std::string& name : joined->second) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    entry.shared.unwatch(peer, subscription);
    entry.feeds.remove(peer, subscription);
    if (subscription == 0) entry.shared.release(peer, clock_.now_ns());
    reschedule(entry);
  }
}

Leg Playbacks::last_leg(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return require(name).shared.playback().legs().back();
}

void Playbacks::attach(const std::string& name, const View& view, AttachedOutput output) {
  const std::lock_guard lock(mutex_);
  Entry& entry = require(name);
  entry.feeds.add(view, std::move(output), clock_.now_ns());
  entry.listed = true;
  reschedule(entry);
}

void Playbacks::detach(const std::string& name, const std::string& output) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_.at(name);
  entry.feeds.remove_output(output);
  reschedule(entry);
}

bool Playbacks::contains(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(name);
}

std::size_t Playbacks::created_count() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count_if(
      entries_, [](const auto& entry) { return entry.first != entry.second.shared.source_name(); });
}

v1::PlaybackState Playbacks::create(const std::string& name, SourcePtr source) {
  const std::lock_guard lock(mutex_);
  Entry& entry = add(name, std::move(source), {});
  entry.listed = true;
  return entry.shared.state(clock_.now_ns());
}

void Playbacks::check_removable(const Peer& peer, const std::string& name) {
  const std::lock_guard lock(mutex_);
  const Entry& entry = require(name);
  if (entry.shared.source_name() == name) {
    throw InvalidInput("playback",
                       in_quotes(name) + " belongs to the rail or sequence of that name, and goes with it");
  }
  entry.shared.check_control(peer);
  check_no_output(entry, name);
}

void Playbacks::check_source_removable(const std::string& source) const {
  const std::lock_guard lock(mutex_);
  for (const auto& entry : entries_) {
    if (entry.second.shared.source_name() == source) check_no_output(entry.second, source);
  }
}

void Playbacks::check_no_output(const Entry& entry, const std::string& deleted) {
  const auto output = entry.feeds.any_output();
  if (!output) return;
  throw ApiError(reason::kPlaybackInUse,
                 fmt::format("{} cannot be deleted while the output {} sends it; remove that first",
                             in_quotes(deleted), in_quotes(*output)));
}

void Playbacks::remove(const std::string& name) {
  const std::lock_guard lock(mutex_);
  erase(entries_.at(name), name);
}

void Playbacks::follow(const SourcePtr& latest) {
  const std::lock_guard lock(mutex_);
  for (auto& [name, entry] : entries_) {
    if (entry.shared.source_name() != latest->name()) continue;
    entry.shared.follow(latest, clock_.now_ns());
    reschedule(entry);
  }
}

void Playbacks::remove_source(const std::string& source) {
  const std::lock_guard lock(mutex_);
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = (next++)->second;
    if (entry.shared.source_name() == source) erase(entry, source);
  }
}

void Playbacks::erase(Entry& entry, const std::string& deleted) {
  const ApiError cause(reason::kDeleted, in_quotes(deleted) + " was deleted");
  entry.shared.end_watchers(cause.error());
  entry.feeds.end_all(cause.error());
  if (entry.due_ns) agenda_.erase({*entry.due_ns, &entry});
  const std::string name = entry.shared.name();
  saver_.forget(name);
  entries_.erase(name);
}

}  // namespace camrail
