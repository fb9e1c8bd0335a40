#include "tests/fuzz/mutate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

namespace camrail::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Doubles = std::numeric_limits<double>;

int below(int count, Random& random) { return std::uniform_int_distribution(0, count - 1)(random); }

template <typename Values>
auto one_of(const Values& values, Random& random) {
  return values[below(static_cast<int>(values.size()), random)];
}

double any_double(Random& random) {
  constexpr std::array kEdges{0.0,
                              1.0,
                              0.5,
                              2.0,
                              90.0,
                              180.0,
                              0x1p31,
                              0x1p32,
                              0x1p53,
                              0x1p63,
                              1e-160,
                              1e160,
                              Doubles::denorm_min(),
                              Doubles::min(),
                              Doubles::max(),
                              Doubles::infinity(),
                              Doubles::quiet_NaN()};
  const double sign = below(4, random) == 0 ? -1 : 1;
  switch (below(4, random)) {
    case 0:
      return sign * one_of(kEdges, random);
    case 1:
      return sign * std::pow(10, below(31, random) - 18);
    case 2:
      return sign * below(8, random);
    default:
      return sign * below(10'000, random) / 1000;
  }
}

/// Small, or beside a power of two, or beside the present of the session targets' clock.
std::uint64_t any_integer(Random& random) {
  const auto near = static_cast<std::uint64_t>(below(3, random) - 1);
  switch (below(4, random)) {
    case 0:
      return (std::uint64_t{1} << one_of(std::array{8U, 16U, 24U, 31U, 32U, 53U, 62U, 63U}, random)) + near;
    case 1:
      return 1'800'000'000'000'000'000 + (near << below(48, random));
    default:
      return below(5, random) + near;
  }
}

/// The names that the seeds use, and text of the kinds that requests hold.
std::string any_text(Random& random) {
  constexpr std::array kWords{"",
                              "a",
                              "a",
                              "b",
                              "cut",
                              "show",
                              "mid",
                              "rate",
                              "out_s",
                              "pinned_revision",
                              "00:00:01:00",
                              "23:59:59;29",
                              "1:1",
                              "é\n\"",
                              "../a",
                              "freed://x"};
  if (below(16, random) > 0) return one_of(kWords, random);
  std::string long_text(below(2, random), 'a');
  for (int i = below(200, random); i > 0; --i) long_text += "é";
  return long_text;
}

void mutate_list(Message& message, const FieldDescriptor* field, Random& random) {
  const auto& access = *message.GetReflection();
  const int count = access.FieldSize(message, field);
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING)
    return access.AddString(&message, field, any_text(random));
  if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE) return;
  if (count == 0) return mutate_message(*access.AddMessage(&message, field), random);
  const int index = below(count, random);
  switch (below(8, random)) {
    case 0:
      return access.RemoveLast(&message, field);
    case 1:
      access.AddMessage(&message, field)->CopyFrom(access.GetRepeatedMessage(message, field, index));
      return access.SwapElements(&message, field, below(count + 1, random), count);
    default:
      return mutate_message(*access.MutableRepeatedMessage(&message, field, index), random);
  }
}

}  // namespace

void mutate_message(Message& message, Random& random) {
  const auto& access = *message.GetReflection();
  const auto& type = *message.GetDescriptor();
  if (type.field_count() == 0) return;
  std::vector<const FieldDescriptor*> present;
  access.ListFields(message, &present);
  const FieldDescriptor* field = !present.empty() && below(3, random) > 0
                                     ? one_of(present, random)
                                     : type.field(below(type.field_count(), random));
  if (below(16, random) == 0) return access.ClearField(&message, field);
  if (field->is_repeated()) return mutate_list(message, field, random);
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return mutate_message(*access.MutableMessage(&message, field), random);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return access.SetDouble(&message, field, any_double(random));
    case FieldDescriptor::CPPTYPE_STRING:
      return access.SetString(&message, field, any_text(random));
    case FieldDescriptor::CPPTYPE_BOOL:
      return access.SetBool(&message, field, !access.GetBool(message, field));
    case FieldDescriptor::CPPTYPE_ENUM:
      return access.SetEnumValue(&message, field, below(field->enum_type()->value_count() + 1, random));
    case FieldDescriptor::CPPTYPE_INT32:
      return access.SetInt32(&message, field, static_cast<std::int32_t>(any_integer(random)));
    case FieldDescriptor::CPPTYPE_UINT32:
      return access.SetUInt32(&message, field, static_cast<std::uint32_t>(any_integer(random)));
    case FieldDescriptor::CPPTYPE_INT64:
      return access.SetInt64(&message, field, static_cast<std::int64_t>(any_integer(random)));
    case FieldDescriptor::CPPTYPE_UINT64:
      return access.SetUInt64(&message, field, any_integer(random));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return access.SetFloat(&message, field, static_cast<float>(any_double(random)));
  }
}

void mutate_text(std::string& text, Random& random) {
  if (text.empty()) return;
  const std::size_t place = below(static_cast<int>(text.size()), random);
  if (below(8, random) == 0) {
    const std::size_t start = text.rfind('\n', place) + 1;
    text.insert(start, text.substr(start, text.find('\n', start) + 1 - start));
    return;
  }
  const std::size_t digit = text.find_first_of("0123456789", place);
  if (digit == std::string::npos) return;
  const std::size_t start = text.find_last_not_of("0123456789-.", digit) + 1;
  const std::size_t end = std::min(text.find_first_not_of("0123456789+-.e", digit), text.size());
  text.replace(
      start, end - start,
      below(4, random) == 0 ? fmt::to_string(any_integer(random)) : fmt::to_string(any_double(random)));
}

}  // namespace camrail::fuzz
