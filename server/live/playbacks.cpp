// The set of playbacks, their timer and their saves. The requests are in playback_requests.cpp.
#include "server/live/playbacks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

/// Of a playback, apart from its legs and its queue.
constexpr std::size_t kEntryBytes = 2048;

}  // namespace

Playbacks::Entry& Playbacks::emplace(PlaybackRecord record) {
  const std::string name = record.name;
  const bool listed = record.listed;
  const auto last_take = last_takes_.find(name);
  Entry made{SharedPlayback(std::move(record), last_take != last_takes_.end() ? last_take->second : 0, house_,
                            connections_, clock_),
             Charge(account_, Use::kShow), listed};
  made.charge.force(kEntryBytes);
  made.shared.set_standby(standby_);
  Entry& entry = entries_.emplace(name, std::move(made)).first->second;
  by_source_[entry.shared.source_name()].insert(name);
  if (name != entry.shared.source_name()) ++created_count_;
  return entry;
}

/// A source's own playback is made when first asked for.
Playbacks::Entry& Playbacks::require(const std::string& name) {
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  if (const DocumentPtr document = catalog_.find(name)) {
    return emplace({.name = name,
                    .snapshot = Playback(document->source, {}, clock_.now_ns()).snapshot(),
                    .listed = false});
  }
  throw ApiError(reason::kPlaybackNotFound,
                 fmt::format("there is no playback, rail or sequence named {}", in_quotes(name)));
}

void Playbacks::start(Alarm alarm, std::function<void()> ask_for_save) {
  const std::lock_guard lock(mutex_);
  alarm_ = std::move(alarm);
  ask_for_save_ = std::move(ask_for_save);
  set_alarm_if_sooner();
}

/// Its record is no longer the one that was saved.
void Playbacks::changed(Entry& entry) {
  unsaved_.insert(&entry);
  herald(entry);
  plan_save();
  // Whoever sees a take end may ask for it at once.
  if (ask_for_save_ && entry.shared.takes().has_ended_takes()) ask_for_save_();
  reschedule(entry);
}

void Playbacks::plan_save() {
  if (!save_ns_) save_ns_ = clock_.now_ns() + kSaveIntervalNs;
}

void Playbacks::reschedule(Entry& entry) {
  if (entry.due_ns) agenda_.erase({*entry.due_ns, &entry});
  entry.due_ns = entry.shared.due_ns();
  // The tickers have a copy of its legs, and the sequencer for a moment one of its queue.
  entry.charge.force(kEntryBytes + 2 * entry.shared.playback().memory_bytes());
  if (entry.due_ns) agenda_.emplace(*entry.due_ns, &entry);
  // A restart pauses it where it was at the last save, so saves must go on for as long as it moves.
  if (leg_at(entry.shared.playback().legs(), clock_.now_ns()).mode == PlaybackMode::kPaused) {
    moving_.erase(&entry);
  } else {
    moving_.insert(&entry);
    plan_save();
  }
  set_alarm_if_sooner();
}

void Playbacks::set_alarm_if_sooner() {
  std::optional<std::int64_t> due_ns = save_ns_;
  if (!agenda_.empty() && (!due_ns || agenda_.begin()->first < *due_ns)) due_ns = agenda_.begin()->first;
  if (!alarm_ || !due_ns || (alarm_ns_ && *alarm_ns_ <= *due_ns)) return;
  alarm_ns_ = due_ns;
  alarm_(*due_ns);
}

void Playbacks::tick() {
  const std::lock_guard lock(mutex_);
  if (stopped_) return;
  const std::int64_t now_ns = clock_.now_ns();
  // Earlier than anything on the agenda, so that the alarm is set once, at the end.
  alarm_ns_ = 0;
  while (!agenda_.empty() && agenda_.begin()->first <= now_ns) {
    Entry& entry = *agenda_.begin()->second;
    entry.shared.attend(now_ns) ? changed(entry) : reschedule(entry);
  }
  if (save_ns_ && *save_ns_ <= now_ns) {
    save_ns_.reset();
    for (Entry* entry : moving_) {
      if (!entry->shared.takes().recording()) continue;
      // Here, and not at the save, since a disk may stall for longer than legs are kept.
      entry->shared.gather_takes(now_ns);
      unsaved_.insert(entry);
    }
    ask_for_save_();
    if (!moving_.empty()) plan_save();
  }
  alarm_ns_.reset();
  set_alarm_if_sooner();
}

void Playbacks::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  alarm_ = nullptr;
  unsaved_.insert(moving_.begin(), moving_.end());
  // A driver that is cut off here leaves nothing unsaved.
  for (const auto& [client, names] : std::exchange(joined_, {})) {
    for (const std::string& name : names) {
      const auto found = entries_.find(name);
      if (found == entries_.end()) continue;
      found->second.shared.unwatch(client, 0);
      found->second.shared.release(client, clock_.now_ns());
      unsaved_.insert(&found->second);
    }
  }
}

