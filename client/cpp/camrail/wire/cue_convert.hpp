#pragma once

#include <optional>

#include "camrail/playback/cue.hpp"
#include "camrail/playback/frame.hpp"
#include "camrail/v1/frame.pb.h"

namespace camrail {

// What sampling and playbacks share. Reading throws `InvalidInput`.

/// From 1 to 1,000 a second. A refusal names `field`.
FrameRate to_frame_rate(const v1::FrameRate& rate, const char* field);

v1::FrameRate to_message(FrameRate rate);

/// The playhead as a rail takes it; empty for a frame number, a timecode or nothing.
inline std::optional<Playhead> rail_playhead(const v1::Playhead& playhead) noexcept {
  switch (playhead.at_case()) {
    case v1::Playhead::kDistanceM:
      return Playhead::distance(playhead.distance_m());
    case v1::Playhead::kFraction:
      return Playhead::fraction(playhead.fraction());
    case v1::Playhead::kTimeS:
      return Playhead::time(playhead.time_s());
    case v1::Playhead::kParameter:
      return Playhead::parameter(playhead.parameter());
    default:
      return std::nullopt;
  }
}

/// A refusal names a field within the playhead.
Cue to_cue(const v1::Playhead& playhead);
v1::Playhead to_message(const Cue& cue);

/// Fills the names and revisions of the source and of the frame's shot.
void write_names(const Source& source, const CameraFrame& frame, v1::Frame& out);

/// Fills `frame_number` and `timecode`.
void write_labels(const CameraFrame& frame, v1::Frame& out);

/// Fills all of a playback's frame but what `write_names` does.
void write_played(const CameraFrame& frame, v1::Frame& out);

}  // namespace camrail
