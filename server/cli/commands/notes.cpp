#include <fmt/core.h>

#include <utility>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kAdd{"--add", "TEXT", "Add this note, at --time"};
constexpr Option kTime{"--time", "SECONDS", "With --add; default 0"};
constexpr Option kRemove{"--remove", "ID", "Remove that note"};
constexpr Option kFormat{"--format", "FORMAT", "text (the default) or jsonl"};

void print_notes(const google::protobuf::RepeatedPtrField<v1::Note>& notes, bool text) {
  Table table{{"ID", "REVISION", "TIME_S", "TIMECODE", "AUTHOR", "TEXT"}};
  for (const v1::Note& note : notes) {
    if (!text) print_line(write_json(note));
    table.push_back({std::to_string(note.id()), std::to_string(note.revision()), decimal(note.time_s()),
                     note.timecode(), note.author(), note.text()});
  }
  if (text) print_table(std::move(table));
}

void notes(const Arguments& arguments) {
  const bool text = arguments.choice(kFormat, {"text", "jsonl"}) == "text";
  if (arguments.count({kAdd, kRemove}) > 1) throw UsageError("give only one of --add and --remove");
  if (!arguments.has(kAdd) && arguments.count({kTime, kRevision}) > 0)
    throw UsageError("--time and --revision need --add");
  const std::string name = rail_name(arguments, kStoredName);
  v1::ClientMessage request;
  if (arguments.has(kAdd)) {
    request.mutable_add_note()->set_name(name);
    v1::Note& note = *request.mutable_add_note()->mutable_note();
    note.set_text(utf8_text(arguments, kAdd));
    note.set_time_s(arguments.number(kTime).value_or(0));
    note.set_revision(revision_of(arguments));
  } else if (const auto id = arguments.integer(kRemove)) {
    request.mutable_remove_note()->set_name(name);
    request.mutable_remove_note()->set_id(*id);
  } else {
    request.mutable_list_notes()->set_name(name);
  }
  v1::ServerMessage answer = connect(arguments).call(std::move(request));
  v1::ListNotesResponse shown = answer.list_notes();
  if (answer.has_add_note()) *shown.add_notes() = answer.add_note();
  if (!answer.has_remove_note()) print_notes(shown.notes(), text);
}

}  // namespace

Command notes_command() {
  return {"notes",
          "List, add or remove reviewers' notes on a rail or a sequence",
          {kStoredName, kAdd, kTime, kRevision, kRemove, kFormat, kServer},
          R"(Examples:
  camrail notes canyon
  camrail notes canyon --add "Hold on the ridge" --time 4.5)",
          notes};
}

}  // namespace camrail::cli
