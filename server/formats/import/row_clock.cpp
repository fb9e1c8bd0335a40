#include "server/formats/import/row_clock.hpp"

#include <cmath>

#include "server/formats/import/frame_grid.hpp"

namespace camrail::importing {
namespace {

/// Reads "1:02.5" or "0:01:02.5", as a spreadsheet shows a time.
std::optional<double> clock_time_s(std::string_view text) {
  double total = 0;
  for (int part = 0; part < 3 && !text.starts_with('-'); ++part) {
    const std::size_t colon = text.find(':');
    const std::optional<double> value = NumberReader::read(text.substr(0, colon));
    if (!value || (part > 0 && *value >= 60)) break;
    total = total * 60 + *value;
    if (colon == std::string_view::npos) return total;
    text.remove_prefix(colon + 1);
  }
  return std::nullopt;
}

}  // namespace

RowClock::RowClock(const Cells& cells, Reading& reading) : cells_(cells), reading_(reading) {
  for (const Field field : {kTimecode, kFrame, kTime}) {
    if (cells.columns()[field]) field_ = field;
  }
  row_a_frame_ = !field_ && (reading.rate || reading.format->row_a_frame);
  if (field_ == kTime) unit_s_ = cells.columns()[kTime]->unit.value_or(1);
}

bool RowClock::stands_still() const { return first_ && cells_.cell(*field_) == last_text_; }

double RowClock::read_cell() {
  const std::string_view text = cells_.cell(*field_);
  if (field_ == kTimecode) {
    try {
      if (!timecode_) timecode_.emplace(reading_.frame_rate(), text);
      return static_cast<double>(timecode_->frame(text));
    } catch (const std::invalid_argument& failure) {
      refuse("line {}: {} {}; check --file-fps", cells_.line(), cells_.name(kTimecode), failure.what());
    }
  }
  const std::size_t decimals = text.size() - std::min(text.find_last_of(".,"), text.size() - 1) - 1;
  finest_ = std::min(finest_, std::pow(10, -static_cast<double>(decimals)));
  if (field_ == kFrame || text.find(':') == std::string_view::npos) return cells_.raw(*field_);
  const std::optional<double> time_s = clock_time_s(text);
  if (!time_s)
    cells_.refuse_cell(kTime, "is neither seconds nor h:mm:ss; name a column of timecode \"timecode\"");
  return *time_s / unit_s_;
}

void RowClock::take_first(double now) {
  first_ = now;
  first_text_ = cells_.cell(*field_);
  first_timecode_ = cells_.cell(kTimecode);
  if (field_ != kTime || cells_.columns()[kTime]->unit) return;
  // From 1973 on, each unit has sizes of its own.
  const char* unit = nullptr;
  for (const char* finer : {"milliseconds", "microseconds", "nanoseconds"}) {
    if (now * unit_s_ < 1e11) break;
    unit_s_ /= 1000;
    unit = finer;
  }
  if (unit != nullptr) reading_.note("assumed that {} is a Unix time in {}", cells_.name(kTime), unit);
}

std::optional<double> RowClock::time_s() {
  const FrameRate rate = reading_.frame_rate();
  if (row_a_frame_) return rate.time_s(std::ssize(reading_.spec.points));
  if (!field_ || cells_.cell(*field_).empty()) return std::nullopt;
  const double now = read_cell();
  if (!first_) {
    take_first(now);
  } else if (now <= last_) {
    cells_.refuse_cell(*field_, fmt::format("is not later than on line {}", last_line_));
  }
  last_ = now;
  last_text_ = cells_.cell(*field_);
  last_line_ = cells_.line();
  return field_ == kTime ? (now - *first_) * unit_s_
                         : (now - *first_) * rate.denominator() / rate.numerator();
}

void RowClock::undo_rounding() {
  // Coarser times could be anything. The least is what a double holds of a Unix time.
  constexpr double kCoarsestS = 1.001e-3;
  constexpr double kLeastSlackS = 5e-7;
  const double digit_s = finest_ * unit_s_;
  const double slack_s = kLeastSlackS + (digit_s <= kCoarsestS ? digit_s : 0);
  std::vector<double> times_s;
  for (const PointSpec& point : reading_.spec.points) {
    if (!point.time_s) return;
    times_s.push_back(*point.time_s);
  }
  if (!reading_.rate) reading_.rate = rate_of_frames(times_s, slack_s);
  if (!reading_.rate || !are_frames(times_s, *reading_.rate, slack_s)) return;
  double moved_s = 0;
  for (PointSpec& point : reading_.spec.points) {
    const double snapped_s = std::round(*point.time_s / reading_.rate->time_s(1)) *
                             reading_.rate->denominator() / reading_.rate->numerator();
    moved_s = std::max(moved_s, std::abs(snapped_s - *std::exchange(point.time_s, snapped_s)));
  }
  if (moved_s > 1e-9)
    reading_.note("took the times for rounded frames at {:.5g} a second", 1 / reading_.rate->time_s(1));
}

void RowClock::finish() {
  const std::vector<PointSpec>& points = reading_.spec.points;
  if (first_ && !(points.front().time_s && points.back().time_s)) {
    refuse("line {}: {} is empty; the first and the last row need a time",
           points.front().time_s ? reading_.lines.back() : reading_.lines.front(), cells_.name(*field_));
  }
  if (row_a_frame_) reading_.note("there are no times, so each row is a frame");
  if (!first_ && !row_a_frame_)
    return reading_.note(
        "there are no times, so the camera moves at 1 m/s; with --file-fps, each row is a frame");
  if (field_ != kTime && !reading_.rate)
    reading_.note("assumed {} frames a second (--file-fps)", reading_.frame_rate().numerator());
  if (!first_) return;
  if (*first_ != 0 || timecode_)
    reading_.note("time 0 is the file's {} {}", cells_.name(*field_), first_text_);
  if (field_ == kTime) undo_rounding();
  if (field_ == kFrame) reading_.first_frame = first_;
  if (timecode_) reading_.rate = timecode_->rate();
  if (!first_timecode_.empty()) reading_.start_at(first_timecode_);
}

}  // namespace camrail::importing
