#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kName{"NAME", "", "The new playback's name", Option::Kind::kRequired};
constexpr Option kPlays{"--source", "NAME", "The stored rail or sequence that it plays",
                        Option::Kind::kRequired};

void create(const Arguments& arguments) {
  const std::string name = rail_name(arguments, kName);
  const std::string source = rail_name(arguments, kPlays);
  connect(arguments).create_playback(name, source);
}

}  // namespace

Command create_command() {
  return {"create",
          "Create another playback of a rail or a sequence",
          {kName, kPlays, kServer},
          R"(Every rail and sequence already has one playback, under its own name.

Example:
  camrail create rehearsal --source canyon)",
          create};
}

}  // namespace camrail::cli
