#pragma once

#include <cstdint>
#include <span>

#include "camrail/v1/frame.pb.h"
#include "server/live/house_line.hpp"

// When frames go out. The tickers and the reader of takes share this, and so agree.

namespace camrail {

/// The ticks of a rate, on the server's clock or on the house's.
struct Grid {
  FrameRate rate;
  /// With no house time, it is on the server's after all.
  bool on_house = false;
};

struct Beat {
  std::int64_t server_ns = 0;
  std::int64_t tick = 0;
  /// The next comes after this. A correction of house time can then bring no tick back.
  std::int64_t rest_until_ns = 0;
};

Beat beat_after(const Grid& grid, std::span<const HouseLine> house, std::int64_t after_ns) noexcept;

/// What a frame's `timecode` counts.
struct Labelling {
  FrameRate rate;
  /// Which of the ticks within that label it is, from 0.
  std::uint32_t sub_frame = 0;
};

/// Of a frame that has its playhead's label, which counts at `label_rate`.
Labelling own_labelling(const v1::Frame& frame, FrameRate label_rate, FrameRate tick_rate) noexcept;

/// Gives the frame of that beat its tick and the house's label. `house` is not empty.
Labelling label_by_house(std::span<const HouseLine> house, const Grid& grid, const Beat& beat,
                         v1::Frame& frame);

}  // namespace camrail
