#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/formats/tracking/freed.hpp"
#include "server/formats/tracking/opentrackio.hpp"

namespace camrail {

/// What tells one camera on a line from another.
struct TrackedCamera {
  bool is_freed = false;
  /// FreeD's camera id or OpenTrackIO's source number.
  std::optional<std::uint32_t> id{};
  /// OpenTrackIO's, or empty.
  std::string source_id{};

  /// As in "FreeD camera 1".
  std::string name() const;

  auto operator<=>(const TrackedCamera&) const = default;
};

/// A sample of either protocol.
using TrackedFrame = std::variant<FreedPacket, OpenTrackSample>;

TrackedCamera camera_of(const TrackedFrame& frame);

/// Nothing if the frame has none.
std::optional<TrackedPose> pose_of(const TrackedFrame& frame);

}  // namespace camrail
