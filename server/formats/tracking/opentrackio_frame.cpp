#include "server/formats/tracking/opentrackio_frame.hpp"

#include <fmt/core.h>

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/tracking/big_endian.hpp"

namespace camrail {
namespace {

constexpr std::string_view kMagic = "OTrk";
constexpr std::size_t kChecksumAt = 14;
constexpr std::size_t kHeaderBytes = 16;
constexpr std::uint32_t kLastSegment = 0x8000;

/// Fletcher's, but modulo 256, as SMPTE's reference code has it. Version 1.0.0 had 255.
std::uint32_t checksum(std::string_view header, std::string_view payload, std::uint64_t modulus = 256) {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  for (const std::string_view part : {header.substr(0, kChecksumAt), payload}) {
    for (const char byte : part) {
      a += static_cast<unsigned char>(byte);
      b += a;
    }
  }
  return static_cast<std::uint32_t>((b % modulus) << 8U | (a % modulus));
}

[[noreturn]] void refuse(const std::string& cause) { throw InvalidInput("", cause); }

}  // namespace

bool looks_like_opentrack(std::string_view datagram) noexcept { return datagram.starts_with(kMagic); }

std::string write_opentrack_frame(const OpenTrackFrame& frame) {
  std::string bytes(kMagic);
  bytes.reserve(kHeaderBytes + frame.payload.size());
  append_big_endian(bytes, static_cast<std::uint32_t>(frame.encoding), 2);
  append_big_endian(bytes, frame.sequence, 2);
  append_big_endian(bytes, frame.offset, 4);
  append_big_endian(bytes,
                    (frame.is_last ? kLastSegment : 0) | static_cast<std::uint32_t>(frame.payload.size()), 2);
  append_big_endian(bytes, checksum(bytes, frame.payload), 2);
  bytes += frame.payload;
  return bytes;
}

OpenTrackFrame read_opentrack_frame(std::string_view datagram) {
  if (!looks_like_opentrack(datagram)) refuse("an OpenTrackIO datagram starts with \"OTrk\"");
  if (datagram.size() < kHeaderBytes) refuse("the OpenTrackIO header is cut short");
  const std::string_view payload = datagram.substr(kHeaderBytes);
  const std::uint32_t length = read_big_endian(datagram, 12, 2);
  if ((length & ~kLastSegment) != payload.size()) {
    refuse(fmt::format("the OpenTrackIO header promises {} bytes, but {} follow", length & ~kLastSegment,
                       payload.size()));
  }
  if (const std::uint32_t sum = read_big_endian(datagram, kChecksumAt, 2);
      sum != checksum(datagram, payload)) {
    refuse(sum == checksum(datagram, payload, 255)
               ? "the checksum is that of OpenTrackIO 1.0.0, modulo 255; update the sender to 1.0.1"
               : "the OpenTrackIO checksum is wrong");
  }
  const std::uint32_t encoding = read_big_endian(datagram, 5, 1);
  if (encoding != 1 && encoding != 2)
    refuse(fmt::format("OpenTrackIO encoding {} is neither JSON (1) nor CBOR (2)", encoding));
  return {static_cast<OpenTrackFrame::Encoding>(encoding),
          static_cast<std::uint16_t>(read_big_endian(datagram, 6, 2)), payload,
          read_big_endian(datagram, 8, 4), (length & kLastSegment) != 0};
}

}  // namespace camrail
