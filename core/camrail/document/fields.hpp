#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/document/schema.hpp"

namespace camrail {

/// One field of an encoded message.
struct WireValue {
  /// Protobuf's wire types.
  enum Form { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

  std::uint32_t number = 0;
  Form form = kVarint;
  std::uint64_t natural = 0;
  double real = 0;
  std::string_view bytes{};
};

/// Takes the first field off `rest`, which is not empty. Throws `Refusal` if it is malformed.
WireValue take_field(std::string_view& rest);

/// Whether `value` has a form that `field` may take.
bool fits(const WireValue& value, const schema::Field& field) noexcept;

/// A view of an encoded message, by field number. A field of the wrong form counts as absent, and of
/// repeats the last counts. The bytes must outlive it.
class Fields {
 public:
  Fields() = default;
  /// Throws `Refusal` if its own fields are malformed; those within are read when they are asked for.
  explicit Fields(std::string_view bytes);

  std::string_view bytes() const noexcept { return bytes_; }
  bool has(std::uint32_t number) const noexcept { return starts_[number] != 0; }

  /// The last of that number, which it has.
  WireValue value(std::uint32_t number) const;

  std::optional<double> optional_real(std::uint32_t number) const;
  // These give zero or nothing for an absent field.
  double real(std::uint32_t number) const { return optional_real(number).value_or(0); }
  std::uint64_t natural(std::uint32_t number) const { return has(number) ? value(number).natural : 0; }
  std::int64_t integer(std::uint32_t number) const { return static_cast<std::int64_t>(natural(number)); }
  std::string_view text(std::uint32_t number) const { return has(number) ? value(number).bytes : ""; }
  Fields message(std::uint32_t number) const { return Fields(text(number)); }

  /// Calls `take` with each `WireValue` of a list.
  template <typename Take>
  void each(std::uint32_t number, Take take) const {
    for (std::string_view rest = has(number) ? bytes_ : ""; !rest.empty();) {
      if (const WireValue entry = take_field(rest); entry.number == number) take(entry);
    }
  }

  std::size_t count(std::uint32_t number) const;

 private:
  std::string_view bytes_;
  /// Where the last field of each number starts, from 1.
  std::array<std::uint32_t, schema::kMaxFieldNumber + 1> starts_{};
};

/// Builds an encoded message, a field at a time.
class Encoder {
 public:
  Encoder& real(std::uint32_t number, double value);
  Encoder& natural(std::uint32_t number, std::uint64_t value);
  Encoder& integer(std::uint32_t number, std::int64_t value) {
    return natural(number, static_cast<std::uint64_t>(value));
  }
  Encoder& zigzag(std::uint32_t number, std::int32_t value);
  Encoder& text(std::uint32_t number, std::string_view value);
  Encoder& message(std::uint32_t number, const Encoder& inner) { return text(number, inner.bytes_); }

  std::string take() noexcept { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Throws `InvalidInput` at the first field that this build's schema lacks, such as "points[3].#17": ignoring
/// it would play another shot than its author meant.
void refuse_unknown_fields(const schema::Type& type, std::string_view bytes);

}  // namespace camrail
