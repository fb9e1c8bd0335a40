#include <fmt/format.h>

#include <utility>

#include "camrail/cli/commands.hpp"
#include "camrail/cli/options.hpp"
#include "camrail/cli/output.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/rail_file.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFile{"FILE", "", "A rail file", Option::Kind::kRequired};
constexpr Option kName{"--name", "NAME",
                       "Store it under this name; default: its \"name\", or the file's stem"};
constexpr Option kFormat{"--format", "FORMAT", "text (the default) or json"};

void put(const Arguments& arguments) {
  const bool json = arguments.choice(kFormat, {"text", "json"}) == "json";
  const auto expected_revision = arguments.integer(kExpectedRevision);
  const std::string file = *arguments.text(kFile);
  v1::Rail rail = read_rail_file(file);
  if (arguments.has(kName)) rail.set_name(rail_name(arguments, kName));

  v1::RailInfo info;
  try {
    info = connect(arguments).put(std::move(rail), expected_revision);
  } catch (const ApiError& failure) {
    if (failure.is(reason::kInvalidField)) throw in_file(file, failure);
    throw;
  }
  for (const v1::Warning& warning : info.warnings()) report("warning: " + warning.message());
  print_line(json ? write_json(info)
                  : printable(fmt::format("{}: revision {}, {:.3f} m, {:.3f} s", info.name(), info.revision(),
                                          info.length_m(), info.duration_s())));
}

}  // namespace

Command put_command() {
  return {"put",
          "Store a rail file in the daemon, as a new revision",
          {kFile, kName, kExpectedRevision, kFormat, kServer},
          R"(Warnings, such as a corner or a cusp, go to standard error and do not stop the put.

Examples:
  camrail put canyon.json
  camrail put take2.json --name canyon --expected-revision 3)",
          put};
}

}  // namespace camrail::cli
