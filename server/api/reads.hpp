#pragma once

#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/limits.hpp"
#include "server/documents/revision_loader.hpp"

namespace camrail {

// The requests that only read rails and sequences. Any thread. Each returns false for a request that is not
// its own, and throws at a refusal.

/// Samples the latest revision at a few playheads, which takes microseconds.
bool answer_quick_read(const Catalog& catalog, const Limits& limits, const v1::ClientMessage& request,
                       v1::ServerMessage& answer);

bool answer_read(const RevisionLoader& revisions, const Limits& limits, const v1::ClientMessage& request,
                 v1::ServerMessage& answer);

}  // namespace camrail
