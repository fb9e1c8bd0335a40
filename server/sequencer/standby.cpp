// How the sequencer of a cluster's node follows the leader, and takes its place.
#include <algorithm>
#include <limits>
#include <utility>

#include "server/live/stored_playback.hpp"
#include "server/sequencer/sequencer.hpp"
#include "server/sequencer/stored_editing.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

template <typename Kind, typename Take>
void for_each_of(std::span<const Write> writes, const Take& take) {
  for (const Write& write : writes) {
    if (const auto* one = std::get_if<Kind>(&write)) take(*one);
  }
}

template <typename Take>
void for_each_row(std::span<const Write> writes, Table table, const Take& take) {
  for_each_of<Row>(writes, [&](const Row& row) {
    if (row.table == table) take(row);
  });
}

template <typename Take>
void for_each_drop(std::span<const Write> writes, Table table, const Take& take) {
  for_each_of<writes::Drop>(writes, [&](const writes::Drop& drop) {
    if (drop.key.table == table) take(drop.key);
  });
}

std::string whole_asset(const Store& store, const char* name) {
  return store.read_asset(name, 0, std::numeric_limits<std::size_t>::max()).bytes;
}

}  // namespace

std::string Sequencer::fault() const {
  const std::lock_guard lock(save_error_mutex_);
  if (faults_.empty()) return {};
  return fmt::format("it cannot bring in the {}: {}", faults_.begin()->first, faults_.begin()->second);
}

/// A node of an earlier release may not know all that the leader does. It serves the rest, and neither leads
/// nor sends.
void Sequencer::attempt(const std::string& thing, const std::function<void()>& bring_in) {
  std::string cause;
  try {
    bring_in();
  } catch (const std::exception& failure) {
    cause = failure.what();
    log_error("cannot bring in the {}: {}", thing, cause);
  }
  const std::lock_guard lock(save_error_mutex_);
  cause.empty() ? void(faults_.erase(thing)) : void(faults_[thing] = cause);
}

/// Drops all that was in force here and never committed.
void Sequencer::stand_by() {
  if (std::exchange(standby_, true)) return;
  log_info("another node leads");
  led_term_ = 0;
  show_.playbacks.stand_by();
  note_save("");
  owed_.clear();
  owed_playbacks_.clear();
  stamps_.clear();
  takes_.clear();
  takes_.note_index(whole_asset(store_, TakeBook::kIndexAsset));
  store_.for_each_revision([&](std::string_view name, RevisionRecord record) {
    if (!show_.history.find(name, record.revision)) show_.history.add(name, std::move(record));
  });
}

void Sequencer::lead(std::uint64_t term) {
  led_term_ = heard_term_ = committed_term_ = house_term_ = term;
  if (!std::exchange(standby_, false)) return show_.playbacks.tell_herald();
  early_.clear();
  saved_house_ = whole_asset(store_, kHouseAsset);
  const std::vector<TakeStretch> rolling = takes_.restore(whole_asset(store_, TakeBook::kIndexAsset), {});
  const std::int64_t committed_ns = ServerClock::time_of(whole_asset(store_, kClockAsset)).value_or(0);
  show_.house.tell_herald();
  takes_.take_up(rolling, show_.playbacks.lead(rolling, committed_ns));
}

void Sequencer::absorb(std::span<const Write> writes, std::uint64_t term, bool own) {
  if (!own) stand_by();
  heard_term_ = std::max(heard_term_, term);
  // What is sent must go before what it sends.
  for_each_drop(writes, Table::kOutputs, [&](const RowKey& key) {
    attempt("output " + key.name, [&] {
      if (show_.outputs.contains(key.name)) show_.outputs.remove(key.name);
    });
  });
  for_each_drop(writes, Table::kPlaybacks, [&](const RowKey& key) {
    attempt("playback " + key.name, [&] { remove_playback(key.name, key.name); });
    stamps_.erase(key.name);
    early_.erase(key.name);
  });
  absorb_history(writes);
  absorb_documents(writes);
  for_each_row(writes, Table::kAssets, [&](const Row& row) { absorb_asset(row, term); });
  for (const auto& [name, early] : std::exchange(early_, {}))
    adopt_playback(early.first, early.second, false);
  for_each_row(writes, Table::kPlaybacks, [&](const Row& row) {
    if (standby_ || !show_.playbacks.contains(row.name)) adopt_playback(term, row, true);
  });
  if (std::exchange(committed_term_, term) != term && standby_) forget_earlier_terms(term);
  for_each_row(writes, Table::kOutputs, [&](const Row& row) {
    attempt("output " + row.name, [&] {
      v1::Output settings;
      settings.ParseFromString(row.body);
      show_.outputs.adopt(std::move(settings));
    });
  });
  if (standby_) owed_.clear();
}

void Sequencer::absorb_history(std::span<const Write> writes) {
  History& history = show_.history;
  for_each_of<writes::AddRevision>(writes, [&](const writes::AddRevision& added) {
    if (!history.find(added.name, added.record.revision)) history.add(added.name, added.record);
  });
  for_each_of<writes::SetLabel>(writes, [&](const writes::SetLabel& set) {
    const std::optional<History::Entry> entry = history.find(set.id.name, set.id.revision);
    if (!entry) return;
    history.set_label(set.id, set.label, nullptr);
    if (entry->kind == DocumentKind::kSequence && !set.label.empty()) restore_labels({set.id}, {});
  });
  for_each_drop(writes, Table::kRevisions, [&](const RowKey& key) {
    history.remove({key.name, key.revision});
  });
}

