#pragma once

#include <string_view>
#include <vector>

#include "server/formats/import/reading.hpp"

namespace camrail::importing {

/// Three angles in degrees, and the point of their row.
struct AngleRow {
  std::size_t point = 0;
  Vec3 angles_deg{};
};

/// Gives the points their aim keys. The angles are pan, tilt and roll if `order` is empty, and otherwise as
/// for `from_euler`. A step of over a half turn is made in full, unless it looks like a recording that wraps.
void aim_by_angles(std::vector<AngleRow> rows, std::string_view order, Reading& reading);

}  // namespace camrail::importing
