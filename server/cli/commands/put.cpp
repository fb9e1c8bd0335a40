#include <utility>

#include "camrail/wire/json.hpp"
#include "camrail/wire/rail_file.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFile{"FILE", "", "A rail or a sequence file, or a file that `import` reads",
                       Option::Kind::kRequired};
constexpr Option kName{"--name", "NAME",
                       "Store it under this name; default: its \"name\", or the file's stem"};

void store(Client& client, v1::Rail rail, std::optional<std::uint64_t> expected_revision, bool json) {
  const v1::RailInfo info = client.put(std::move(rail), expected_revision);
  for (const v1::Warning& warning : info.warnings()) report("warning: " + warning.message());
  print_line(json ? write_json(info) : summary(info));
}

void store(Client& client, v1::Sequence sequence, std::optional<std::uint64_t> expected_revision, bool json) {
  const v1::SequenceInfo info = client.put_sequence(std::move(sequence), expected_revision);
  print_line(json ? write_json(info) : summary(info));
}

void put(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const auto expected_revision = arguments.integer(kExpectedRevision);
  const std::string path = *arguments.text(kFile);
  SourceFile file = read_file(path, arguments);
  if (arguments.has(kName))
    std::visit([&](auto& source) { source.set_name(rail_name(arguments, kName)); }, file);

  Client client = connect(arguments);
  try {
    std::visit([&](auto& source) { store(client, std::move(source), expected_revision, json); }, file);
  } catch (const ApiError& failure) {
    if (failure.is(reason::kInvalidField) || failure.is(reason::kRailNotFound)) throw in_file(path, failure);
    throw;
  }
}

}  // namespace

Command put_command() {
  return {"put",
          "Store a rail or a sequence in the daemon, as a new revision",
          {kFile, kName, kExpectedRevision, kTextOrJson, kServer},
          R"(Warnings, such as a corner or a cusp, go to standard error and do not stop the put.

Examples:
  camrail put canyon.json
  camrail put take2.json --name canyon --expected-revision 3)",
          put};
}

}  // namespace camrail::cli
