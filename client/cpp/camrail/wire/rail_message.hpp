#pragma once

#include "camrail/rail/spec.hpp"
#include "camrail/v1/rail.pb.h"

namespace camrail {

/// The reverse of `to_spec`. It has the space, and whatever else differs from the default.
v1::Rail to_message(const RailSpec& spec);

}  // namespace camrail
