#include "camrail/wire/binary.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

void print_file(const google::protobuf::Message& source) {
  // JSON has no place for a newer daemon's fields, and putting the file back would lose them.
  refuse_unknown_fields(source);
  print_line(write_json(source, JsonStyle::kIndented));
}

void get(const Arguments& arguments) {
  const std::uint64_t revision = arguments.integer(kRevision).value_or(0);
  const std::string name = rail_name(arguments, kStoredName);
  Client client = connect(arguments);
  if (is_sequence(client, name)) return print_file(client.get_sequence(name, revision).sequence());
  print_file(client.get(name, revision).rail());
}

}  // namespace

Command get_command() {
  return {"get",
          "Print a stored rail or sequence as a file that put takes",
          {kStoredName, kRevision, kServer},
          R"(Example:
  camrail get canyon > canyon.json)",
          get};
}

}  // namespace camrail::cli
