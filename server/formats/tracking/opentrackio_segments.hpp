#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/tracking/opentrackio_frame.hpp"

namespace camrail {

/// Puts OpenTrackIO's segments together by their offsets, in whatever order they come.
///
/// Senders differ: some give all segments of a sample one sequence number, and SMPTE's reference code gives
/// each the next. Both are read.
class SegmentJoiner {
 public:
  static constexpr std::size_t kLongestSampleBytes = 65536;
  /// Of all senders together, so at most 8 MB.
  static constexpr std::size_t kMostWaiting = 256;
  static constexpr std::int64_t kLongestWaitNs = 500'000'000;

  struct Joined {
    std::string payload;
    /// The sequence numbers of its first and last segments.
    std::uint16_t first = 0;
    std::uint16_t last = 0;
  };

  /// The sample, if this segment completes it. Only segments of one `sender` are joined. Arrivals do not
  /// decrease. Throws `InvalidInput` at a segment that can be part of no sample.
  std::optional<Joined> add(const OpenTrackFrame& frame, std::string_view sender, std::int64_t arrival_ns);

  /// Drops what has waited too long. Returns how many segments were dropped since the last call, for that or
  /// for room.
  std::size_t give_up(std::int64_t now_ns);

 private:
  struct Segment {
    std::string sender;
    OpenTrackFrame::Encoding encoding;
    std::uint16_t sequence;
    std::size_t offset;
    bool is_last;
    std::string payload;
    std::int64_t arrival_ns;
  };

  using Place = std::list<Segment>::iterator;

  static bool follows(const Segment& before, const Segment& after, bool numbers_each);

  void drop_stale(std::int64_t now_ns);
  /// All segments of the sample that the newest is part of, in order; or none.
  std::vector<Place> chain(bool numbers_each);

  /// Oldest first.
  std::list<Segment> waiting_;
  /// When each sender last showed that it gives a sample one number. Consecutive numbers from it are two
  /// samples, whose halves may fit together after a loss.
  std::map<std::string, std::int64_t, std::less<>> shared_a_number_ns_;
  std::size_t dropped_ = 0;
};

}  // namespace camrail
