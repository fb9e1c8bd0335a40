#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "server/live/house_line.hpp"

namespace camrail {

/// Turns the frames of a timecode signal into lines of house time. It reads no clock. For one thread at a
/// time.
///
/// Frames that agree with the line are fitted, and the line slews to the fit. Three in a row that agree only
/// with each other are a lock, a jump or a stop; fewer are corrupt. With no frames, the last line runs on.
class HouseLock {
 public:
  struct Sighting {
    /// Counted from midnight, at the house's rate.
    std::int64_t frame = 0;
    /// When it began.
    std::int64_t at_ns = 0;
    bool stopped = false;
  };

  /// It starts unlocked, from a line that runs by itself. If that came from a signal, the signal may still be
  /// on it.
  explicit HouseLock(const HouseLine& line, bool from_signal = false)
      : line_(line), from_signal_(from_signal) {}

  /// Returns whether `line` has changed. A new one begins a little after `now_ns`, so that the tickers have
  /// it first.
  bool add(const Sighting& seen, std::int64_t now_ns);

  const HouseLine& line() const noexcept { return line_; }
  /// When a frame last counted; empty until it has locked.
  std::optional<std::int64_t> heard_ns() const noexcept { return heard_ns_; }
  std::uint64_t jumps() const noexcept { return jumps_; }
  std::uint64_t ignored() const noexcept { return ignored_; }
  /// How long a stretch of signal the line's speed comes from.
  std::int64_t fitted_ns() const noexcept {
    return window_.empty() ? 0 : window_.back().at_ns - window_.front().at_ns;
  }

 private:
  /// The house's clock at a server time, by the signal.
  struct Reading {
    std::int64_t at_ns = 0;
    std::int64_t house_ns = 0;
  };

  Reading reading_of(const Sighting& seen, const HouseLine& line) const noexcept;
  bool follows(const Sighting& earlier, const Sighting& later) const noexcept;
  bool take_strays(std::int64_t now_ns);
  bool hold(std::int64_t frame, std::int64_t now_ns);
  HouseLine carried_on(std::int64_t now_ns) const noexcept;
  HouseLine fitted(HouseLine line) const noexcept;

  HouseLine line_;
  bool from_signal_;
  std::deque<Reading> window_;
  std::deque<Sighting> strays_;
  std::optional<std::int64_t> heard_ns_;
  std::uint64_t jumps_ = 0;
  std::uint64_t ignored_ = 0;
};

}  // namespace camrail
