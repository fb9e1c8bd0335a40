#include <fmt/core.h>

#include <filesystem>
#include <ostream>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/staged_file.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFile{"FILE", "", "A camera file: FBX, USDA, glTF, .chan, CSV, OBJ or poses",
                       Option::Kind::kRequired};
constexpr Option kOutput{"-o,--output", "FILE", "The rail file to write; default: standard output"};
constexpr Option kName{"--name", "NAME", "The rail's name; default: the file's stem"};

void import_file(const Arguments& arguments) {
  const std::string path = *arguments.text(kFile);
  const std::optional<std::string> output = arguments.text(kOutput);
  if (std::error_code absent; output && std::filesystem::equivalent(path, *output, absent)) {
    throw UsageError("the output is the file to import; give it another name");
  }
  v1::Rail rail = read_rail(path, arguments);
  if (arguments.has(kName)) rail.set_name(rail_name(arguments, kName));
  const std::string text = write_json(rail, JsonStyle::kIndented);
  // So that what is printed can be put.
  const v1::RailInfo info = blaming_file(path, [&] { return bake(std::move(rail)).info; });
  for (const v1::Warning& warning : info.warnings()) report("warning: " + warning.message());
  if (!output) return print_line(text);
  StagedFile file(*output);
  file.stream() << text << '\n';
  file.commit();
  report(fmt::format("wrote {} points, {:.3f} m, {:.3f} s to {}", info.point_count(), info.length_m(),
                     info.duration_s(), *output));
}

}  // namespace

Command import_command() {
  return {
      "import",
      "Turn FBX, USDA, glTF, .chan, CSV, OBJ or a pose file into a rail file",
      {kFile, kOutput, kName},
      R"(What it assumed goes to standard error. Every command that takes a rail file takes these files too.

Examples:
  camrail import waypoints.csv -o waypoints.json
  camrail import take.chan --file-fps 25 --file-rotation-order xyz --simplify 0.005
  camrail import set.fbx --object Crane --animation Opening
  camrail import 00.txt --file-format kitti --file-fps 10)",
      import_file};
}

}  // namespace camrail::cli
