#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "server/inputs/timecode/arrival_line.hpp"
#include "server/inputs/timecode/signal_frame.hpp"

namespace camrail::timecode {

/// What one read of a signal gave.
struct Reading {
  /// Empty if nothing came.
  std::optional<std::int64_t> arrival_ns{};
  /// How far the signal had got by then.
  double position_s = 0;
  std::vector<SignalFrame> frames{};
  bool ended = false;
};

/// Gives each frame its time. A stream that comes much faster than it plays, or ends at once, is a recording,
/// and is played in real time. Any other is live, and is timed by its arrival. It reads no clock.
class Pacer {
 public:
  void add(const Reading& reading);

  /// The frames whose time has come, each with its `start_ns`.
  std::vector<SignalFrame> take(std::int64_t now_ns);

  /// False while enough of a recording is in hand, and after the end.
  bool wants_more(std::int64_t now_ns) const noexcept;

  bool finished() const noexcept { return ended_ && frames_.empty(); }

 private:
  enum class Kind { kUnknown, kLive, kRecording };

  void arrive(double position_s, std::int64_t arrival_ns);
  std::int64_t played_ns(double position_s) const noexcept;

  Kind kind_ = Kind::kUnknown;
  std::deque<SignalFrame> frames_;
  double position_s_ = 0;
  /// The position of the last frame taken.
  double taken_s_ = 0;
  bool ended_ = false;
  /// MIDI has no pace of its own: a desk that shuttles is still live.
  bool self_timed_ = false;
  std::optional<std::int64_t> first_arrival_ns_;
  /// How far the stream has got ahead of the time since then.
  double lead_s_ = 0;
  /// It is live unless it gets further ahead by then.
  std::int64_t trial_end_ns_ = 0;
  ArrivalLine line_;
  /// When position 0 of a recording is played. It starts when it is first asked for.
  std::optional<std::int64_t> origin_ns_;
};

}  // namespace camrail::timecode
