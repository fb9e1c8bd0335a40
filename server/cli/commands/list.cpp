#include <fmt/format.h>

#include <algorithm>

#include "camrail/cli/commands.hpp"
#include "camrail/cli/options.hpp"
#include "camrail/cli/output.hpp"
#include "camrail/wire/json.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFormat{"--format", "FORMAT", "text (the default) or jsonl"};

void print_table(const std::vector<v1::RailInfo>& rails) {
  std::size_t width = std::string_view("NAME").size();
  for (const v1::RailInfo& rail : rails) width = std::max(width, rail.name().size());
  print_line(fmt::format("{:{}}  REVISION  POINTS    LENGTH_M  DURATION_S  TITLE", "NAME", width));
  for (const v1::RailInfo& rail : rails) {
    print_line(printable(fmt::format("{:{}}  {:8}  {:6}  {:10.3f}  {:10.3f}{}{}", rail.name(), width,
                                     rail.revision(), rail.point_count(), rail.length_m(), rail.duration_s(),
                                     rail.title().empty() ? "" : "  ", rail.title())));
  }
}

void list(const Arguments& arguments) {
  const bool text = arguments.choice(kFormat, {"text", "jsonl"}) == "text";
  const std::vector<v1::RailInfo> rails = connect(arguments).list();
  if (text) return print_table(rails);
  for (const v1::RailInfo& rail : rails) print_line(write_json(rail));
}

}  // namespace

Command list_command() {
  return {"list",
          "List the stored rails",
          {kFormat, kServer},
          R"(Examples:
  camrail list
  camrail list --server grpc://127.0.0.1:7451 --format jsonl)",
          list};
}

}  // namespace camrail::cli
