#pragma once

#include "server/live/output_sender.hpp"

namespace camrail {

/// The `OpenOutput` for FreeD and OpenTrackIO.
OutputSenderPtr open_udp_output(v1::Output& output);

}  // namespace camrail
