#include "server/formats/import/columns.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/text.hpp"
#include "server/formats/import/units.hpp"

namespace camrail::importing {
namespace {

/// Lower-case letters and digits only, so that "P.x", "p_x" and "PX" are one name.
std::string squeezed(std::string_view text) {
  std::string kept;
  for (const char c : lower_case(text)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) kept += c;
    // The last byte of a micro sign or a mu.
    if (c == '\xb5' || c == '\xbc') kept += 'u';
  }
  return kept;
}

struct Heading {
  Field field;
  bool is_plain = false;
  std::string_view unit{};
};

std::map<std::string, Heading> make_names() {
  std::map<std::string, Heading> names;
  for (const auto& [first, axes, words] : column_names()) {
    for (const std::string_view word : words_of(words)) {
      const bool is_plain = word.data() == words.data();
      const std::string stem(word == "-" ? "" : word);
      if (axes.empty()) names.emplace(stem, Heading{Field{first}, is_plain});
      for (std::size_t i = 0; i < axes.size(); ++i) {
        for (const std::string& name : {stem + axes[i], axes[i] + stem})
          names.emplace(name, Heading{Field{first + i}, is_plain});
      }
    }
  }
  return names;
}

std::optional<Heading> field_named(std::string_view name) {
  static const std::map<std::string, Heading> names = make_names();
  const auto found = names.find(squeezed(name));
  return found != names.end() ? std::optional(found->second) : std::nullopt;
}

/// The size of the unit `word`, if `field` can be in it.
std::optional<double> unit_of(std::size_t field, std::string_view word) {
  const std::string unit = squeezed(word);
  const auto among = [&](std::string_view words) { return std::ranges::count(words_of(words), unit) != 0; };
  if (field == kTime || field == kHold) {
    if (among("s sec secs second seconds")) return 1;
    if (among("ms msec milliseconds")) return 1e-3;
    if (among("us microseconds")) return 1e-6;
    return among("ns nanoseconds") ? std::optional(1e-9) : std::nullopt;
  }
  if ((field >= kRx && field <= kRoll) || field == kVerticalFov || field == kHorizontalFov ||
      field == kLatitude || field == kLongitude) {
    if (among("deg degree degrees")) return 1;
    return among("rad radian radians") ? std::optional(180 / std::numbers::pi) : std::nullopt;
  }
  const bool is_length = field <= kLookZ || (field >= kFocalLength && field != kFStop);
  return is_length ? length_unit_m(unit) : std::nullopt;
}

/// Reads "x", "x (cm)", "x [cm]" or "x_cm".
std::optional<Heading> parse_heading(std::string_view name) {
  if (const auto field = field_named(name)) return field;
  for (const std::size_t cut : {name.find_last_of("(["), name.find_last_of("_ /-.")}) {
    if (cut == std::string_view::npos) continue;
    const auto field = field_named(name.substr(0, cut));
    const std::string_view unit = name.substr(cut + 1);
    if (field && (name[cut] == '(' || name[cut] == '[' || unit_of(field->field, unit)))
      return Heading{field->field, field->is_plain, unit};
  }
  return std::nullopt;
}

bool is_our_own(const std::string& name) {
  return std::ranges::count(
             words_of("distance_m parameter ux uy uz bank_deg speed_mps fraction curvature_per_m "
                      "tick server_time_ns cut missed_frames shot"),
             name) != 0;
}

}  // namespace

Columns::Columns(std::span<const std::string> names, std::size_t line) : width_(names.size()) {
  for (std::size_t i = 0; i < names.size(); ++i) add(i, names[i], line);
  keep_the_better();
  if (!columns_[kX] && columns_[kLatitude] && columns_[kLongitude]) {
    refuse(
        "line {}: latitude and longitude are not read; turn them into metres east, north and up, as PROJ's "
        "`cct` does with +proj=topocentric, and name those x, y and z",
        line);
  }
  for (const Field field : {kLatitude, kLongitude}) {
    if (columns_[field]) unknown_.push_back(std::exchange(columns_[field], {})->name);
  }
  if (!columns_[kX] || !columns_[kY]) refuse("line {}: the columns must include x and y", line);
  check_whole(kQx, 4, line);
  check_whole(kRx, 3, line);
  for (const Field first : {kLookX, kLeftX, kRightX}) check_whole(first, 3, line);
}

