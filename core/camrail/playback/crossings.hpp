#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "camrail/playback/leg.hpp"

namespace camrail {

/// The playhead moves onto a marker. Starting on one, or jumping to or over one, is no crossing.
struct Crossing {
  /// Of the leg's source.
  const Marker* marker = nullptr;
  std::int64_t server_ns = 0;
  bool reverse = false;
};

/// The first `most` crossings after `after_ns` and up to `until_ns`, in order. A crossing's time does not
/// depend on these bounds, so adjoining windows give each exactly once.
std::vector<Crossing> crossings(std::span<const Leg> legs, std::int64_t after_ns, std::int64_t until_ns,
                                std::size_t most);

}  // namespace camrail
