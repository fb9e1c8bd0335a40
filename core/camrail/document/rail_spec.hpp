#pragma once

#include "camrail/document/fields.hpp"
#include "camrail/rail/rail.hpp"

namespace camrail {

// From an encoded `Rail`. Both throw `InvalidInput`, naming the field.

/// Checks what the domain type cannot hold: an unknown field or enum, or a missing position.
RailSpec read_rail_spec(const Fields& rail);

/// Bakes it. Of what it declares at its checkpoints, only the result's memory stays.
Rail load_rail(const Fields& rail);

}  // namespace camrail
