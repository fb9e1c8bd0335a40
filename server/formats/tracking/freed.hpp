#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/formats/tracking/tracked_pose.hpp"

namespace camrail {

/// FreeD's D1 message: one camera at one instant.
struct FreedPacket {
  std::uint8_t camera_id = 0;
  TrackedPose pose{};
  /// Counts with no unit, up to `kMostFreedCount`.
  std::uint32_t zoom = 0;
  std::uint32_t focus = 0;
  std::uint16_t spare = 0;
};

inline constexpr std::size_t kFreedPacketBytes = 29;
inline constexpr std::uint32_t kMostFreedCount = 0xFFFFFF;
/// A coordinate is a signed 24-bit count of 1/64 mm.
inline constexpr double kFreedReachM = 131.072;

/// Whether FreeD can carry the coordinate.
bool fits_freed(double coordinate_m) noexcept;

/// The 29 bytes. A value that does not fit is held at the edge of its range, never wrapped.
std::string encode_freed(const FreedPacket& packet);

/// Whether it starts as one of FreeD's messages does, a pose or another.
bool looks_like_freed(std::string_view datagram) noexcept;

/// One packet. Throws `InvalidInput`, naming the cause.
FreedPacket decode_freed(std::string_view datagram);

}  // namespace camrail
