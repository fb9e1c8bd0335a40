#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// The schema as tables, so that its messages can be read and written with no protobuf library.
// `schema::Rail::kTable` describes a message, and `schema::Rail::kPoints` is the number of one of its fields.

namespace camrail::schema {

inline constexpr std::uint32_t kMaxFieldNumber = 127;

enum class Kind {
  kDouble,
  kInt32,
  kSint32,
  kInt64,
  kUint32,
  kUint64,
  kBool,
  kEnum,
  kString,
  kBytes,
  kMessage
};

enum class Count {
  /// Absent and zero are the same.
  kOne,
  kOptional,
  kList,
};

struct EnumValue {
  std::string_view name;
  int number;
};

struct Enum {
  std::span<const EnumValue> values;
};

struct Type;

struct Field {
  std::string_view name;
  std::uint32_t number;
  Kind kind;
  Count count;
  /// Its oneof, from 1; 0 for none.
  int choice;
  const Type* message = nullptr;
  const Enum* words = nullptr;
};

struct Type {
  /// Such as "camrail.v1.Rail".
  std::string_view name;
  std::span<const Field> fields;

  /// Null if it has none.
  const Field* field(std::uint64_t number) const noexcept {
    for (const Field& each : fields) {
      if (each.number == number) return &each;
    }
    return nullptr;
  }
};

/// In order of name.
std::span<const Type* const> all_types() noexcept;

}  // namespace camrail::schema

#include "camrail/document/schema.gen.hpp"