void Sequencer::absorb_documents(std::span<const Write> writes) {
  // Rails first, and then the sequences: those that were put, and those that follow one of the rails.
  std::map<std::pair<bool, std::string>, std::uint64_t> latest;
  for_each_of<writes::SetName>(writes, [&](const writes::SetName& set) {
    const auto entry = set.deleted ? std::nullopt : show_.history.find(set.name, set.revision);
    latest[{entry && entry->kind == DocumentKind::kSequence, set.name}] = entry ? set.revision : 0;
  });
  for (const auto& [key, revision] : latest) {
    const std::string& name = key.second;
    attempt("revision " + name, [this, id = RevisionId{name, revision}] { absorb_latest(id); });
    for (const DocumentPtr& user : show_.catalog.sequences_using(name)) {
      if (user->follows(name) && !latest.contains({false, user->name()}))
        latest.try_emplace({true, user->name()}, user->revision());
    }
  }
  show_.revisions.drop_recent();
}

/// Revision 0 is a delete.
void Sequencer::absorb_latest(const RevisionId& id) {
  const std::string& name = id.name;
  std::shared_ptr<Document> document;
  if (id.revision != 0) {
    document = std::make_shared<Document>(*show_.revisions.load(id, show_.revisions.rail_finder()));
    document->editing = read_editing(store_, *document);
    // A node that catches up may not have seen the delete between two kinds.
    if (const DocumentPtr old = show_.catalog.find(name); old && old->kind() != document->kind())
      show_.catalog.publish(name, nullptr);
  }
  show_.catalog.publish(name, document);
  show_.history.set_latest(name, id.revision);
  holds_.set_sequence(name, document && document->sequence ? document->source : nullptr);
  show_.changes.announce(to_change(name, document));
  if (document) return show_.playbacks.follow(document->source);
  for (const std::string& playback : show_.playbacks.names_on(name)) remove_playback(playback, name);
}

void Sequencer::absorb_asset(const Row& row, std::uint64_t term) {
  v1::Change change;
  if (row.name == kSetAsset) {
    change.set_set_revision(row.revision);
    show_.changes.announce(change);
  } else if (row.name.starts_with(kNotesOf)) {
    change.set_name(row.name.substr(kNotesOf.size()));
    change.set_note_count(read_notes(store_, change.name()).notes_size());
    show_.changes.announce(change);
  } else if (row.name == kHouseAsset && standby_) {
    adopt_house(term, row.body);
  } else if (row.name == TakeBook::kIndexAsset && standby_) {
    takes_.note_index(row.body);
  }
}

void Sequencer::hear(std::uint64_t term, const Row& playback) {
  if (term < heard_term_ || term == led_term_) return;
  heard_term_ = term;
  stand_by();
  adopt_playback(term, playback, false);
}

void Sequencer::hear_house(std::uint64_t term, const std::string& saved) {
  if (term < heard_term_ || term == led_term_) return;
  heard_term_ = term;
  stand_by();
  adopt_house(term, saved);
}

void Sequencer::adopt_house(std::uint64_t term, const std::string& saved) {
  if (term < house_term_) return;
  attempt("house time",
          [&] { show_.house.adopt(saved, /*if_later=*/std::exchange(house_term_, term) == term); });
}

void Sequencer::adopt_playback(std::uint64_t term, const Row& row, bool committed) {
  const auto adopt = [&] {
    const Stamp stamp{term, written_ns(row)};
    const auto held = stamps_.find(row.name);
    const bool is_news = held == stamps_.end() || held->second < stamp;
    if (!is_news && !committed) return;
    const std::vector<std::string> kin = show_.playbacks.names_on(row.source);
    const bool is_here = std::ranges::count(kin, row.name) != 0;
    // Only a commit makes a playback, as only a commit deletes one.
    if (!committed && !is_here && row.name != row.source) throw std::runtime_error("it is not there yet");
    if (!show_.catalog.find(row.source)) throw std::runtime_error("its source is not there");
    PlaybackRecord record = to_record(row, show_.revisions, show_.clock.now_ns());
    if (committed) holds_.set(row.name, to_stored(record).holds);
    if (!is_news) return;
    if (!is_here) show_.playbacks.remove(row.name, row.name);
    show_.playbacks.adopt(std::move(record));
    stamps_[row.name] = stamp;
    early_.erase(row.name);
  };
  if (committed) {
    const auto early = early_.extract(row.name);
    attempt("playback " + row.name, adopt);
    if (early) adopt_playback(early.mapped().first, early.mapped().second, false);
    return;
  }
  try {
    adopt();
  } catch (const std::exception&) {
    early_.insert_or_assign(row.name, std::pair(term, row));
  }
}

/// What it heard from an earlier leader, and the new one did not, has not happened.
void Sequencer::forget_earlier_terms(std::uint64_t term) {
  std::map<std::string, Row> stored;
  for (Row& row : store_.rows(Table::kPlaybacks)) stored.emplace(row.name, std::move(row));
  for (const std::string& name : show_.playbacks.adopted_names()) {
    if (const auto held = stamps_.find(name); held != stamps_.end() && held->second.first >= term) continue;
    if (const auto row = stored.find(name); row != stored.end()) {
      adopt_playback(term, row->second, true);
    } else if (const DocumentPtr source = show_.catalog.find(name)) {
      const PlaybackRecord unused{
          .name = name, .snapshot = Playback(source->source, {}, 0).snapshot(), .listed = false};
      adopt_playback(term, to_stored(unused).row, true);
    }
  }
  if (house_term_ < term) adopt_house(term, whole_asset(store_, kHouseAsset));
}

}  // namespace camrail
