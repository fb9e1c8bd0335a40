#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace camrail::importing {

/// What a column may hold. The members of a vector are in order.
enum Field : std::size_t {
  kX,
  kY,
  kZ,
  kTx,
  kTy,
  kTz,
  kLeftX,
  kRightX = kLeftX + 3,
  kLookX = kRightX + 3,
  kLookY,
  kLookZ,
  /// A rotation, row by row.
  kMatrix,
  kQx = kMatrix + 9,
  kQy,
  kQz,
  kQw,
  kRx,
  kRy,
  kRz,
  kPan,
  kTilt,
  kCameraRoll,
  kRoll,
  kTime,
  kFrame,
  kTimecode,
  kHold,
  kMarker,
  kLatitude,
  kLongitude,
  kFocalLength,
  kVerticalFov,
  kHorizontalFov,
  kFocus,
  kFStop,
  kSensorWidth,
  kSensorHeight,
  kFieldCount
};

struct Column {
  std::size_t index = 0;
  /// As the file has it.
  std::string name;
  /// The column's own unit, if it names one, in metres, seconds or degrees.
  std::optional<double> unit;
  bool is_plain = false;
};

/// Which column holds what. Where two say the same, such as a quaternion and angles, it has only the better.
class Columns {
 public:
  /// Throws `InvalidInput` at a repeated column, a missing member of a vector or an unknown unit.
  Columns(std::span<const std::string> names, std::size_t line);

  const std::optional<Column>& operator[](std::size_t field) const { return columns_[field]; }

  /// How many columns there are, read or not.
  std::size_t width() const noexcept { return width_; }

  /// The names that mean nothing here, less those that camrail prints itself.
  const std::vector<std::string>& unknown() const noexcept { return unknown_; }

  /// Takes the units from a row under the header. False, with no change, if it is not such a row.
  bool take_units(std::span<const std::string> cells);

 private:
  void add(std::size_t index, const std::string& name, std::size_t line);
  void drop(std::initializer_list<Field> fields);
  void move(Field from, Field to, std::size_t count);
  void keep_the_better();
  void keep_one_aim();
  void check_whole(Field first, std::size_t count, std::size_t line) const;

  std::array<std::optional<Column>, kFieldCount> columns_;
  std::size_t width_;
  std::vector<std::string> unknown_;
};

/// Whether a row names the columns of a position.
bool is_header(std::span<const std::string> cells);

}  // namespace camrail::importing
