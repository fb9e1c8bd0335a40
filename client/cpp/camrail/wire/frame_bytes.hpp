#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "camrail/rail/pose.hpp"
#include "camrail/v1/geometry.pb.h"

// The commonest request and its answer, straight from and to bytes, with no message object between.

namespace camrail {

/// A `ClientMessage` whose `sample` has a distance, a fraction, a time or a parameter, and no labels.
struct PlainSample {
  std::uint64_t id = 0;
  std::string_view rail;
  Playhead playhead{};
  v1::Space space = v1::SPACE_UNSPECIFIED;
  std::uint64_t revision = 0;
};

/// Empty for anything else, or anything unusual: that must be parsed in full.
std::optional<PlainSample> read_plain_sample(std::string_view envelope) noexcept;

/// Writes the `ServerMessage` that answers one, exactly as protobuf would. For one thread.
class SampleWriter {
 public:
  /// `rail` is a valid name, and `pose` is in Blender's space. The result lasts until the next call.
  std::string_view write(std::uint64_t id, std::string_view rail, std::uint64_t revision, const Pose& pose,
                         Space space) noexcept;

 private:
  std::array<std::uint8_t, 768> bytes_{};
  /// Most rails keep one lens, whose fields of view are then worked out once.
  Lens lens_{.focal_length_mm = 0};
  std::array<double, 2> fields_deg_{};
};

}  // namespace camrail
