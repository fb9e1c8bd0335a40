#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "camrail/document/fields.hpp"
#include "camrail/document/refusal.hpp"
#include "camrail/playback/frame.hpp"
#include "camrail/rail/invalid_input.hpp"

// The schema's small messages as domain values. Reading throws `InvalidInput`, naming the field.

namespace camrail {

/// The domain's enums count from 0, in the order of the schema's, which count from 1. Empty for 0.
template <typename Enum>
std::optional<Enum> enum_numbered(std::int64_t number, Enum last, const char* field) {
  if (number == 0) return std::nullopt;
  if (number < 0 || number > static_cast<int>(last) + 1) {
    throw InvalidInput(field, "has the unknown value " + std::to_string(number));
  }
  return static_cast<Enum>(number - 1);
}

inline std::optional<Space> read_space(std::int64_t number) {
  return enum_numbered(number, Space::kUnreal, "space");
}

/// Empty if `holder` lacks that field.
std::optional<Vec3> read_vector(const Fields& holder, std::uint32_t number);
std::optional<Quat> read_quaternion(const Fields& holder, std::uint32_t number);

/// From 1 to 1,000 a second; a `denominator` of 0 stands for 1. A refusal names `field`.
FrameRate grid_rate_of(std::uint32_t numerator, std::uint32_t denominator, const char* field);
std::optional<FrameRate> read_frame_rate(const Fields& holder, std::uint32_t number, const char* field);
Encoder encode(FrameRate rate);

/// From a list of `Glide`; null if it is empty.
HandPtr read_hand(const Fields& holder, std::uint32_t number);

/// With no source; the caller finds that by the message's `version`, which is below `versions`.
Leg read_leg(const Fields& leg, std::size_t versions);

/// One that the daemon sent.
CameraFrame read_frame(const Fields& frame);

Fault read_fault(const Fields& error);

}  // namespace camrail
