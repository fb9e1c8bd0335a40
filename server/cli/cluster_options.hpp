#pragma once

#include <optional>

#include "server/cli/command.hpp"
#include "server/cluster/options.hpp"

namespace camrail::cli {

/// `command` with the options that make a daemon a node.
Command with_cluster_options(Command command);

/// Empty without --cluster. Throws `UsageError`.
std::optional<ClusterOptions> read_cluster(const Arguments& arguments);

}  // namespace camrail::cli
