#include "server/formats/import/table.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/trigonometric.hpp>

#include "camrail/time/timecode.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"
#include "server/formats/import/angle_rows.hpp"

namespace camrail::importing {
namespace {

constexpr double kMillimetreM = 1e-3;
/// Enough for a quaternion written to two decimals. Anything further from unit length is something else.
constexpr double kQuaternionSlack = 0.02;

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

class PointMaker {
 public:
  PointMaker(const Columns& columns, const NumberReader& numbers, Reading& reading)
      : columns_(columns), numbers_(numbers), reading_(reading), rate_(reading.frame_rate()) {
    const Space space = reading.spec.space;
    order_ = reading.options.rotation_order;
    if (order_.empty() && space != Space::kUnreal) order_ = space == Space::kBlender ? "XYZ" : "ZXY";
    for (const Field field : {kTime, kFrame, kTimecode}) clock_ = columns[field] ? field : clock_;
  }

  void add(const Row& row) {
    row_ = &row;
    if (row.cells.size() > columns_.width()) {
      refuse("line {}: there are {} values for {} columns", row.line, row.cells.size(), columns_.width());
    }
    PointSpec point;
    point.position = {length(kX), length(kY), columns_[kZ] ? length(kZ) : 0};
    point.time_s = time_s();
    point.hold_s = optional(kHold);
    point.roll_deg = optional(kRoll);
    point.orientation = orientation();
    if (const auto angles = angles_deg()) angle_rows_.push_back({reading_.spec.points.size(), *angles});
    if (any({kLookX, kLookY, kLookZ})) point.look_at = {length(kLookX), length(kLookY), length(kLookZ)};
    point.marker = marker();
    read_lens(point);
    reading_.spec.points.push_back(std::move(point));
    reading_.lines.push_back(row.line);
  }

  void finish() {
    const std::vector<PointSpec>& points = reading_.spec.points;
    if (first_time_ && !(points.front().time_s && points.back().time_s)) {
      refuse("line {}: {} is empty; the first and the last row need a time",
             points.front().time_s ? reading_.lines.back() : reading_.lines.front(), name(clock_));
    }
    note_time();
    aim_by_angles(std::move(angle_rows_), columns_[kRx] ? order_ : "", reading_);
    if (!columns_[kZ]) reading_.note("there is no z column, so z is 0");
    if (columns_[kRx] && reading_.options.rotation_order.empty()) {
      reading_.note("assumed {} (--file-rotation-order)",
                    order_.empty() ? "that rx, ry and rz are Unreal's roll, pitch and yaw"
                                   : "the rotation order " + order_ + ", first letter first");
    }
    const auto bare = [&](Field field) { return columns_[field] && !columns_[field]->unit; };
    if (std::ranges::any_of(std::array{kRx, kPan, kTilt, kRoll}, bare))
      reading_.note("assumed that angles are in degrees");
    if (columns_[kPan] || columns_[kTilt]) {
      reading_.note("assumed that pan is positive to the right, tilt upward and roll clockwise");
    }
    if (columns_[kVerticalFov] && !columns_[kSensorHeight] && !reading_.options.sensor_height_mm) {
      reading_.note("assumed a sensor {} mm high (--sensor-height-mm)", reading_.spec.lens.sensor_height_mm);
    }
    if (!columns_.unknown().empty()) reading_.note("left out the columns {}", list_names(columns_.unknown()));
  }

 private:
  void note_time() {
    if (!first_time_) return reading_.note("there are no times, so the camera moves at 1 m/s");
    if (clock_ != kTime && !reading_.options.frame_rate) {
      reading_.note("assumed {} frames a second (--file-fps)", rate_.numerator());
    }
    if (*first_time_ != 0 || timecode_)
      reading_.note("time 0 is the file's {} {}", name(clock_), first_label_);
  }

  std::string name(std::size_t field) const { return in_quotes(columns_[field]->name); }

  std::string_view cell(std::size_t field) const {
    const std::optional<Column>& column = columns_[field];
    return column && column->index < row_->cells.size() ? row_->cells[column->index] : std::string_view();
  }

  bool any(std::initializer_list<Field> fields) const {
    return std::ranges::any_of(fields, [&](Field field) { return !cell(field).empty(); });
  }

  [[noreturn]] void refuse_cell(std::size_t field, std::string_view rule) const {
    refuse("line {}: {} is {}, which {}", row_->line, name(field), in_quotes(cell(field)), rule);
  }

  /// As written, whatever its unit.
  double raw(std::size_t field) const {
    const std::string_view text = cell(field);
    if (text.empty()) refuse("line {}: {} is empty", row_->line, name(field));
    if (numbers_.ambiguous(text)) {
      refuse_cell(field,
                  "may have a decimal or a thousands mark; use one decimal mark and no thousands mark");
    }
    const std::optional<double> value = NumberReader::read(text);
    if (!value) refuse_cell(field, "is not a finite number");
    return *value;
  }

  /// In units of the size `wanted`, which is also what a column that names none is in.
  double number(std::size_t field, double wanted = 1) const {
    return raw(field) * (columns_[field]->unit.value_or(wanted) / wanted);
  }

  std::optional<double> optional(Field field, double wanted = 1) const {
    return cell(field).empty() ? std::nullopt : std::optional(number(field, wanted));
  }

  /// In the space's unit.
  double length(Field field) const {
    const std::optional<double>& unit_m = columns_[field]->unit;
    return raw(field) * (unit_m ? *unit_m * units_per_metre(reading_.spec.space) : reading_.length_scale());
  }

