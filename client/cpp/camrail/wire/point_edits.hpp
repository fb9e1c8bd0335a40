#pragma once

#include "camrail/v1/edit_calls.pb.h"

namespace camrail {

/// Applies the request's edits to the points of `rail`. Throws `InvalidInput`, naming the edit.
void apply_edits(const v1::EditRailRequest& request, v1::Rail& rail);

}  // namespace camrail
