#include "server/cli/packing.hpp"

#include <optional>
#include <utility>

#include "camrail/document/bundle.hpp"
#include "camrail/wire/binary.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

v1::BundledRail fetch_rail(Client& client, const std::string& name, std::uint64_t revision) {
  v1::GetRailResponse stored = client.get(name, revision);
  v1::BundledRail entry;
  entry.set_revision(stored.info().revision());
  *entry.mutable_rail() = std::move(*stored.mutable_rail());
  return entry;
}

std::optional<Client> connect_if_there(const Arguments& arguments) try {
  return connect(arguments);
} catch (const ApiError& failure) {
  if (!failure.is(reason::kConnectionFailed) && !failure.is(reason::kTimedOut)) throw;
  report("no daemon answers, so the sequence takes its rails from the files beside it");
  return std::nullopt;
}

}  // namespace

v1::Bundle pack_stored(Client& client, const std::string& name, std::uint64_t revision) {
  v1::Bundle bundle;
  if (is_sequence(client, name)) {
    const v1::GetSequenceResponse stored = client.get_sequence(name, revision);
    *bundle.mutable_sequence() = stored.sequence();
    bundle.set_revision(stored.info().revision());
    for (const v1::RailRevision& rail : stored.version().rails())
      *bundle.add_rails() = fetch_rail(client, rail.name(), rail.revision());
  } else {
    *bundle.add_rails() = fetch_rail(client, name, revision);
  }
  // JSON has no place for a newer daemon's fields.
  refuse_unknown_fields(bundle);
  return bundle;
}

v1::Bundle pack_sequence_file(const std::filesystem::path& path, v1::Sequence sequence,
                              const Arguments& arguments, bool ask_daemon) {
  std::optional<Client> client =
      ask_daemon && !arguments.has(kRails) ? connect_if_there(arguments) : std::nullopt;
  const std::filesystem::path folder = arguments.text(kRails).value_or(path.parent_path());
  v1::Bundle bundle;
  // Checked here, so that a refusal names a place in the file at fault, and not in the bundle.
  const RailFinder find = [&](const std::string& name) {
    v1::BundledRail& entry = *bundle.add_rails();
    if (client) {
      entry = fetch_rail(*client, name, 0);
      return named(bake(entry.rail()));
    }
    *entry.mutable_rail() = read_rail_in(folder, name);
    return blaming_file(folder / (name + ".json"), [&] { return named(bake(entry.rail())); });
  };
  blaming_file(path, [&] { check_sequence(sequence, find); });
  *bundle.mutable_sequence() = std::move(sequence);
  return bundle;
}

SourcePtr load_packed(const std::filesystem::path& path, const v1::Bundle& bundle) {
  return blaming_file(path, [&] { return load_bundle(Fields(encoded(bundle))); });
}

}  // namespace camrail::cli
