// The sequencer's steps for reviewers' notes.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/sequencer/sequencer.hpp"

namespace camrail {
namespace {

constexpr int kMostNotes = 1000;

std::string notes_asset(const std::string& name) { return std::string(kNotesOf) + name; }

}  // namespace

v1::ListNotesResponse read_notes(const Store& store, const std::string& name) {
  v1::ListNotesResponse notes;
  notes.ParseFromString(
      store.read_asset(notes_asset(name), 0, std::numeric_limits<std::size_t>::max()).bytes);
  return notes;
}

Sequencer::Step Sequencer::validate(AddNote& addition) {
  v1::Note& note = addition.note;
  v1::ListNotesResponse all = read_notes(store_, addition.name);
  auto& notes = *all.mutable_notes();
  if (const auto known = std::ranges::find(notes, note.id(), &v1::Note::id); known != notes.end())
    return {{}, [known = *known] { return Outcome{known}; }};
  const std::uint64_t newest = show_.history.require(addition.name, 0).revision;
  // It may be of a revision that was dropped while its writer watched.
  if (note.revision() > newest) show_.history.require(addition.name, note.revision());
  if (note.revision() == 0) note.set_revision(newest);
  if (notes.size() >= kMostNotes) {
    throw ApiError(reason::kLimitExceeded, fmt::format("{} has its limit of {} notes; remove one first",
                                                       in_quotes(addition.name), kMostNotes));
  }
  // The asset's revision rises with every change, so a removed note's id is not given again.
  for (std::uint64_t id = store_.last_revision(Table::kAssets, notes_asset(addition.name)) + 1;
       note.id() == 0; ++id) {
    if (std::ranges::find(notes, id, &v1::Note::id) == notes.end()) note.set_id(id);
  }
  note.set_written_unix_ms(show_.clock.unix_ms());
  const auto place = std::ranges::upper_bound(notes, note.time_s(), {}, &v1::Note::time_s) - notes.begin();
  *notes.Add() = note;
  std::rotate(notes.pointer_begin() + place, notes.pointer_end() - 1, notes.pointer_end());
  return store_notes(addition.name, all, note);
}

Sequencer::Step Sequencer::validate(RemoveNote& removal) {
  v1::ListNotesResponse all = read_notes(store_, removal.name);
  const auto note = std::ranges::find(all.notes(), removal.id, &v1::Note::id);
  if (note == all.notes().end()) {
    throw ApiError(reason::kNoteNotFound,
                   fmt::format("{} has no note {}", in_quotes(removal.name), removal.id), "id");
  }
  all.mutable_notes()->erase(note);
  return store_notes(removal.name, all, {});
}

Sequencer::Step Sequencer::store_notes(const std::string& name, const v1::ListNotesResponse& notes,
                                       Outcome outcome) {
  v1::Change change;
  change.set_name(name);
  change.set_note_count(notes.notes_size());
  const std::uint64_t revision = store_.last_revision(Table::kAssets, notes_asset(name)) + 1;
  return {{Row{Table::kAssets, notes_asset(name), notes.SerializeAsString(), "", revision}},
          [this, change, outcome = std::move(outcome)] {
            show_.changes.announce(change);
            return outcome;
          }};
}

}  // namespace camrail
