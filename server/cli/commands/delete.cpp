#include "camrail/cli/commands.hpp"
#include "camrail/cli/options.hpp"

namespace camrail::cli {
namespace {

void remove(const Arguments& arguments) {
  const auto expected_revision = arguments.integer(kExpectedRevision);
  const std::string name = rail_name(arguments, kStoredName);
  connect(arguments).remove(name, expected_revision);
}

}  // namespace

Command delete_command() {
  return {"delete",
          "Delete a stored rail",
          {kStoredName, kExpectedRevision, kServer},
          R"(Example:
  camrail delete canyon --expected-revision 3)",
          remove};
}

}  // namespace camrail::cli
