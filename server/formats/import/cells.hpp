#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/table.hpp"

namespace camrail::importing {

/// Reads the row in hand by what its columns hold, and refuses a bad cell by its line and name.
class Cells {
 public:
  Cells(const Columns& columns, const NumberReader& numbers) : columns_(columns), numbers_(numbers) {}

  /// It must live for as long as it is read.
  void move_to(const Row& row) { row_ = &row; }
  std::size_t line() const { return row_->line; }
  const Columns& columns() const { return columns_; }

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

 private:
  const Columns& columns_;
  const NumberReader& numbers_;
  const Row* row_ = nullptr;
};

}  // namespace camrail::importing
