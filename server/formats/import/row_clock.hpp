#pragma once

#include <optional>
#include <string>

#include "camrail/time/timecode.hpp"
#include "server/formats/import/cells.hpp"

namespace camrail::importing {

/// Times a table's rows: by seconds, frame numbers or timecode, or else one row a frame.
class RowClock {
 public:
  RowClock(const Cells& cells, Reading& reading);

  /// Whether the row in hand has a time, and it is that of the row before.
  bool stands_still() const;

  /// Of the row in hand, from the first. Refuses a time that is not later.
  std::optional<double> time_s();

  /// Once the points are made: undoes the rounding of frames' times, and keeps the rate and the start.
  void finish();

 private:
  double read_cell();
  void take_first(double now);
  void undo_rounding();

  const Cells& cells_;
  Reading& reading_;
  std::optional<Field> field_;
  bool row_a_frame_;
  double unit_s_ = 1;
  /// The least that the times' last digits are worth, in their own unit.
  double finest_ = 1;
  std::optional<Timecode> timecode_;
  std::optional<double> first_;
  std::string first_text_;
  std::string first_timecode_;
  double last_ = 0;
  std::string last_text_;
  std::size_t last_line_ = 0;
};

}  // namespace camrail::importing