void Columns::add(std::size_t index, const std::string& name, std::size_t line) {
  const std::optional<Heading> heading = parse_heading(name);
  if (!heading) {
    if (!name.empty() && name != "-" && !is_our_own(name)) unknown_.push_back(name);
    return;
  }
  std::optional<Column>& column = columns_[heading->field];
  if (column && column->is_plain != heading->is_plain) {
    unknown_.push_back(column->is_plain ? name : column->name);
    if (column->is_plain) return;
  } else if (column) {
    refuse("line {}: the columns {} and {} mean the same; rename one, or give --columns", line,
           in_quotes(column->name), in_quotes(name));
  }
  column = {index, name, unit_of(heading->field, heading->unit), heading->is_plain};
  if (!column->unit && !squeezed(heading->unit).empty()) {
    refuse("line {}: the column {} has an unknown unit; rename it, or give --columns", line, in_quotes(name));
  }
}

void Columns::drop(std::initializer_list<Field> fields) {
  for (const Field field : fields) columns_[field].reset();
}

void Columns::move(Field from, Field to, std::size_t count) {
  std::swap_ranges(&columns_[from], &columns_[from] + count, &columns_[to]);
}

void Columns::keep_the_better() {
  // Beside x, y and z, these are the tangent.
  if (!columns_[kX] && !columns_[kY]) move(kTx, kX, 3);
  drop({kTx, kTy, kTz});
  keep_one_aim();
  if (columns_[kTime]) drop({kFrame});
  if (columns_[kFocalLength]) drop({kVerticalFov});
  if (columns_[kFocalLength] || columns_[kVerticalFov]) drop({kHorizontalFov});
}

void Columns::keep_one_aim() {
  if (columns_[kQw] && !columns_[kQx]) move(kRx, kQx, 3);
  const auto matrix = std::span(columns_).subspan(kMatrix, kQx - kMatrix);
  if (columns_[kQx] || !std::ranges::all_of(matrix, &std::optional<Column>::has_value)) {
    for (std::optional<Column>& column : matrix) {
      if (column && !columns_[kQx]) unknown_.push_back(column->name);
      column.reset();
    }
  }
  const bool oriented = columns_[kQx] || columns_[kMatrix];
  if (oriented) drop({kPan, kTilt, kCameraRoll});
  const bool head = columns_[kPan] || columns_[kTilt];
  if (oriented || head) drop({kRx, kRy, kRz});
  if (head && !columns_[kCameraRoll]) move(kRoll, kCameraRoll, 1);
  if (oriented || head || columns_[kRx]) drop({kRoll, kLookX, kLookY, kLookZ});
  if (!head && !oriented && !columns_[kRx] && !columns_[kRoll]) move(kCameraRoll, kRoll, 1);
}

void Columns::check_whole(Field first, std::size_t count, std::size_t line) const {
  const auto members = std::span(columns_).subspan(first, count);
  const auto given = std::ranges::find_if(members, &std::optional<Column>::has_value);
  const auto missing = std::ranges::find_if_not(members, &std::optional<Column>::has_value);
  if (given == members.end() || missing == members.end()) return;
  refuse("line {}: the column {} needs one for {} beside it", line, in_quotes((*given)->name),
         "xyzw"[missing - members.begin()]);
}

bool Columns::take_units(std::span<const std::string> cells) {
  const auto unit = [&](std::size_t field) {
    const std::optional<Column>& column = columns_[field];
    return column && column->index < cells.size() ? unit_of(field, cells[column->index]) : std::nullopt;
  };
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    const std::optional<Column>& column = columns_[field];
    if (!column || field == kMarker || column->index >= cells.size()) continue;
    // A dash or a degree sign squeezes to nothing.
    if (!unit(field) && !squeezed(cells[column->index]).empty()) return false;
  }
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    if (const auto size = unit(field)) columns_[field]->unit = size;
  }
  return true;
}

bool is_header(std::span<const std::string> cells) {
  std::array<bool, kFieldCount> has{};
  for (const std::string& cell : cells) {
    if (const auto heading = parse_heading(cell)) has[heading->field] = true;
  }
  return (has[kX] && has[kY]) || (has[kTx] && has[kTy]) || (has[kLatitude] && has[kLongitude]);
}

}  // namespace camrail::importing
