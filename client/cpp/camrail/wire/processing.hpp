#pragma once

#include "camrail/document/limits.hpp"
#include "camrail/v1/process.pb.h"

namespace camrail {

/// `rail` after `steps`, with its title but no name. It adds what each did to `out`. Throws as `process`
/// does.
v1::Rail process_rail(const v1::Rail& rail, const v1::ProcessSteps& steps, const Limits& limits,
                      v1::ProcessRailResponse& out);

}  // namespace camrail
