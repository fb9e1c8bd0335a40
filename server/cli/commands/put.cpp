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

constexpr Option kFiles{"FILE", "", "Rail, sequence and bundle files, or files that `import` reads",
                        Option::Kind::kMany};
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

void put_alone(const std::string& path, auto source, const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const auto expected_revision = arguments.integer(kExpectedRevision);
  if (arguments.has(kName)) source.set_name(rail_name(arguments, kName));
  Client client = connect(arguments);
  try {
    store(client, std::move(source), expected_revision, json);
  } catch (const ApiError& failure) {
    if (failure.is(reason::kInvalidField) || failure.is(reason::kRailNotFound)) throw in_file(path, failure);
    throw;
  }
}

void put_together(FileSet files, const Arguments& arguments) {
  if (arguments.count({kName, kExpectedRevision}) > 0)
    throw UsageError(
        "--name and --expected-revision are for one rail or sequence, and these files hold more");
  const bool json = wants_json(arguments);
  Client client = connect(arguments);
  v1::PutAllResponse stored;
  try {
    stored = client.put_all(std::move(files.request()));
  } catch (const ApiError& failure) {
    throw files.blame(failure);
  }
  for (const v1::RailInfo& rail : stored.rails()) {
    for (const v1::Warning& warning : rail.warnings())
      report("warning: " + rail.name() + ": " + warning.message());
    print_line(json ? write_json(rail) : summary(rail));
  }
  for (const v1::SequenceInfo& sequence : stored.sequences())
    print_line(json ? write_json(sequence) : summary(sequence));
}

void put(const Arguments& arguments) {
  const std::span<const std::string> paths = arguments.all(kFiles);
  if (paths.empty()) throw UsageError("FILE is required");
  FileSet files = read_files(paths, arguments);
  v1::PutAllRequest& all = files.request();
  if (all.rails_size() + all.sequences_size() > 1) return put_together(std::move(files), arguments);
  if (all.rails().empty()) return put_alone(paths[0], std::move(*all.mutable_sequences(0)), arguments);
  put_alone(paths[0], std::move(*all.mutable_rails(0)), arguments);
}

}  // namespace

Command put_command() {
  return {"put",
          "Store rails and sequences in the daemon, each as a new revision",
          {kFiles, kName, kExpectedRevision, kRails, kTextOrJson, kServer},
          R"(Several files may come in any order, and are stored all or none.
Warnings, such as a corner or a cusp, go to standard error and do not stop the put.

Examples:
  camrail put canyon.json
  camrail put cutscenes/*.json
  camrail put take2.json --name canyon --expected-revision 3)",
          put};
}

}  // namespace camrail::cli
