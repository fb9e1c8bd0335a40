#include "camrail/cli/commands.hpp"
#include "camrail/cli/options.hpp"
#include "camrail/cli/output.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/unknown_fields.hpp"

namespace camrail::cli {
namespace {

constexpr Option kRevision{"--revision", "N",
                           "Refuse unless the daemon has this revision; default: the latest"};

void get(const Arguments& arguments) {
  const std::uint64_t revision = arguments.integer(kRevision).value_or(0);
  const std::string name = rail_name(arguments, kStoredName);
  const v1::GetRailResponse stored = connect(arguments).get(name, revision);
  // JSON has no place for a newer daemon's fields, and putting the file back would lose them.
  refuse_unknown_fields(stored.rail());
  print_line(write_json(stored.rail(), JsonStyle::kIndented));
}

}  // namespace

Command get_command() {
  return {"get",
          "Print a stored rail as a rail file",
          {kStoredName, kRevision, kServer},
          R"(Example:
  camrail get canyon > canyon.json)",
          get};
}

}  // namespace camrail::cli
