#pragma once

#include <cstdint>
#include <optional>

namespace camrail::timecode {

/// When each position of a live stream happened, judged by when it arrived. Delay only ever adds, so the line
/// rests on the earliest arrivals; it rises slowly by itself, to follow a writer whose clock is slow.
class ArrivalLine {
 public:
  /// Says that the stream had got to `position_s` by `arrival_ns`. Returns true if the line has moved later
  /// for good, because samples were lost: nothing that came while it was not `sure` can be placed.
  bool add(double position_s, std::int64_t arrival_ns);

  /// False while arrivals are late, and it cannot yet tell a stall that will be made up from a loss.
  bool sure() const noexcept { return !late_; }

  std::int64_t time_ns(double position_s) const noexcept;

 private:
  struct Late {
    std::int64_t since_ns;
    std::int64_t origin_ns;
  };

  // An origin is when position 0 happened.
  std::optional<std::int64_t> origin_ns_;
  std::int64_t last_origin_ns_ = 0;
  std::int64_t last_arrival_ns_ = 0;
  /// How much the delay changes from one arrival to the next.
  double jitter_ns_ = 0;
  std::optional<Late> late_;
};

}  // namespace camrail::timecode