void Playbacks::follow_house(const HouseLine& line) {
  const std::lock_guard lock(mutex_);
  const std::int64_t now_ns = clock_.now_ns();
  tickers_[0].follow_house(line);
  add_line(house_, line);
  forget_before(house_, now_ns - Playback::kHistoryNs);
  if (standby_) return;
  plan_save();
  for (auto& [name, entry] : entries_) {
    if (entry.shared.follow_house(now_ns)) changed(entry);
  }
  set_alarm_if_sooner();
}

std::uint64_t Playbacks::last_take(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto known = last_takes_.find(name);
  if (known == last_takes_.end()) return require(name).shared.takes().last_number();
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? known->second
                                 : std::max(known->second, entry->second.shared.takes().last_number());
}

void Playbacks::set_last_take(const std::string& name, std::uint64_t number) {
  const std::lock_guard lock(mutex_);
  last_takes_[name] = number;
}

Leg Playbacks::last_leg(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return require(name).shared.playback().legs().back();
}

bool Playbacks::contains(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(name);
}

std::size_t Playbacks::created_count() const {
  const std::lock_guard lock(mutex_);
  return created_count_;
}

std::vector<std::string> Playbacks::names_on(const std::string& source) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_source_.find(source);
  if (found == by_source_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

void Playbacks::check_control(const v1::ClientId& actor, const std::string& name) {
  const std::lock_guard lock(mutex_);
  require(name).shared.check_control(actor);
}

void Playbacks::add(PlaybackRecord record, bool saved) {
  const std::lock_guard lock(mutex_);
  Entry& entry = emplace(std::move(record));
  entry.adopted = true;
  const bool follows_house = !standby_ && entry.shared.follow_house(clock_.now_ns());
  saved && !follows_house ? reschedule(entry) : changed(entry);
}

std::vector<TakeStretch> Playbacks::remove(const std::string& name, const std::string& deleted) {
  decltype(entries_)::node_type freed_after_unlock;
  const std::lock_guard lock(mutex_);
  freed_after_unlock = entries_.extract(name);
  if (!freed_after_unlock) return {};
  Entry& entry = freed_after_unlock.mapped();
  const ApiError cause(reason::kDeleted, in_quotes(deleted) + " was deleted");
  entry.shared.end_watchers(cause.error());
  for (const auto& [index, tap] : entry.taps) tickers_[index].end(tap.lock(), cause.error());
  if (entry.due_ns) agenda_.erase({*entry.due_ns, &entry});
  unsaved_.erase(&entry);
  moving_.erase(&entry);
  const std::string& source = entry.shared.source_name();
  if (name != source) --created_count_;
  by_source_[source].erase(name);
  if (by_source_[source].empty()) by_source_.erase(source);
  TakeRecorder& takes = entry.shared.takes();
  entry.shared.gather_takes(clock_.now_ns());
  takes.gather(entry.shared.playback().legs(), "", clock_.now_ns());
  if (takes.last_number() != 0 && !standby_) last_takes_[name] = takes.last_number();
  plan_save();
  set_alarm_if_sooner();
  return takes.take_stretches();
}

void Playbacks::follow(const SourcePtr& latest) {
  // The lock is taken for each, so that a thousand playbacks hold up no request.
  for (const std::string& name : names_on(latest->name())) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_.at(name);
    if (standby_ && entry.adopted) continue;
    if (entry.shared.follow(latest, clock_.now_ns())) changed(entry);
  }
}

void Playbacks::attach(const std::string& name, const View& view, bool on_house,
                       const OutputSenderPtr& sender, OutputSenderPtr replaces) {
  const std::lock_guard lock(mutex_);
  Entry& entry = require(name);
  tickers_[0].add(entry.shared.tap(0, -view.offset_ns), view, on_house, sender, std::move(replaces));
  entry.listed = true;
}

void Playbacks::set_output_grid(const std::string& name, const std::optional<Grid>& grid) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = entries_.find(name); entry != entries_.end())
    entry->second.shared.takes().set_output_grid(grid);
}

bool Playbacks::cut_histories_short() {
  bool any = false;
  const std::lock_guard lock(mutex_);
  for (auto& entry : entries_) any = entry.second.shared.cut_history_short(clock_.now_ns()) || any;
  return any;
}

std::vector<PlaybackRecord> Playbacks::take_unsaved() {
  std::vector<PlaybackRecord> records;
  std::unique_lock lock(mutex_);
  // Only the caller removes entries. One that changes again meanwhile is taken again next time.
  for (Entry* entry : std::exchange(unsaved_, {})) {
    records.push_back(entry->shared.record(clock_.now_ns()));
    records.back().listed = entry->listed;
    records.back().takes = entry->shared.takes().take_stretches();
    lock.unlock();
    lock.lock();
  }
  return records;
}

void Playbacks::set_save_error(std::span<const std::string> names, const std::string& error) {
  for (const std::string& name : names) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(name);
    if (found == entries_.end()) continue;
    found->second.shared.set_save_error(error, clock_.now_ns());
    reschedule(found->second);
  }
}

void Playbacks::save_soon() {
  const std::lock_guard lock(mutex_);
  plan_save();
  set_alarm_if_sooner();
}

}  // namespace camrail
