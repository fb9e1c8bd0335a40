#include <fmt/core.h>

#include <ostream>
#include <utility>

#include "camrail/document/bundle.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/packing.hpp"
#include "server/cli/staged_file.hpp"

namespace camrail::cli {
namespace {

constexpr Option kOutput{"-o,--output", "FILE", "The bundle to write; default: standard output"};

v1::Bundle gather(const Arguments& arguments) {
  const std::string source = *arguments.text(kSource);
  if (!names_a_file(source, arguments.has(kServer))) {
    refuse_file_options(arguments);
    if (arguments.has(kRails))
      throw UsageError("--rails is for a sequence file, and there is none of that name");
    Client client = connect(arguments);
    return pack_stored(client, rail_name(arguments, kSource), revision_of(arguments));
  }
  revision_of(arguments, /*of_file=*/true);
  SourceFile file = read_file(source, arguments);
  if (auto* bundle = std::get_if<v1::Bundle>(&file)) return std::move(*bundle);
  if (auto* sequence = std::get_if<v1::Sequence>(&file))
    return pack_sequence_file(source, std::move(*sequence), arguments, /*ask_daemon=*/false);
  v1::Bundle bundle;
  *bundle.add_rails()->mutable_rail() = std::get<v1::Rail>(std::move(file));
  return bundle;
}

void pack(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text(kOutput);
  if (std::error_code absent;
      output && std::filesystem::equivalent(*arguments.text(kSource), *output, absent)) {
    throw UsageError("the output is the file to pack; give it another name");
  }
  const v1::Bundle bundle = gather(arguments);
  const std::string text = write_json(bundle, JsonStyle::kIndented);
  // So that what is written can be loaded, within the runtime's limits too.
  const SourcePtr source = blaming_file(*arguments.text(kSource), [&] { return load_move(text); });
  if (!output) return print_line(text);
  StagedFile file(*output);
  file.stream() << text << '\n';
  file.commit();
  report(fmt::format("packed {} {}, {:.3f} s, into {}", bundle.rails_size(),
                     bundle.rails_size() == 1 ? "rail" : "rails", source->duration_s(), *output));
}

}  // namespace

Command pack_command() {
  return {
      "pack",
      "Write a sequence and its rails as one bundle, for a game to ship",
      {kSource, kOutput, kRevision, kRails, kServer},
      R"(A sequence file takes its rails from the files RAIL.json beside it. A stored one takes the revisions that
it plays now. The runtime loads a bundle, and so does every command that takes a rail file.

Examples:
  camrail pack cutscenes/intro.json -o intro.bundle.json
  camrail pack intro -o intro.bundle.json)",
      pack};
}

}  // namespace camrail::cli
