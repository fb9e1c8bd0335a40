// Tables: finds the delimiter, the header and the rows of a CSV or a .chan file.

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "server/formats/import/table.hpp"

namespace camrail::importing {
namespace {

/// Stands for any run of spaces and tabs.
constexpr char kBlanks = ' ';
/// The likelier a delimiter is to turn up within a cell, the later it is tried.
constexpr std::array<char, 5> kDelimiters{'\t', ';', '|', ',', kBlanks};
constexpr std::size_t kMostTitleRows = 200;
constexpr std::size_t kMostLineBytes = 65536;

/// Gives the rows that are not empty, one at a time.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter) : lines_(text), delimiter_(delimiter) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, delimiter);
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  /// Null past the last. Valid until the next call.
  const Row* next() {
    for (row_.cells.clear(); row_.cells.empty();) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) return nullptr;
      row_.line = lines_.number();
      if (line->size() > kMostLineBytes) refuse("line {} has over {} bytes", row_.line, kMostLineBytes);
      if (delimiter_ == kBlanks) {
        split_at_blanks(*line);
      } else {
        parse(*line);
      }
      while (!row_.cells.empty() && row_.cells.back().empty()) row_.cells.pop_back();
    }
    return &row_;
  }

  /// The line of a quote that the text never closed, or 0.
  std::size_t open_quote_line() const noexcept { return open_quote_line_; }

 private:
  /// A comment may be the header, so a line that is one keeps its words, and its "#" on the first.
  void split_at_blanks(std::string_view line) {
    line = trimmed(line);
    const bool comment = line.starts_with('#');
    for (const std::string_view word : words_of(line.substr(comment ? 1 : 0))) row_.cells.emplace_back(word);
    if (comment && !row_.cells.empty()) row_.cells.front().insert(0, "# ");
  }

  /// A quoted cell may run on into later lines.
  void parse(std::string_view first) {
    const auto take_cell = [](void* text, std::size_t size, void* self) {
      static_cast<RowReader*>(self)->row_.cells.emplace_back(trimmed({static_cast<const char*>(text), size}));
    };
    const auto end_row = [](int, void* self) { static_cast<RowReader*>(self)->ended_ = true; };
    ended_ = trimmed(first).empty();
    std::size_t bytes = 0;
    for (std::optional line = first; !ended_; line = ended_ ? line : lines_.next()) {
      bytes += line.value_or("").size() + 1;
      if (!line || bytes > 2 * kMostLineBytes) {
        open_quote_line_ = row_.line;
        lines_ = Lines({});
        return row_.cells.clear();
      }
      csv_parse(&parser_, line->data(), line->size(), take_cell, end_row, this);
      csv_parse(&parser_, "\n", 1, take_cell, end_row, this);
    }
  }

  Lines lines_;
  char delimiter_;
  csv_parser parser_{};
  Row row_;
  bool ended_ = false;
  std::size_t open_quote_line_ = 0;
};

bool is_number(const std::string& cell) { return NumberReader::read(cell).has_value(); }

/// A spreadsheet's "#N/A" or "#REF!" is a value gone wrong, not a comment. A Markdown fence is as good as
/// one.
bool is_comment(const Row& row) {
  const std::string& first = row.cells.front();
  const bool failed_formula =
      row.cells.size() > 1 && first.find(' ') == std::string::npos &&
      (first == "#N/A" || first.ends_with('!') || first.ends_with('?') || first.ends_with("##"));
  return (first.starts_with('#') && !failed_formula) || first.starts_with("```");
}

struct Layout {
  char delimiter = ',';
  /// The header, or else the first row of numbers.
  Row first;
  bool has_header = false;
};

std::optional<Layout> find_header(std::string_view text, char delimiter) {
  RowReader rows(text, delimiter);
  for (std::size_t i = 0; i < kMostTitleRows; ++i) {
    const Row* row = rows.next();
    if (row == nullptr || std::ranges::all_of(row->cells, is_number)) break;
    if (!is_header(row->cells)) continue;
    // A title may mention x and y too, but no row of numbers as wide follows it.
    Layout layout{delimiter, *row, true};
    if (delimiter != kBlanks) return layout;
    row = rows.next();
    if (row != nullptr && row->cells.size() == layout.first.cells.size()) return layout;
  }
  return std::nullopt;
}

/// `named` allows text among the numbers, and a header that means nothing to us.
std::optional<Layout> find_numbers(std::string_view text, char delimiter, bool named) {
  RowReader rows(text, delimiter);
  Row above;
  for (std::size_t i = 0; i < kMostTitleRows; ++i) {
    const Row* row = rows.next();
    if (row == nullptr) break;
    if (is_comment(*row)) continue;
    const std::size_t numbers = std::ranges::count_if(row->cells, is_number);
    if (numbers < 2 || (!named && numbers < row->cells.size())) {
      above = *row;
      continue;
    }
    const bool titled =
        above.cells.size() != row->cells.size() || (named && std::ranges::none_of(above.cells, is_number));
    if (titled && std::ranges::count_if(above.cells, is_number) < 2) return Layout{delimiter, *row};
    refuse(
        "line {}: {} is neither a row of numbers nor a header with x and y; --columns can name the columns",
        above.line, list_names(above.cells));
  }
  return std::nullopt;
}

