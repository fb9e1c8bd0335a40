#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "camrail/rail/pose.hpp"

namespace camrail {

/// One number of a nudge: a cubic of server time from `from`, at `speed`, to rest at `to`.
struct Glide {
  std::int64_t start_ns = 0;
  std::int64_t glide_ns = 0;
  double from = 0;
  double speed = 0;
  double to = 0;

  double value_at(std::int64_t server_ns) const noexcept;
  double speed_at(std::int64_t server_ns) const noexcept;
};

/// Where each number is in a `Hand`, as in the schema's `Glide.part`. A vector takes three places.
namespace nudge_part {
inline constexpr std::size_t kPan = 0;
inline constexpr std::size_t kTilt = 1;
inline constexpr std::size_t kRoll = 2;
inline constexpr std::size_t kOffset = 3;
inline constexpr std::size_t kZoom = 6;
inline constexpr std::size_t kLookAt = 7;
inline constexpr std::size_t kLookShare = 10;
inline constexpr std::size_t kCount = 11;
}  // namespace nudge_part

/// An operator's hand on the camera. With every number at 0 it changes nothing.
using Hand = std::array<Glide, nudge_part::kCount>;
using HandPtr = std::shared_ptr<const Hand>;

/// Where some of its numbers are to go.
struct Nudge {
  struct Target {
    double to = 0;
    std::int64_t glide_ns = 0;
  };

  std::array<std::optional<Target>, nudge_part::kCount> parts{};
};

/// Each number goes on from where it is at `at_ns`, and at the speed that it has.
Hand nudged(Hand hand, const Nudge& nudge, std::int64_t at_ns) noexcept;

/// Whether it changes nothing from then on.
bool is_lifted(const Hand& hand, std::int64_t server_ns) noexcept;

/// `pose` is in Blender's space.
void lay_hand(const Hand& hand, std::int64_t server_ns, Pose& pose) noexcept;

}  // namespace camrail
