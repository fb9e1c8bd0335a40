#pragma once

#include "camrail/v1/cluster.pb.h"

namespace camrail::cli {

/// After a blank line: who leads, a table of the nodes, and one of their faults. Nothing for a lone daemon.
void print_cluster(const v1::Cluster& cluster);

}  // namespace camrail::cli