Layout find_layout(std::string_view text, bool named) {
  for (const char delimiter : kDelimiters) {
    if (auto layout = find_header(text, delimiter)) return *layout;
  }
  for (const char delimiter : kDelimiters) {
    if (auto layout = find_numbers(text, delimiter, named)) return *layout;
  }
  refuse("found no header with x and y, and no row of numbers; --columns can name the columns");
}

std::vector<std::string> names_of_columns(const Layout& layout, Reading& reading) {
  if (!reading.options.columns.empty()) return reading.options.columns;
  if (layout.has_header) return layout.first.cells;
  const std::size_t width = layout.first.cells.size();
  if (const auto words = words_of(reading.format->columns); !words.empty()) {
    if (width == words.size()) return {words.begin(), words.end()};
    refuse("line {}: a row of {} has {} values, not {}", layout.first.line, reading.format->name,
           words.size(), width);
  }
  if (width > 4) {
    const auto like = std::ranges::find(
        file_formats(), width, [](const FileFormat& format) { return words_of(format.columns).size(); });
    refuse("line {}: {} columns need a header, or --columns such as time_s,x,y,z,qx,qy,qz,qw{}",
           layout.first.line, width,
           like == file_formats().end() ? "" : fmt::format(", or perhaps --file-format {}", like->name));
  }
  std::vector<std::string> names{"x", "y"};
  if (width > 2) names.emplace_back("z");
  if (width > 3) names.insert(names.begin(), "time_s");
  reading.note("assumed the columns {} (--columns)", list_names(names));
  return names;
}

/// Visits the rows from `first_line` on, less comments and repeats of the header.
void read_rows(std::string_view text, const Layout& layout, const Columns& columns, std::size_t first_line,
               Reading& reading) {
  // A marker or a name may start with "#".
  const auto starts_with_text = [&](const Row& row) {
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      if (field != kMarker && columns[field] && columns[field]->index == 0) return false;
    }
    return columns[kX]->index < row.cells.size() && is_number(row.cells[columns[kX]->index]);
  };
  const auto for_each_row = [&](const RowVisitor& visit) {
    RowReader rows(text, layout.delimiter);
    while (const Row* row = rows.next()) {
      if (row->line < first_line || (is_comment(*row) && !starts_with_text(*row))) continue;
      if (!layout.has_header || row->cells != layout.first.cells) visit(*row);
    }
    if (rows.open_quote_line() != 0) refuse("line {}: a quote is never closed", rows.open_quote_line());
  };
  read_table(columns, for_each_row, NumberReader(layout.delimiter == ';'), reading);
}

}  // namespace

void read_csv(std::string_view text, Reading& reading) {
  const Layout layout = find_layout(text, !reading.options.columns.empty());
  reading.choose_space();
  Columns columns(names_of_columns(layout, reading), layout.first.line);
  RowReader rows(text, layout.delimiter);
  const Row* row = rows.next();
  while (row != nullptr && row->line <= layout.first.line) row = rows.next();
  const bool has_units = layout.has_header && row != nullptr && columns.take_units(row->cells);
  read_rows(text, layout, columns, has_units ? row->line + 1 : layout.first.line, reading);
}

void read_chan(std::string_view text, Reading& reading) {
  reading.choose_space();
  RowReader rows(text, kBlanks);
  const Row* row = rows.next();
  while (row != nullptr && (is_comment(*row) || is_header(row->cells))) row = rows.next();
  if (row == nullptr) refuse("there are no rows");
  std::vector<std::string> names = reading.options.columns;
  if (names.empty()) {
    names = {"frame", "tx", "ty", "tz", "rx_deg", "ry_deg", "rz_deg", "vfov"};
    if (row->cells.size() != names.size() && row->cells.size() != names.size() - 1) {
      refuse(
          "line {}: a row is \"frame tx ty tz rx ry rz\" and perhaps a field of view, but this has {} values",
          row->line, row->cells.size());
    }
    names.resize(row->cells.size());
  }
  const Columns columns(names, row->line);
  const std::size_t first_line = row->line;
  // Seven values may also be all but the frame.
  const bool in_doubt = reading.options.columns.empty() && names.size() == 7;
  std::vector<std::string> fractions;
  for (; row != nullptr; row = rows.next()) {
    if (is_comment(*row)) continue;
    // Every row is whole, so a short one was cut off.
    if (row->cells.size() != names.size())
      refuse("line {}: there are {} values for {} columns", row->line, row->cells.size(), names.size());
    const double frame = NumberReader::read(row->cells.front()).value_or(0);
    if (in_doubt && frame != std::trunc(frame) && fractions.size() < 3)
      fractions.push_back(row->cells.front());
  }
  if (!fractions.empty()) {
    refuse(
        "{} in the first column are no frame numbers; name the columns, as in --columns "
        "tx,ty,tz,rx,ry,rz,vfov "
        "--file-fps 24",
        fmt::join(fractions, ", "));
  }
  read_rows(text, {kBlanks, {}}, columns, first_line, reading);
  if (reading.options.rotation_order.empty())
    reading.note("a file from Blender needs --file-rotation-order XYZ");
}

}  // namespace camrail::importing
