#pragma once

#include "camrail/v1/edit_calls.pb.h"
#include "server/documents/entry_ids.hpp"

namespace camrail {

// These apply a request's edits or amendments, and keep `ids` in step with the points or shots.
// They throw `InvalidInput`, or `ApiError` at a conflict.

void apply_edits(const v1::EditRailRequest& request, v1::Rail& rail, EntryIds& ids);
void apply_edits(const v1::EditRailRequest& request, v1::Sequence& sequence, EntryIds& ids);

}  // namespace camrail
