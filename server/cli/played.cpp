#include "server/cli/played.hpp"

#include <fmt/format.h>
#include <google/protobuf/util/message_differencer.h>

#include <utility>

#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/packing.hpp"

namespace camrail::cli {
namespace {

void warn_of_playback(const OpenSource& source, Client& client) {
  const auto [name, revision] =
      std::visit([](const auto& info) { return std::pair(info.name(), info.revision()); }, source.info);
  const v1::PlaybackState state = client.get_playback(name);
  const v1::PlaybackSettings& settings = state.settings();
  std::vector<std::string> ways;
  if (settings.has_pinned_revision() && settings.pinned_revision() != revision) {
    ways.push_back(fmt::format("is pinned to revision {}", settings.pinned_revision()));
  } else if (!state.versions().empty() && !source.version.rails().empty() &&
             !google::protobuf::util::MessageDifferencer::Equals(state.versions(0), source.version)) {
    ways.emplace_back("is pinned to earlier revisions of its rails");
  }
  if (settings.in_s() > 0 || settings.has_out_s()) ways.emplace_back("has a range");
  if (settings.has_rate() && settings.rate() != 1)
    ways.push_back(fmt::format("has the rate {}", settings.rate()));
  if (ways.empty()) return;
  report(fmt::format(
      "warning: this is all of revision {0}, but the playback {1} {2}; --playback {1} gives what it plays",
      revision, printable(name), fmt::join(ways, " and ")));
}

}  // namespace

PlayedSource open_played(const Arguments& arguments) {
  if (!arguments.has(kAsPlayed)) {
    if (!arguments.has(kSource)) throw UsageError("RAIL is required, or else --playback");
    OpenSource open = open_source(arguments);
    auto* client = dynamic_cast<Client*>(open.reader.get());
    if (client != nullptr && !arguments.has(kRevision)) warn_of_playback(open, *client);
    return {std::move(open)};
  }
  if (arguments.has(kRevision)) throw UsageError("give only one of --playback and --revision");
  refuse_file_options(arguments);
  Client client = connect(arguments);
  const v1::PlaybackState state = client.get_playback(rail_name(arguments, kAsPlayed));
  if (arguments.text(kSource).value_or(state.source()) != state.source())
    throw UsageError(fmt::format("the playback plays {}; leave RAIL out", in_quotes(state.source())));
  const v1::Bundle bundle = pack_version(client, state.source(),
                                         state.versions().empty() ? v1::SourceVersion() : state.versions(0));
  return {open_bundle(state.source(), bundle), state.settings()};
}

}  // namespace camrail::cli
