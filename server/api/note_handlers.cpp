// The requests about reviewers' notes.
#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/playback/checks.hpp"
#include "server/api/handlers.hpp"

namespace camrail::handlers {

void add_note(Service& service, Exchange& exchange) {
  constexpr std::size_t kLongestText = 1000;
  constexpr std::size_t kLongestWord = 128;
  v1::AddNoteRequest& request = *exchange.request.mutable_add_note();
  check_name(request.name(), "name");
  v1::Note& note = *request.mutable_note();
  note.DiscardUnknownFields();
  if (note.text().empty()) throw InvalidInput("note.text", "is empty");
  check_length(note.text(), kLongestText, "note.text");
  check_length(note.author(), kLongestWord, "note.author");
  check_length(note.timecode(), kLongestWord, "note.timecode");
  check_range(note.time_s(), 0, kMaxTimeS, "note.time_s");
  if (note.author().empty()) note.set_author(exchange.actor().name());
  service.submit(
      exchange, AddNote{request.name(), std::move(note)},
      [](Outcome& made, v1::ServerMessage& out) { *out.mutable_add_note() = std::get<v1::Note>(made); });
}

void list_notes(Service& service, Exchange& exchange) {
  const std::string& name = exchange.request.list_notes().name();
  check_name(name, "name");
  v1::ListNotesResponse& listed = *exchange.answer.mutable_list_notes() =
      read_notes(service.show().store, name);
  if (listed.notes().empty()) service.show().history.require(name, 0);
}

void remove_note(Service& service, Exchange& exchange) {
  const v1::RemoveNoteRequest& request = exchange.request.remove_note();
  check_name(request.name(), "name");
  service.submit(exchange, RemoveNote{request.name(), request.id()},
                 [](Outcome&, v1::ServerMessage& out) { out.mutable_remove_note(); });
}

}  // namespace camrail::handlers
