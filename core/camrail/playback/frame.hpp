#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "camrail/camrail.h"
#include "camrail/playback/leg.hpp"

// The camera as every client gets it. The daemon and each runtime call these, and so agree to the bit.

namespace camrail {

using CameraFrame = camrail_frame;

/// The schema's numbers, which the C API shares, count from 1.
constexpr camrail_space number_of(Space space) noexcept { return static_cast<camrail_space>(space) + 1; }

/// Empty for 0, and for a number that is no space.
constexpr std::optional<Space> space_numbered(std::int64_t number) noexcept {
  if (number < CAMRAIL_SPACE_BLENDER || number > CAMRAIL_SPACE_UNREAL) return std::nullopt;
  return static_cast<Space>(number - 1);
}

/// The pose at a playhead. On a sequence, only a time or a fraction will do: others throw `InvalidInput`.
SourcePose sample_source(const Source& source, Playhead playhead);

/// Replaces all of `out`. `before` is any other frame: with the same lens, it spares two arctangents.
void make_frame(const SourcePose& seen, Space space, CameraFrame& out,
                const CameraFrame* before = nullptr) noexcept;

/// Fills `frame_number` and `timecode` from the frame's `time_s`.
void label_frame(const Timecode& timecode, CameraFrame& frame);

/// How one subscriber sees a playback. Equal views get identical frames.
struct View {
  static constexpr double kMaxOffsetS = 5;
  /// Where neither the subscriber nor the playback names one.
  static FrameRate usual_rate() noexcept { return *FrameRate::from_ratio(60, 1); }

  FrameRate rate;
  /// Empty for the source's own.
  std::optional<Space> space{};
  std::int64_t offset_ns = 0;
  double offset_m = 0;

  bool operator==(const View&) const = default;
};

/// Throws `InvalidInput` at an offset.
View make_view(FrameRate rate, std::optional<Space> space, double offset_s, double offset_m);

/// The frame for any server time; its `tick` is the last that is not after it. `leg` is the one in force at
/// `server_ns + view.offset_ns`.
void frame_in_view(const Leg& leg, const View& view, std::int64_t server_ns, CameraFrame& out);

}  // namespace camrail
