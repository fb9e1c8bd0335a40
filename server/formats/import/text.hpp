#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace camrail::importing {

/// Walks the lines of a text, which may end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next line, without its ending.
  std::optional<std::string_view> next();

  /// Of the line last given, from 1.
  std::size_t number() const noexcept { return number_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// The line, from 1, on which a part of `text` starts.
std::size_t line_of(std::string_view text, std::string_view part);

std::string_view without_byte_order_mark(std::string_view text);

/// Without the spaces at either end, no-break spaces among them.
std::string_view trimmed(std::string_view text);

/// What spaces and tabs separate, up to any "#".
std::vector<std::string_view> words_of(std::string_view line);

std::string lower_case(std::string_view text);

/// The finite number that is the whole of `text`, with a decimal point if any.
std::optional<double> parse_number(std::string_view text);

/// Reads the numbers of one table, which may have decimal commas and thousands marks.
class NumberReader {
 public:
  /// `commas_likely` decides "1,234" in a table that gives no other sign.
  explicit NumberReader(bool commas_likely = false) : commas_likely_(commas_likely) {}

  /// Takes note of a cell's decimal mark. Show it every cell first.
  void observe(std::string_view cell);

  /// Whether a mark in `cell` may be either a decimal or a thousands mark, given the other cells.
  bool ambiguous(std::string_view cell) const;

  /// The finite number in `cell`, a lone mark being the decimal one.
  static std::optional<double> read(std::string_view cell);

 private:
  bool commas_likely_;
  bool has_commas_ = false;
  bool has_points_ = false;
};

}  // namespace camrail::importing
