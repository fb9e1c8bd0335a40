#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/import/reading.hpp"

namespace camrail::importing {

struct FbxValue {
  double number = 0;
  /// Exact, as an object's id must be.
  std::int64_t whole = 0;
  std::string_view text{};
};

/// A record of an FBX file, text or binary. It is a view, and nothing within it is read until it is asked
/// for. Whatever is malformed is refused by its line or its byte.
class FbxRecord {
 public:
  /// The whole file, which must outlive every record.
  explicit FbxRecord(std::string_view file);

  std::string_view name() const noexcept { return name_; }
  bool is_text() const noexcept { return offset_bytes_ == 0; }

  /// Its first eight values, with empty ones for any that it lacks.
  std::array<FbxValue, 8> values() const;

  /// The numbers of its array, which count against the limit of `reading`. They may not be finite.
  std::vector<double> numbers(const Reading& reading) const;

  void for_each_child(const std::function<void(const FbxRecord&)>& visit) const;

  /// The first of that name, or else an empty record.
  FbxRecord child(std::string_view name) const;

  [[noreturn]] void refuse_here(std::string_view fault) const;

 private:
  /// These take the next child off the front of `rest`.
  std::optional<FbxRecord> take_binary(std::string_view& rest) const;
  std::optional<FbxRecord> take_text(std::string_view& rest) const;
  std::string_view take_bytes(std::string_view& rest, std::uint64_t count) const;
  FbxValue take_binary_value(std::string_view& rest) const;
  std::vector<double> binary_numbers(const Reading& reading) const;

  std::string_view file_;
  /// 4 or 8 in a binary file.
  std::size_t offset_bytes_ = 0;
  std::string_view name_;
  std::string_view values_;
  std::string_view children_;
};

}  // namespace camrail::importing
