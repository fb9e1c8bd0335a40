#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "camrail/playback/leg.hpp"
#include "camrail/v1/playback_calls.pb.h"

namespace camrail {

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

/// Throws `InvalidInput`. `playback_rate` is the playback's own frame rate, if it has one.
View to_view(const v1::WatchFramesRequest& request, std::optional<FrameRate> playback_rate);

/// The frame for any server time; its `tick` is the last that is not after it. The daemon and every follower
/// call this, and so agree to the bit. Returns the rate that its labels count at.
FrameRate write_frame(std::span<const Leg> legs, const View& view, std::int64_t server_ns, v1::Frame& out);

}  // namespace camrail
