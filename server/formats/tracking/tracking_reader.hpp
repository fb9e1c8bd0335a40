#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/tracking/opentrackio_segments.hpp"
#include "server/formats/tracking/tracked_frame.hpp"

namespace camrail {

/// Turns the datagrams of a tracking line into samples, in bounded memory. It reads no clock.
class TrackingReader {
 public:
  struct Found {
    /// In order. A datagram may hold several FreeD packets, or only a part of an OpenTrackIO sample.
    std::vector<TrackedFrame> frames;
    /// The cause for each part that could not be read.
    std::vector<std::string> faults;
  };

  /// Takes any bytes, and tells the protocol from them. `sender` is the same for all that one socket sends.
  /// Arrivals do not decrease.
  Found read(std::string_view datagram, std::string_view sender, std::int64_t arrival_ns);

  /// How many segments have been dropped since the last call, as the rest of their samples never came.
  std::size_t give_up(std::int64_t now_ns) { return joiner_.give_up(now_ns); }

 private:
  /// The last sample of a camera whose headers count segments.
  struct Numbered {
    std::uint16_t first = 0;
    std::uint16_t last = 0;
    std::uint16_t sample = 0;
  };

  void read_opentrack(const OpenTrackFrame& frame, std::string_view sender, std::int64_t arrival_ns,
                      Found& found);
  /// A number that counts samples, from the headers' numbers of the first and last segments of one.
  std::uint16_t renumber(const TrackedCamera& camera, std::uint16_t first, std::uint16_t last);

  SegmentJoiner joiner_;
  std::map<TrackedCamera, Numbered> numbered_;
};

}  // namespace camrail
