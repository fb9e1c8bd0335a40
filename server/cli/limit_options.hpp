#pragma once

#include "camrail/document/limits.hpp"
#include "server/cli/command.hpp"

namespace camrail::cli {

/// Adds an option for each of the daemon's limits.
Command with_limit_options(Command command);

/// Throws `UsageError` at a value that the daemon could not honour.
Limits read_limits(const Arguments& arguments);

}  // namespace camrail::cli
