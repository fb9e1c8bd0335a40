#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "camrail/playback/cue.hpp"
#include "camrail/playback/leg.hpp"

namespace camrail {

// What can be asked of a playback. The schema's messages of the same names say what each does.

struct PlaybackSettings {
  double rate = 1;
  double in_s = 0;
  std::optional<double> out_s{};
  Loop loop = Loop::kOnce;
  double lead_s = 0;
  std::optional<FrameRate> frame_rate{};
  std::string start_timecode{};
  /// Null to follow the latest.
  SourcePtr pinned{};
  /// Each is empty for none.
  std::string chase_timecode{};
  std::string slate{};
};

struct Play {
  bool from_start = false;
  double pre_roll_s = 0;
  /// In place of the setting, until the playback next stands still.
  std::optional<double> rate{};
  double run_up_s = 0;
};

struct Pause {};

struct Stop {};

struct Seek {
  Cue to;
};

struct Step {
  std::int32_t frames = 0;
  std::optional<FrameRate> frame_rate{};
};

/// What is empty stays as it is. A reset is a change to the default.
struct Configure {
  std::optional<double> rate{};
  std::optional<double> in_s{};
  std::optional<std::optional<double>> out_s{};
  std::optional<Loop> loop{};
  std::optional<double> lead_s{};
  /// Taking the rate away takes the start timecode with it.
  std::optional<std::optional<FrameRate>> frame_rate{};
  std::optional<std::string> start_timecode{};
  std::optional<SourcePtr> pinned{};
  /// After `pinned`: pin whatever would be playing.
  bool pin_playing = false;
  std::optional<std::string> chase_timecode{};
  std::optional<std::string> slate{};
};

using Command = std::variant<Play, Pause, Stop, Seek, Step, Configure>;

/// The revision that a command pins by number, or null.
inline SourcePtr pinned_by(const Command& command) {
  const auto* configure = std::get_if<Configure>(&command);
  return configure != nullptr ? configure->pinned.value_or(nullptr) : nullptr;
}

/// Whether a command sets a playback chasing house time.
inline bool sets_chase(const Command& command) {
  const auto* configure = std::get_if<Configure>(&command);
  return configure != nullptr && configure->chase_timecode && !configure->chase_timecode->empty();
}

struct Drive {
  Cue to;
  std::optional<double> rate{};
  std::optional<std::int64_t> at_ns{};
};

}  // namespace camrail
