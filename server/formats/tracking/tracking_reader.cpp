#include "server/formats/tracking/tracking_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

void read_freed(std::string_view datagram, TrackingReader::Found& found) {
  for (std::size_t at = 0; at < datagram.size(); at += kFreedPacketBytes) {
    const std::string_view packet = datagram.substr(at, kFreedPacketBytes);
    if (!looks_like_freed(packet)) {
      throw InvalidInput("",
                         fmt::format("{} bytes after a FreeD packet are not another", datagram.size() - at));
    }
    try {
      found.frames.emplace_back(decode_freed(packet));
    } catch (const InvalidInput& failure) {
      found.faults.emplace_back(failure.what());
      // Other messages have other lengths, so there is no telling where the next starts.
      if (!packet.starts_with('\xD1')) return;
    }
  }
}

/// How many sequence numbers `to` is after `from`. The reference code leaves out 0 as it wraps.
int numbers_apart(std::uint16_t from, std::uint16_t to) {
  return from == 0xFFFF && to == 1 ? 1 : static_cast<std::int16_t>(to - from);
}

}  // namespace

TrackingReader::Found TrackingReader::read(std::string_view datagram, std::string_view sender,
                                           std::int64_t arrival_ns) {
  Found found;
  try {
    if (looks_like_opentrack(datagram)) {
      read_opentrack(read_opentrack_frame(datagram), sender, arrival_ns, found);
    } else if (looks_like_freed(datagram)) {
      read_freed(datagram, found);
    } else {
      found.faults.emplace_back("the datagram is neither FreeD nor OpenTrackIO");
    }
  } catch (const InvalidInput& failure) {
    found.faults.emplace_back(failure.what());
  }
  return found;
}

void TrackingReader::read_opentrack(const OpenTrackFrame& frame, std::string_view sender,
                                    std::int64_t arrival_ns, Found& found) {
  const auto joined = frame.is_whole()
                          ? SegmentJoiner::Joined{std::string(frame.payload), frame.sequence, frame.sequence}
                          : joiner_.add(frame, sender, arrival_ns);
  if (!joined) return;
  OpenTrackSample sample = decode_opentrack({frame.encoding, joined->first, joined->payload});
  if (!sample.states_sequence)
    sample.sequence = renumber({false, sample.source_number, sample.source_id}, joined->first, joined->last);
  found.frames.emplace_back(std::move(sample));
}

std::uint16_t TrackingReader::renumber(const TrackedCamera& camera, std::uint16_t first, std::uint16_t last) {
  constexpr std::size_t kMostNumbered = 512;
  const auto known = numbered_.find(camera);
  if (known == numbered_.end()) {
    if (first == last) return first;
    if (numbered_.size() == kMostNumbered) numbered_.erase(numbered_.begin());
    numbered_[camera] = {first, last, first};
    return first;
  }
  // The samples in a gap are taken to have had as many segments as the longer of those around it.
  const Numbered& before = known->second;
  const double segments =
      1 + std::max({numbers_apart(before.first, before.last), numbers_apart(first, last), 0});
  const int missing = numbers_apart(before.last, first) - 1;
  const double step = missing >= 0 ? 1 + std::max(std::round(missing / segments), missing > 0 ? 1.0 : 0.0)
                                   : std::round(numbers_apart(before.first, first) / segments);
  known->second = {first, last, static_cast<std::uint16_t>(before.sample + static_cast<int>(step))};
  return known->second.sample;
}

}  // namespace camrail
