#include "server/formats/tracking/freed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/tracking/big_endian.hpp"

namespace camrail {
namespace {

constexpr unsigned kPoseMessage = 0xD1;
constexpr double kCountsPerDeg = 32768;
constexpr double kCountsPerM = 64000;
constexpr std::int32_t kSignBit = 0x800000;

std::uint32_t checksum(std::string_view bytes) {
  std::uint32_t sum = 0x40;
  for (const char byte : bytes) sum -= static_cast<unsigned char>(byte);
  return sum & 0xFFU;
}

void append_signed(std::string& bytes, double counts) {
  const double held = std::fmin(std::fmax(std::round(counts), -kSignBit), kSignBit - 1);
  append_big_endian(bytes, static_cast<std::uint32_t>(static_cast<std::int32_t>(held)), 3);
}

/// The same orientation, with each angle in its usual range.
HeadAngles in_range(HeadAngles angles) {
  double tilt_deg = std::remainder(angles.tilt_deg, 360);
  if (std::abs(tilt_deg) > 90) {
    tilt_deg = std::copysign(180, tilt_deg) - tilt_deg;
    angles.pan_deg += 180;
    angles.roll_deg += 180;
  }
  return {std::remainder(angles.pan_deg, 360), tilt_deg, std::remainder(angles.roll_deg, 360)};
}

}  // namespace

bool fits_freed(double coordinate_m) noexcept {
  const double counts = std::round(coordinate_m * kCountsPerM);
  return counts >= -kSignBit && counts < kSignBit;
}

std::string encode_freed(const FreedPacket& packet) {
  std::string bytes;
  bytes.reserve(kFreedPacketBytes);
  append_big_endian(bytes, kPoseMessage, 1);
  append_big_endian(bytes, packet.camera_id, 1);
  const auto [pan, tilt, roll] = in_range(packet.pose.angles);
  for (const double angle_deg : {pan, tilt, roll}) append_signed(bytes, angle_deg * kCountsPerDeg);
  for (int axis = 0; axis < 3; ++axis) append_signed(bytes, packet.pose.position_m[axis] * kCountsPerM);
  append_big_endian(bytes, std::min(packet.zoom, kMostFreedCount), 3);
  append_big_endian(bytes, std::min(packet.focus, kMostFreedCount), 3);
  append_big_endian(bytes, packet.spare, 2);
  append_big_endian(bytes, checksum(bytes), 1);
  return bytes;
}

bool looks_like_freed(std::string_view datagram) noexcept {
  return !datagram.empty() && (read_big_endian(datagram, 0, 1) & 0xF0U) == (kPoseMessage & 0xF0U);
}

FreedPacket decode_freed(std::string_view datagram) {
  if (!datagram.empty() && read_big_endian(datagram, 0, 1) != kPoseMessage) {
    throw InvalidInput(
        "", fmt::format("FreeD message {:02X} is not a pose (D1)", read_big_endian(datagram, 0, 1)));
  }
  if (datagram.size() != kFreedPacketBytes) {
    throw InvalidInput(
        "", fmt::format("a FreeD packet has {} bytes, not {}", kFreedPacketBytes, datagram.size()));
  }
  if (read_big_endian(datagram, 28, 1) != checksum(datagram.substr(0, 28))) {
    throw InvalidInput("", "the FreeD checksum is wrong");
  }
  const auto field = [&](std::size_t at, double counts_per_unit) {
    const auto counts = static_cast<std::int32_t>(read_big_endian(datagram, at, 3));
    return ((counts ^ kSignBit) - kSignBit) / counts_per_unit;
  };
  return {.camera_id = static_cast<std::uint8_t>(datagram[1]),
          .pose = {{field(11, kCountsPerM), field(14, kCountsPerM), field(17, kCountsPerM)},
                   {field(2, kCountsPerDeg), field(5, kCountsPerDeg), field(8, kCountsPerDeg)}},
          .zoom = read_big_endian(datagram, 20, 3),
          .focus = read_big_endian(datagram, 23, 3),
          .spare = static_cast<std::uint16_t>(read_big_endian(datagram, 26, 2))};
}

}  // namespace camrail