  /// In the clock column's own unit.
  double clock_reading() {
    const std::string_view text = cell(clock_);
    if (clock_ == kTimecode) return timecode_frame(text);
    if (clock_ == kFrame || text.find(':') == std::string_view::npos) return raw(clock_);
    const std::optional<double> time_s = clock_time_s(text);
    if (!time_s)
      refuse_cell(clock_, "is neither seconds nor h:mm:ss; name a column of timecode \"timecode\"");
    return *time_s / columns_[kTime]->unit.value_or(1);
  }

  double timecode_frame(std::string_view text) {
    try {
      if (!timecode_) timecode_.emplace(rate_, text);
      return static_cast<double>(timecode_->frame(text));
    } catch (const std::invalid_argument& failure) {
      refuse("line {}: {} {}; check --file-fps", row_->line, name(clock_), failure.what());
    }
  }

  std::optional<double> time_s() {
    if (cell(clock_).empty()) return std::nullopt;
    const double now = clock_reading();
    if (!first_time_) {
      first_time_ = now;
      first_label_ = cell(clock_);
    } else if (now <= last_time_) {
      refuse_cell(clock_, fmt::format("is not later than on line {}", last_line_));
    }
    last_time_ = now;
    last_line_ = row_->line;
    const double since = now - *first_time_;
    if (clock_ == kTime) return since * columns_[kTime]->unit.value_or(1);
    return since * rate_.denominator() / rate_.numerator();
  }

  std::optional<Quat> orientation() const {
    if (!any({kQx, kQy, kQz, kQw})) return std::nullopt;
    const Quat q{raw(kQw), raw(kQx), raw(kQy), raw(kQz)};
    if (std::abs(glm::length(q) - 1) <= kQuaternionSlack) return q;
    refuse("line {}: the quaternion's length is {:g}, not 1", row_->line, glm::length(q));
  }

  /// As `aim_by_angles` takes them.
  std::optional<Vec3> angles_deg() const {
    if (any({kRx, kRy, kRz})) {
      const Vec3 angles{number(kRx), number(kRy), number(kRz)};
      return order_.empty() ? Vec3{angles.z, angles.y, angles.x} : angles;
    }
    if (!any({kPan, kTilt, kCameraRoll})) return std::nullopt;
    const auto angle = [&](Field field) { return columns_[field] ? number(field) : 0; };
    return Vec3{angle(kPan), angle(kTilt), angle(kCameraRoll)};
  }

  std::string marker() const {
    std::string_view text = cell(kMarker);
    if (!text.empty() && json_string(text).find("\ufffd") != std::string::npos) {
      refuse("line {}: {} is not UTF-8; save the file as UTF-8", row_->line, name(kMarker));
    }
    // The apostrophe that keeps a spreadsheet from taking text for a formula.
    if (text.starts_with('\'') && text.find_first_of("=+-@") == 1) text.remove_prefix(1);
    return std::string(text);
  }

  void read_lens(PointSpec& point) {
    Lens& lens = reading_.spec.lens;
    read_sensor(kSensorWidth, lens.sensor_width_mm);
    read_sensor(kSensorHeight, lens.sensor_height_mm);
    point.focal_length_mm = optional(kFocalLength, kMillimetreM);
    point.f_stop = optional(kFStop);
    if (any({kFocus})) {
      point.focus_distance_m =
          columns_[kFocus]->unit ? number(kFocus) : length(kFocus) / units_per_metre(reading_.spec.space);
    }
    for (const Field field : {kVerticalFov, kHorizontalFov}) {
      const std::optional<double> field_deg = optional(field);
      if (!field_deg) continue;
      if (*field_deg <= 0 || *field_deg >= 180) refuse_cell(field, "is not between 0 and 180 degrees");
      point.focal_length_mm = Reading::focal_length_mm(
          glm::radians(*field_deg), field == kVerticalFov ? lens.sensor_height_mm : lens.sensor_width_mm);
    }
  }

  void read_sensor(Field field, double& size_mm) const {
    const double given_mm = optional(field, kMillimetreM).value_or(size_mm);
    if (given_mm != size_mm && !reading_.lines.empty()) refuse_cell(field, "differs from the first row's");
    size_mm = given_mm;
  }

  const Columns& columns_;
  const NumberReader& numbers_;
  Reading& reading_;
  FrameRate rate_;
  /// Empty for Unreal's rotator.
  std::string order_;
  std::vector<AngleRow> angle_rows_;
  Field clock_ = kTime;
  std::optional<Timecode> timecode_;
  const Row* row_ = nullptr;
  std::optional<double> first_time_;
  std::string first_label_;
  double last_time_ = 0;
  std::size_t last_line_ = 0;
};

}  // namespace

void read_table(const Columns& columns, const std::function<void(const RowVisitor&)>& for_each_row,
                NumberReader numbers, Reading& reading) {
  std::size_t rows = 0;
  for_each_row([&](const Row& row) {
    reading.check_count(++rows);
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      const std::optional<Column>& column = columns[field];
      if (column && field != kMarker && column->index < row.cells.size())
        numbers.observe(row.cells[column->index]);
    }
  });
  reading.spec.points.reserve(rows);
  PointMaker maker(columns, numbers, reading);
  for_each_row([&](const Row& row) { maker.add(row); });
  maker.finish();
}

}  // namespace camrail::importing
