#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "camrail/playback/source.hpp"
#include "camrail/time/timecode.hpp"

namespace camrail {

struct MarkerCue {
  std::string name;
  /// Where it was last found, which spares a queued seek a search each time that the future is planned.
  mutable const Source* source = nullptr;
  mutable std::size_t index = 0;
};

/// The point of a rail nearest to a position; see `Rail::nearest_m`.
struct NearestCue {
  /// Far beyond any rail, and small enough to square.
  static constexpr double kFarthest = 1e12;

  Vec3 position{};
  std::optional<double> hint_m{};
  /// Of `position`; empty for the rail's own.
  std::optional<Space> space{};
};

/// A place on a source, in terms that are resolved when the command takes effect.
struct Cue {
  /// The integer is a frame number, and the string a timecode.
  std::variant<Playhead, std::int64_t, std::string, MarkerCue, NearestCue> at{};
  /// What frames count, and the label of frame 0.
  std::optional<FrameRate> frame_rate{};
  std::string start_timecode{};
};

// These throw `InvalidInput`, naming a field of the schema's `Playhead`.

/// A `Timecode`, with a refusal that names `start_timecode`.
Timecode make_timecode(FrameRate rate, const std::string& start_timecode);

/// How the cue labels frames; empty if it has no rate.
std::optional<Timecode> timecode_of(const Cue& cue);

/// The cue as a plain playhead of `source`. `timecode` is `timecode_of(cue)`.
Playhead playhead_of(const Source& source, const Cue& cue, const std::optional<Timecode>& timecode);

/// The time of a cue that is a timecode.
double time_of_label(const Cue& cue);

/// The source's time at a playhead. A time comes back as it is, even from beyond the ends.
double time_on(const Source& source, Playhead playhead);

}  // namespace camrail
