#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace camrail {

/// What OpenTrackIO's 16-byte UDP header says, and the whole sample that follows it.
struct OpenTrackFrame {
  enum class Encoding : std::uint8_t { kJson = 1, kCbor = 2 };

  Encoding encoding = Encoding::kJson;
  std::uint16_t sequence = 0;
  /// Up to 32,767 bytes.
  std::string_view payload;
};

bool looks_like_opentrack(std::string_view datagram) noexcept;

std::string write_opentrack_frame(const OpenTrackFrame& frame);

/// The payload points into `datagram`. Throws `InvalidInput`, naming the cause; a segment of a sample is
/// refused.
OpenTrackFrame read_opentrack_frame(std::string_view datagram);

}  // namespace camrail
