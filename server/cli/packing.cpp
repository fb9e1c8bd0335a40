#include "server/cli/packing.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <utility>

#include "camrail/document/bundle.hpp"
#include "camrail/rail/invalid_input.hpp"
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

/// A bundle has one revision under each name, and those numbers mean nothing to another daemon. So a rail
/// that shots hold goes in as NAME.rREVISION, unless it is the only one of its name. The rails are in the
/// order of `rails_named_in`.
void name_held_rails(v1::Bundle& bundle) {
  const auto named_rails = rails_named_in(bundle.sequence());
  const auto packed_name = [&](const std::string& name, std::uint64_t held) {
    const auto first = named_rails.lower_bound({name, 0});
    const bool alone = std::next(first) == named_rails.end() || std::next(first)->first != name;
    return held == 0 || alone ? name : fmt::format("{}.r{}", name, held);
  };
  auto entry = bundle.mutable_rails()->begin();
  for (const auto& [name, held] : named_rails) (entry++)->mutable_rail()->set_name(packed_name(name, held));
  for (v1::Shot& shot : *bundle.mutable_sequence()->mutable_shots()) {
    shot.set_rail(packed_name(shot.rail(), shot.revision()));
    shot.clear_revision();
  }
}

std::optional<Client> connect_if_there(const Arguments& arguments) try {
  return connect(arguments);
} catch (const ApiError& failure) {
  if (!failure.is(reason::kConnectionFailed) && !failure.is(reason::kTimedOut)) throw;
  report("no daemon answers, so the sequence takes its rails from the files beside it");
  return std::nullopt;
}

Client connect_for(const std::string& rail, std::uint64_t held, const Arguments& arguments) try {
  return connect(arguments);
} catch (const ApiError& failure) {
  throw InvalidInput("shots", fmt::format("hold revision {} of {}, which only a daemon has: {}", held,
                                          in_quotes(rail), failure.what()));
}

}  // namespace

v1::Bundle pack_stored(Client& client, const std::string& name, std::uint64_t revision) {
  v1::SourceVersion version;
  version.set_revision(revision);
  return pack_version(client, name, version);
}

v1::Bundle pack_version(Client& client, const std::string& name, const v1::SourceVersion& version) {
  v1::Bundle bundle;
  if (is_sequence(client, name)) {
    const v1::GetSequenceResponse stored = client.get_sequence(name, version.revision());
    *bundle.mutable_sequence() = stored.sequence();
    bundle.set_revision(stored.info().revision());
    for (const v1::RailRevision& rail : (version.rails().empty() ? stored.version() : version).rails())
      *bundle.add_rails() = fetch_rail(client, rail.name(), rail.revision());
    name_held_rails(bundle);
  } else {
    *bundle.add_rails() = fetch_rail(client, name, version.revision());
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
  std::optional<Client> for_held;
  std::map<std::pair<std::string, std::uint64_t>, v1::BundledRail> rails;
  // Checked here, so that a refusal names a place in the file at fault, and not in the bundle.
  const RailFinder find = [&](const std::string& name, std::uint64_t held) {
    v1::BundledRail& entry = rails[{name, held}];
    if (client || held != 0) {
      // Only a daemon has earlier revisions.
      if (!client && !for_held) for_held.emplace(connect_for(name, held, arguments));
      entry = fetch_rail(client ? *client : *for_held, name, held);
      return named(bake(entry.rail()));
    }
    *entry.mutable_rail() = read_rail_in(folder, name);
    return blaming_file(folder / (name + ".json"), [&] { return named(bake(entry.rail())); });
  };
  blaming_file(path, [&] { check_sequence(sequence, find); });
  v1::Bundle bundle;
  *bundle.mutable_sequence() = std::move(sequence);
  for (auto& entry : rails) *bundle.add_rails() = std::move(entry.second);
  name_held_rails(bundle);
  return bundle;
}

SourcePtr load_packed(const std::filesystem::path& path, const v1::Bundle& bundle) {
  return blaming_file(path, [&] { return load_bundle(Fields(encoded(bundle))); });
}

}  // namespace camrail::cli
