#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "camrail/rail/rail.hpp"

namespace camrail {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// How hard a rail's motion is: see docs/motion-check.md. This is no safety controller for a physical rig.

enum class Quantity { kSpeedMps, kAccelMps2, kJerkMps3, kTurnRateDps };

constexpr std::size_t kQuantities = 4;
constexpr std::size_t kMaxBreaches = 10'000;
constexpr std::size_t kMaxUnboundedPlaces = 100;

struct Place {
  double time_s = 0;
  double distance_m = 0;
};

struct Peak {
  /// The largest finite value, and its first place.
  double value = 0;
  Place place{};
  /// The first `kMaxUnboundedPlaces` where there is no bound.
  std::vector<Place> unbounded_at{};
  std::size_t unbounded_count = 0;
};

/// A stretch over a limit.
struct Breach {
  Quantity quantity = Quantity::kSpeedMps;
  double limit = 0;
  Place from{};
  Place to{};
  /// The worst within it, which is infinite if there is no bound.
  double value = 0;
  Place worst{};
};

struct MotionReport {
  const Peak& peak(Quantity quantity) const noexcept { return peaks[static_cast<std::size_t>(quantity)]; }

  std::array<Peak, kQuantities> peaks{};
  /// The first `kMaxBreaches`, in order of time.
  std::vector<Breach> breaches{};
  std::size_t breach_count = 0;
};

/// Checks one pass, and a closed rail's seam, in time linear in the rail's size. Throws `InvalidInput` if
/// the camera spins too often for that.
MotionReport check_motion(const Rail& rail);

/// The shortest duration, to 0.1%, at which a fresh bake and check of `spec` found no breach. `rail` is baked
/// from `spec`, and `report` is its check. Empty if it has no limits, is not evenly timed, or cannot keep
/// them.
std::optional<double> shortest_duration_s(RailSpec spec, const Rail& rail, const MotionReport& report);

}  // namespace camrail
