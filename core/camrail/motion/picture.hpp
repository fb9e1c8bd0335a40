#pragma once

#include <span>
#include <vector>

#include "camrail/motion/deviation.hpp"
#include "camrail/rail/rail.hpp"

// What a rail shows, as samples from which a timed curve with orientation and lens keys shows the same. It
// can then be cut or retimed at will, whatever timing, frame, bank and aim made it.

namespace camrail {

/// To which such a rail is simplified.
constexpr Tolerance kFaithful{2.5e-5, 5e-3, 1e-4};

/// The camera at one time, with no shake.
struct Glimpse {
  struct Side {
    Vec3 velocity_mps{};
    Vec3 accel_mps2{};
  };

  double time_s = 0;
  Vec3 position{};
  Quat orientation{1, 0, 0, 0};
  Lens lens{};
  /// Their velocities are equal to the bit unless it has a step.
  Side arriving{};
  Side leaving{};

  bool jolts() const noexcept { return arriving.velocity_mps != leaving.velocity_mps; }
};

/// From one time of a pass to a later one, close enough together that the motion between two is plain. Throws
/// `InvalidInput` if that takes millions.
std::vector<Glimpse> glimpses_of(const Rail& rail, double from_s, double to_s);

/// An open rail through the glimpses of `rail`, which was baked from `spec`. At each, its time runs at the
/// rate in `rates`, and between them that changes steadily; it is at each at the time in `times_s`.
RailSpec through_glimpses(const RailSpec& spec, const Rail& rail, std::span<const Glimpse> glimpses,
                          std::span<const double> times_s, std::span<const double> rates);

/// Closes `made`, a whole pass of `spec`, if that is closed and this ends on the camera that it starts with.
void close_like(const RailSpec& spec, RailSpec& made);

/// That stretch of `rail` in few points, at its own pace.
RailSpec picture_of(const RailSpec& spec, const Rail& rail, double from_s, double to_s,
                    Tolerance tolerance = kFaithful);

}  // namespace camrail
