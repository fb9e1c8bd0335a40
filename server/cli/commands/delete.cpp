#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kName{"NAME", "", "A stored rail or sequence, or a created playback",
                       Option::Kind::kRequired};

void remove(const Arguments& arguments) {
  const auto expected_revision = arguments.integer(kExpectedRevision);
  const std::string name = rail_name(arguments, kName);
  Client client = connect(arguments);
  const NameKind kind = kind_of(client, name);
  if (kind == NameKind::kRailName) return client.remove(name, expected_revision);
  if (kind == NameKind::kSequenceName) return client.remove_sequence(name, expected_revision);
  if (expected_revision)
    throw std::runtime_error(in_quotes(name) + " is a playback, which has no revision to expect");
  if (arguments.has(kTakeover)) client.take_control(name, /*takeover=*/true);
  client.remove_playback(name);
}

}  // namespace

Command delete_command() {
  return {"delete",
          "Delete a rail, a sequence or a created playback",
          {kName, kExpectedRevision, kTakeover, kServer},
          R"(A rail or a sequence takes its playbacks with it. A rail that a sequence uses cannot be deleted.

Example:
  camrail delete canyon --expected-revision 3)",
          remove};
}

}  // namespace camrail::cli
