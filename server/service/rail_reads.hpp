#pragma once

#include "camrail/service/catalog.hpp"
#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/limits.hpp"

namespace camrail {

/// Answers a request that only reads rails; false if it is not one. Any thread. Throws at a refusal.
bool answer_rail_read(const Catalog& catalog, const Limits& limits, const v1::ClientMessage& request,
                      v1::ServerMessage& answer);

}  // namespace camrail
