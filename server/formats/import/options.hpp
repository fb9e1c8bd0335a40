#pragma once

#include <optional>
#include <string>
#include <vector>

#include "camrail/time/frame_rate.hpp"
#include "server/formats/import/formats.hpp"

namespace camrail {

/// A rail is no more exact than this.
inline constexpr double kFinestSimplifyM = 1e-5;

/// What a file does not say for itself. docs/importing.md gives the defaults.
struct ImportOptions {
  /// In place of what the file's ending and header say.
  const FileFormat* format = nullptr;
  const FileSpace* space = nullptr;
  const FileCamera* camera = nullptr;
  /// The length of the file's unit; positive.
  std::optional<double> unit_m{};
  std::optional<FrameRate> frame_rate{};
  /// "XYZ" or another order of those letters, the first applied first; or empty.
  std::string rotation_order{};
  std::optional<double> sensor_height_mm{};
  /// The names of a table's columns, in place of its header.
  std::vector<std::string> columns{};
  /// A scene's node or an OBJ object, and a scene's animation: a name, a number, or empty.
  std::string object{};
  std::string animation{};
  /// Keep only enough points to stay within these; both are positive.
  std::optional<double> simplify_m{};
  double simplify_deg = 0.1;
};

}  // namespace camrail
