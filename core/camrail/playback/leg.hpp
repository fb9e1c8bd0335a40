#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "camrail/playback/nudge.hpp"
#include "camrail/playback/source.hpp"
#include "camrail/time/timecode.hpp"

namespace camrail {

enum class PlaybackMode { kPaused, kPreRoll, kPlaying, kDriven };

enum class Loop { kOnce, kLoop, kPingPong };

struct RunUp {
  double rate = 0;
  /// 0 for none.
  std::int64_t ramp_ns = 0;
  std::int64_t end_ns = 0;
};

/// The playhead as a formula of server time, from `start_ns` until the next leg starts. Nothing adds up
/// steps, so every machine that holds the leg gets the same answer. The fields are those of the schema's
/// `Leg`.
struct Leg {
  std::int64_t start_ns = 0;
  PlaybackMode mode = PlaybackMode::kPaused;
  double time_s = 0;
  double rate = 0;
  std::int64_t brake_ns = 0;
  double in_s = 0;
  double out_s = 0;
  Loop loop = Loop::kOnce;
  std::uint64_t cut = 0;
  std::int64_t lap = 0;
  /// The playback's frame rate and labels, if it has a rate.
  std::optional<Timecode> timecode{};
  /// Never null.
  SourcePtr source{};
  std::int64_t age_ns = 0;
  /// Null for none.
  HandPtr hand{};
  RunUp run_up{};
  /// It changes with each roll, which tells takes apart. No client is sent it.
  std::uint32_t roll = 0;

  /// When its formula began.
  std::int64_t origin_ns() const noexcept { return start_ns - age_ns; }
};

/// Where a leg has got to.
struct Moment {
  double time_s = 0;
  /// Signed; it turns round with a ping-pong.
  double rate = 0;
  std::uint64_t cut = 0;
  std::int64_t lap = 0;
};

/// A shorter range does not repeat, which keeps the count of passes within 64 bits.
inline constexpr double kMinRepeatS = 1e-3;

/// Whether the leg's range is the whole of a closed rail, so that a loop has no seam.
bool spans_lap(const Leg& leg) noexcept;

/// Before its start a leg stands at its start.
Moment moment_at(const Leg& leg, std::int64_t server_ns) noexcept;

/// The camera then. The quaternion's sign stays continuous from lap to lap.
SourcePose pose_at(const Leg& leg, const Moment& moment, double offset_m = 0) noexcept;

/// The leg in force: the last that has started, or else the first. `legs` is sorted and not empty.
const Leg& leg_at(std::span<const Leg> legs, std::int64_t server_ns) noexcept;

}  // namespace camrail
