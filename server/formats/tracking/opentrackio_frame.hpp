#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace camrail {

/// What OpenTrackIO's 16-byte UDP header says, and the sample, or segment of one, that follows it.
struct OpenTrackFrame {
  enum class Encoding : std::uint8_t { kJson = 1, kCbor = 2 };

  Encoding encoding = Encoding::kJson;
  std::uint16_t sequence = 0;
  /// Up to 32,767 bytes in a datagram.
  std::string_view payload;
  /// Where the payload starts in its sample, and whether it ends it.
  std::uint32_t offset = 0;
  bool is_last = true;

  bool is_whole() const noexcept { return offset == 0 && is_last; }
};

bool looks_like_opentrack(std::string_view datagram) noexcept;

std::string write_opentrack_frame(const OpenTrackFrame& frame);

/// The payload points into `datagram`. Throws `InvalidInput`, naming the cause.
OpenTrackFrame read_opentrack_frame(std::string_view datagram);

}  // namespace camrail
