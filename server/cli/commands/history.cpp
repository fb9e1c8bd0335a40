// The commands on a name's kept revisions: history, revert and label.

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <utility>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kName{"NAME", "", "A rail or a sequence, even a deleted one", Option::Kind::kRequired};
constexpr Option kFormat{"--format", "FORMAT", "text (the default) or jsonl"};
constexpr Option kTarget{"REVISION", "", "Default: the one before the latest or, after a delete, the newest"};
constexpr Option kLabel{"LABEL", "", "Any text, up to 128 bytes"};
constexpr Option kLabelled{"--revision", "N", "The revision to label; default: the newest"};
constexpr Option kRemove{"--remove", "", "Take the label off", Option::Kind::kSwitch};

v1::ListRevisionsResponse read_history(Client& client, const std::string& name) {
  v1::ClientMessage request;
  request.mutable_list_revisions()->set_name(name);
  v1::ListRevisionsResponse all;
  while (true) {
    const v1::ServerMessage answer = client.call(request);
    const v1::ListRevisionsResponse& page = answer.list_revisions();
    all.MergeFrom(page);
    if (page.next_page_token().empty()) return all;
    request.mutable_list_revisions()->set_page_token(page.next_page_token());
  }
}

void history(const Arguments& arguments) {
  const bool text = arguments.choice(kFormat, {"text", "jsonl"}) == "text";
  const std::string name = rail_name(arguments, kName);
  Client client = connect(arguments);
  const v1::ListRevisionsResponse kept = read_history(client, name);
  if (kept.deleted()) report(in_quotes(name) + " is deleted; `camrail revert` brings it back");
  if (!text) {
    for (const v1::Revision& revision : kept.revisions()) print_line(write_json(revision));
    return;
  }
  Table table{{"REVISION", "STORED_UTC", "BYTES", "PINNED", "LABEL"}};
  for (const v1::Revision& revision : kept.revisions()) {
    table.push_back({std::to_string(revision.revision()),
                     fmt::format("{:%F %T}", fmt::gmtime(std::time_t{revision.stored_unix_ms() / 1000})),
                     std::to_string(revision.size_bytes()), revision.pinned() ? "yes" : "no",
                     revision.label()});
  }
  print_table(std::move(table));
}

/// Aims `request` at what was there before the last change, and refuses if another change comes first.
void undo_last_change(Client& client, v1::RevertRequest& request) {
  const v1::ListRevisionsResponse kept = read_history(client, request.name());
  const int before = kept.deleted() ? 0 : 1;
  if (kept.revisions_size() <= before)
    throw std::runtime_error(in_quotes(request.name()) + " has no earlier revision to go back to");
  request.set_revision(kept.revisions(before).revision());
  request.set_expected_revision(kept.deleted() ? 0 : kept.revisions(0).revision());
}

void revert(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const auto expected_revision = arguments.integer(kExpectedRevision);
  v1::ClientMessage message;
  v1::RevertRequest& request = *message.mutable_revert();
  request.set_revision(arguments.integer(kTarget, 1).value_or(0));
  request.set_name(rail_name(arguments, kName));
  Client client = connect(arguments);
  if (!arguments.has(kTarget)) undo_last_change(client, request);
  if (expected_revision) request.set_expected_revision(*expected_revision);
  const v1::Change change = client.call(message).revert();
  print_line(json ? write_json(change)
                  : fmt::format("{}, a copy of revision {}", summary(change), request.revision()));
}

void label(const Arguments& arguments) {
  if (arguments.count({kLabel, kRemove}) != 1) throw UsageError("give either a LABEL or --remove");
  v1::ClientMessage message;
  v1::LabelRevisionRequest& request = *message.mutable_label_revision();
  request.set_revision(arguments.integer(kLabelled, 1).value_or(0));
  if (arguments.has(kLabel)) request.set_label(utf8_text(arguments, kLabel));
  request.set_name(rail_name(arguments, kName));
  const v1::Revision done = connect(arguments).call(message).label_revision();
  print_line(printable(fmt::format("{}: revision {} {}", request.name(), done.revision(),
                                   done.label().empty() ? "has no label" : "is labelled " + done.label())));
}

}  // namespace

Command history_command() {
  return {"history",
          "List the kept revisions of a rail or a sequence, newest first",
          {kName, kFormat, kServer},
          R"(`camrail get NAME --revision N` prints one of them.

Example:
  camrail history canyon)",
          history};
}

Command revert_command() {
  return {"revert",
          "Store a kept revision again as the newest, or bring back what was deleted",
          {kName, kTarget, kExpectedRevision, kTextOrJson, kServer},
          R"(Nothing is lost: the revision that it replaces is kept too, so a second revert undoes the first.

Examples:
  camrail revert canyon
  camrail revert canyon 3 --expected-revision 7)",
          revert};
}

Command label_command() {
  return {"label",
          "Label a revision, which keeps it for good",
          {kName, kLabel, kLabelled, kRemove, kServer},
          R"(Examples:
  camrail label canyon "approved take"
  camrail label canyon --revision 3 --remove)",
          label};
}

}  // namespace camrail::cli
