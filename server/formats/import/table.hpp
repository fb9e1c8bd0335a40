#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "server/formats/import/columns.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/text.hpp"

namespace camrail::importing {

struct Row {
  std::size_t line = 0;
  /// Trimmed, and with no empty ones at the end.
  std::vector<std::string> cells;
};

using RowVisitor = std::function<void(const Row&)>;

/// Makes a point of each row, in the space that `reading` has. `for_each_row` is called twice.
void read_table(const Columns& columns, const std::function<void(const RowVisitor&)>& for_each_row,
                NumberReader numbers, Reading& reading);

}  // namespace camrail::importing
