#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "camrail/curve/key_curve.hpp"
#include "camrail/playback/source.hpp"

namespace camrail {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// How hard a rail's motion is: see docs/motion-check.md. This is no safety controller for a physical rig.

enum class Quantity { kSpeedMps, kAccelMps2, kJerkMps3, kTurnRateDps };

constexpr std::size_t kQuantities = 4;
constexpr std::size_t kMaxBreaches = 10'000;
constexpr std::size_t kMaxUnboundedPlaces = 100;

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

struct BlendReport {
  /// The incoming one.
  std::size_t shot = 0;
  double from_s = 0;
  double to_s = 0;
  std::array<Peak, kQuantities> peaks{};
};

struct MotionReport {
  const Peak& peak(Quantity quantity) const noexcept { return peaks[static_cast<std::size_t>(quantity)]; }

  std::array<Peak, kQuantities> peaks{};
  /// The first `kMaxBreaches`, in order of time.
  std::vector<Breach> breaches{};
  std::size_t breach_count = 0;
  std::vector<BlendReport> blends{};
};

/// Checks one pass, and a closed rail's seam, in time linear in the rail's size. Throws `InvalidInput` if
/// the camera spins too often for that.
MotionReport check_motion(const Rail& rail);

/// The same, or a sequence: each shot against its rail's limits, and a blend against the stricter of two. A
/// cut is no step.
MotionReport check_motion(const Source& source);

/// The stretch of a source that a playback plays, and how fast, either way.
struct PlayedStretch {
  double in_s = 0;
  double out_s = kInfinity;
  double speed = 1;
};

/// The same over that stretch, at that speed, which is positive. Places keep the source's own times.
MotionReport check_motion(const Source& source, const PlayedStretch& played);

/// By how much a move's time must stretch for the worst of `breach` to come down to its limit.
double stretch_for(const Breach& breach) noexcept;

/// The shortest duration, to 0.1%, at which a fresh bake and check of `spec` found no breach. `rail` is baked
/// from `spec`, and `report` is its check. Empty if it has no limits, is not evenly timed, or cannot keep
/// them.
std::optional<double> shortest_duration_s(RailSpec spec, const Rail& rail, const MotionReport& report);

}  // namespace camrail
