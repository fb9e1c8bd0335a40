#pragma once

#include <vector>

#include "camrail/v1/output.pb.h"
#include "server/cli/tables.hpp"

namespace camrail::cli {

Table output_table(const std::vector<v1::OutputStatus>& outputs);

/// A row for each warning of each output.
Table output_warning_table(const std::vector<v1::OutputStatus>& outputs);

}  // namespace camrail::cli
