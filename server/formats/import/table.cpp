#include "server/formats/import/table.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"
#include "server/formats/import/angle_rows.hpp"
#include "server/formats/import/rotation.hpp"
#include "server/formats/import/row_clock.hpp"

namespace camrail::importing {
namespace {

constexpr double kMillimetreM = 1e-3;
/// Enough for a quaternion written to two decimals. Anything further from unit length is something else.
constexpr double kQuaternionSlack = 0.02;

class PointMaker : Cells {
 public:
  PointMaker(const Cells& cells, Reading& reading) : Cells(cells), reading_(reading), clock_(*this, reading) {
    const Space space = reading.spec.space;
    order_ = reading.options.rotation_order;
    if (order_.empty() && space != Space::kUnreal) order_ = space == Space::kBlender ? "XYZ" : "ZXY";
  }

  void add(const Row& row) {
    move_to(row);
    if (clock_.stands_still() && row.cells == last_cells_) return repeats_.push_back(row.line);
    last_cells_ = row.cells;
    if (row.cells.size() > columns().width()) {
      refuse("line {}: there are {} values for {} columns", row.line, row.cells.size(), columns().width());
    }
    PointSpec point;
    point.position = place(kX);
    point.time_s = clock_.time_s();
    read_handles(point);
    point.hold_s = optional(kHold);
    point.roll_deg = optional(kRoll);
    point.orientation = orientation();
    if (const auto angles = angles_deg()) angle_rows_.push_back({reading_.spec.points.size(), *angles});
    if (any({kLookX, kLookY, kLookZ})) point.look_at = place(kLookX);
    point.marker = marker();
    read_lens(point);
    reading_.spec.points.push_back(std::move(point));
    reading_.lines.push_back(row.line);
  }

  void finish() {
    if (!repeats_.empty()) {
      reading_.note("left out line {}{}, which repeats the row before", repeats_.front(),
                    repeats_.size() > 1 ? fmt::format(" and {} more like it", repeats_.size() - 1) : "");
    }
    clock_.finish();
    if (columns()[kQx] || columns()[kMatrix] || (columns()[kRx] && !order_.empty())) reading_.note_camera();
    if (columns()[kLeftX] || columns()[kRightX]) {
      reading_.spec.curve = CurveKind::kHermite;
      reading_.note("assumed that the Bézier handles are positions, like their points");
    }
    aim_by_angles(std::move(angle_rows_), columns()[kRx] ? order_ : "", reading_);
    if (!columns()[kZ]) reading_.note("there is no z column, so z is 0");
    if (columns()[kRx] && reading_.options.rotation_order.empty()) {
      reading_.note("assumed {} (--file-rotation-order)",
                    order_.empty() ? "that rx, ry and rz are Unreal's roll, pitch and yaw"
                                   : "the rotation order " + order_ + ", first letter first");
    }
    const auto bare = [&](Field field) { return columns()[field] && !columns()[field]->unit; };
    if (std::ranges::any_of(std::array{kRx, kPan, kTilt, kRoll}, bare))
      reading_.note("assumed that angles are in degrees");
    if (columns()[kPan] || columns()[kTilt]) {
      reading_.note("assumed that pan is positive to the right, tilt upward and roll clockwise");
    }
    if (columns()[kVerticalFov] && !columns()[kSensorHeight] && !reading_.options.sensor_height_mm) {
      reading_.note("assumed a sensor {} mm high (--sensor-height-mm)", reading_.spec.lens.sensor_height_mm);
    }
    if (!columns().unknown().empty())
      reading_.note("left out the columns {}", list_names(columns().unknown()));
    const auto is_field = [](const std::string& name) { return lower_case(name).starts_with("fov"); };
    if (std::ranges::any_of(columns().unknown(), is_field))
      reading_.note("to read a field of view, name its column vertical_fov or horizontal_fov (--columns)");
  }

 private:
  /// In the space's unit.
  double length(std::size_t field) const {
    const std::optional<double>& unit_m = columns()[field]->unit;
    return raw(field) * (unit_m ? *unit_m * units_per_metre(reading_.spec.space) : reading_.length_scale());
  }

  /// In the rail's space. Only a position may lack its z.
  Vec3 place(std::size_t first) const {
    return reading_.placed({length(first), length(first + 1), columns()[first + 2] ? length(first + 2) : 0});
  }

  void read_handles(PointSpec& point) const {
    if (any({kLeftX})) point.tangent = 3.0 * (point.position - place(kLeftX));
    if (any({kRightX}))
      (point.tangent ? point.tangent_out : point.tangent) = 3.0 * (place(kRightX) - point.position);
  }

  Quat matrix_orientation() const {
    glm::dmat3 matrix;
    for (int i = 0; i < 9; ++i) matrix[i % 3][i / 3] = raw(kMatrix + i);
    // A path solved from one camera may have a scale in it.
    const double size = glm::length(matrix[2]);
    const Quat q = from_columns(matrix);
    const glm::dmat3 error = matrix / size - glm::mat3_cast(q);
    if (glm::length(error[0]) + glm::length(error[1]) <= 5 * kQuaternionSlack) return q;
    refuse("line {}: the matrix is no rotation", line());
  }

  std::optional<Quat> orientation() const {
    if (any({kMatrix})) return reading_.aimed(matrix_orientation());
    if (!any({kQx, kQy, kQz, kQw})) return std::nullopt;
    const Quat q{raw(kQw), raw(kQx), raw(kQy), raw(kQz)};
    if (std::abs(glm::length(q) - 1) <= kQuaternionSlack) return reading_.aimed(q);
    refuse("line {}: the quaternion's length is {:g}, not 1", line(), glm::length(q));
  }

  /// As `aim_by_angles` takes them.
  std::optional<Vec3> angles_deg() const {
    if (any({kRx, kRy, kRz})) {
      const Vec3 angles{number(kRx), number(kRy), number(kRz)};
      return order_.empty() ? Vec3{angles.z, angles.y, angles.x} : angles;
    }
    if (!any({kPan, kTilt, kCameraRoll})) return std::nullopt;
    const auto angle = [&](Field field) { return columns()[field] ? number(field) : 0; };
    return Vec3{angle(kPan), angle(kTilt), angle(kCameraRoll)};
  }

  std::string marker() const {
    std::string_view text = cell(kMarker);
    if (!text.empty() && json_string(text).find("\ufffd") != std::string::npos) {
      refuse("line {}: {} is not UTF-8; save the file as UTF-8", line(), name(kMarker));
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
          columns()[kFocus]->unit ? number(kFocus) : length(kFocus) / units_per_metre(reading_.spec.space);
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

  Reading& reading_;
  RowClock clock_;
  std::vector<std::string> last_cells_;
  std::vector<std::size_t> repeats_;
  /// Empty for Unreal's rotator.
  std::string order_;
  std::vector<AngleRow> angle_rows_;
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
  PointMaker maker({columns, numbers}, reading);
  for_each_row([&](const Row& row) { maker.add(row); });
  maker.finish();
}

}  // namespace camrail::importing
