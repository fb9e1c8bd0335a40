#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/curve/monotone_keys.hpp"
#include "camrail/rail/gaze.hpp"
#include "camrail/rail/pose.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// Where the camera looks, by time, on a rail with `aim` or aim keys. Immutable.
class Aim {
 public:
  /// `spec` is valid and has an aim. The other arguments must outlive this. Throws `TableFull`.
  Aim(const RailSpec& spec, const ArcLengthMap& curve, const Timing& timing, const PiecewiseCubic& roll_deg);

  /// Gazes refer back to this object.
  Aim(const Aim&) = delete;
  Aim& operator=(const Aim&) = delete;

  /// The orientation for the time, distance, position and roll of `pose`. Constant time, no allocation. Its
  /// sign is continuous over a pass.
  Quat orientation(const Pose& pose) const noexcept;

  /// The point looked at. Only for a rail that has one.
  Vec3 target(double time_s, double distance_m) const noexcept;

  /// Whether a lap of a closed rail ends on the negative of the orientation that it starts with.
  bool lap_changes_sign() const noexcept { return lap_changes_sign_; }

  /// Increasing times, 0 and the duration among them, between which the orientation is smooth.
  std::vector<double> breaks_s() const;

  std::size_t memory_bytes() const noexcept;

 private:
  static constexpr std::uint32_t kNoGaze = UINT32_MAX;

  /// An orientation that the camera has at a time, and how it goes on to the next.
  struct Node {
    double time_s = 0;
    Quat orientation{1, 0, 0, 0};
    /// The rotation vector from `orientation`, by the share of the time to the next node.
    Cubic turn{};
    /// Or the gaze to follow, and the sign to give it.
    std::uint32_t gaze = kNoGaze;
    float sign = 1;
  };

  /// A key's time, and its orientation unless it has a target.
  struct AimKey {
    double time_s = 0;
    std::optional<Quat> orientation{};
  };

  std::vector<AimKey> keys_over_a_pass(const RailSpec& spec) const;
  std::vector<double> sight_breaks_s() const;
  void add_gaze(double from_s, double to_s, std::span<const double> breaks_s, bool repeats,
                const Vec3& north);
  void join_nodes();
  Vec3 rate_at(std::size_t node, std::span<const Vec3> steps) const;

  /// Nodes cover one pass from the first of them, so on a closed rail their times may run into the next lap.
  double on_lap_s(double time_s) const noexcept;
  Vec3 sight(double time_s) const noexcept;
  Quat gaze_at(std::uint32_t gaze, double time_s) const noexcept;

  const ArcLengthMap& curve_;
  const Timing& timing_;
  const PiecewiseCubic& roll_deg_;
  bool closed_;
  std::optional<double> look_ahead_m_;
  KeyedPath targets_;
  std::vector<Gaze> gazes_;
  std::vector<Node> nodes_;
  BucketIndex index_;
  bool lap_changes_sign_ = false;
};

}  // namespace camrail
