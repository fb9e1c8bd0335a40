#include <fmt/format.h>

#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kCircle{"--circle", "N", "Mark that take as a good one"};
constexpr Option kUncircle{"--uncircle", "N", "Take the mark away"};
constexpr Option kRemove{"--remove", "N", "Remove that take, and let its revisions be dropped"};
constexpr Option kFormat{"--format", "FORMAT", "text (the default) or jsonl"};

void print_takes(const std::vector<v1::Take>& takes, bool text) {
  Table table{
      {"TAKE", "CIRCLED", "SLATE", "START", "END", "DURATION_S", "FPS", "REVISIONS", "NUDGED", "STATE"}};
  for (const v1::Take& take : takes) {
    if (!text) print_line(write_json(take));
    std::vector<std::uint64_t> revisions;
    for (const v1::SourceVersion& version : take.versions()) {
      if (revisions.empty() || revisions.back() != version.revision())
        revisions.push_back(version.revision());
    }
    table.push_back({std::to_string(take.number()), take.circled() ? "yes" : "-", take.slate(),
                     take.start_timecode(), take.end_timecode(),
                     decimal(static_cast<double>(take.end_ns() - take.start_ns()) / 1e9),
                     rate_text(take.rate()), fmt::to_string(fmt::join(revisions, ",")),
                     take.nudged() ? "yes" : "-", enum_word(schema::TakeState::kWords, take.state())});
  }
  if (text) print_table(std::move(table));
}

void takes(const Arguments& arguments) {
  const bool text = arguments.choice(kFormat, {"text", "jsonl"}) == "text";
  if (arguments.count({kCircle, kUncircle, kRemove}) > 1)
    throw UsageError("give only one of --circle, --uncircle and --remove");
  const std::string name = rail_name(arguments, kPlayback);
  if (const auto number = arguments.integer(kRemove, 1)) return connect(arguments).remove_take(name, *number);
  const bool circled = arguments.has(kCircle);
  if (const auto number = arguments.integer(circled ? kCircle : kUncircle, 1))
    return print_takes({connect(arguments).circle_take(name, *number, circled)}, text);
  print_takes(connect(arguments).list_takes(name), text);
}

}  // namespace

Command takes_command() {
  return {"takes",
          "List, circle or remove the takes of a playback",
          {kPlayback, kCircle, kUncircle, kRemove, kFormat, kServer},
          R"(Each roll is a take once the playback has a slate.

Examples:
  camrail set canyon --slate 12A
  camrail takes canyon
  camrail takes canyon --circle 7
  camrail export --playback canyon --take 7 -o 12A-7.fbx)",
          takes};
}

}  // namespace camrail::cli
