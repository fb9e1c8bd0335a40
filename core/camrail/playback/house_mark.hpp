#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/time/timecode.hpp"

namespace camrail {

/// House time, as far as a playback needs it: `frame` of `labels` begins at `at_ns`.
struct HouseMark {
  /// A command for a house frame takes effect this long before its edge, which is known no better.
  static constexpr std::int64_t kSlackNs = 1'000'000;

  Timecode labels;
  std::int64_t frame = 0;
  std::int64_t at_ns = 0;
  /// House seconds for each of the server's; 0 while it is stopped.
  double speed = 1;

  // These throw `std::invalid_argument` at a label that the house does not have.

  /// Within 12 hours either way.
  double seconds_since(std::string_view label, std::int64_t server_ns) const;

  /// When the frame with that label begins, within 12 hours of `server_ns`; empty while it is stopped.
  std::optional<std::int64_t> edge_ns(std::string_view label, std::int64_t server_ns) const;

  std::string label_at(std::int64_t server_ns) const;
};

}  // namespace camrail
