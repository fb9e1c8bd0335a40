#pragma once

#include <cstddef>

#include "camrail/playback/source.hpp"
#include "camrail/rail/baked.hpp"

namespace camrail {

/// What happens within this share of the duration counts as a step: a rate over less is mostly rounding.
constexpr double kInstantShare = 1e-10;

/// In m/s or m/s²: less than this is rest.
constexpr double kAtRest = 1e-6;

/// The camera's position, and its derivatives by time.
struct Travel {
  Vec3 position{};
  Vec3 velocity_mps{};
  Vec3 accel_mps2{};
  Vec3 jerk_mps3{};
};

/// The camera's orientation, and how fast it turns about its own axes.
struct Turn {
  Quat orientation{1, 0, 0, 0};
  Vec3 rate_rad_per_s{};
};

/// In closed form, at a time within one pass, and with no shake. Right at a break it may be either side's.
Travel travel_on(const Rail::Baked& rail, double time_s) noexcept;

/// A rail as it plays over one cell.
struct PlayedRail {
  const Rail::Baked* rail = nullptr;
  std::size_t span = 0;
  /// When its own time would have been 0.
  double origin_s = 0;
  double rate = 1;
};

/// A blend, and the rail that it leaves.
struct BlendFrom {
  PlayedRail outgoing{};
  double start_s = 0;
  double length_s = 0;
};

/// Measures the motion over a time, longer than an instant, that lies within one cell of each rail that
/// plays. At and beyond its ends, it gives the limit from inside.
class MotionProbe {
 public:
  /// `source` must outlive this.
  MotionProbe(const Source& source, PlayedRail played, std::optional<BlendFrom> blend, double from_s,
              double to_s) noexcept;

  /// In closed form.
  Travel travel(double time_s) const noexcept;

  /// From two orientations a moment apart, sampled as a client would.
  Turn turn(double time_s) const noexcept;

  /// How far rounding may put a rate of turn off.
  double rounding_rad_per_s() const noexcept { return rounding_rad_ / moment_s_; }

 private:
  const Source& source_;
  PlayedRail played_;
  std::optional<BlendFrom> blend_;
  double first_s_;
  double last_s_;
  double rounding_rad_;
  double moment_s_;
};

}  // namespace camrail
