#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFormat{"--format", "FORMAT", "text (the default) or jsonl"};

void list(const Arguments& arguments) {
  const bool text = arguments.choice(kFormat, {"text", "jsonl"}) == "text";
  Client client = connect(arguments);
  const std::vector<v1::RailInfo> rails = client.list();
  const std::vector<v1::SequenceInfo> sequences = client.list_sequences();
  if (text) return print_sources(rails, sequences);
  for (const v1::RailInfo& rail : rails) print_line(write_json(rail));
  for (const v1::SequenceInfo& sequence : sequences) print_line(write_json(sequence));
}

}  // namespace

Command list_command() {
  return {"list",
          "List the stored rails and sequences",
          {kFormat, kServer},
          R"(Examples:
  camrail list
  camrail list --server grpc://127.0.0.1:7451 --format jsonl)",
          list};
}

}  // namespace camrail::cli
