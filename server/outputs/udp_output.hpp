#pragma once

#include "server/live/output_sender.hpp"

namespace camrail {

/// The `OpenOutput` for FreeD and OpenTrackIO.
OutputSenderPtr open_udp_output(v1::Output& output);
/// The same for a node of a cluster, whose packet for a tick is the same bytes as any other's.
OutputSenderPtr open_cluster_output(v1::Output& output);

}  // namespace camrail
