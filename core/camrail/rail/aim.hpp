#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "camrail/curve/cubic.hpp"
#include "camrail/curve/key_curve.hpp"
#include "camrail/rail/gaze.hpp"
#include "camrail/rail/point_keys.hpp"
#include "camrail/rail/rail.hpp"
#include "camrail/rail/swerves.hpp"

namespace camrail {

/// Where the camera looks, on a rail with `aim` or aim keys. Through a run of keys of one kind it follows
/// that kind's own rule, and between all others it turns. Immutable.
class Aim {
 public:
  /// `spec` is valid and has an aim. `rail` is baked as far as its aim, and must outlive this. Throws
  /// `TableFull`.
  Aim(const RailSpec& spec, const Rail::Baked& rail);

  /// Gazes refer back to this object.
  Aim(const Aim&) = delete;
  Aim& operator=(const Aim&) = delete;

  /// The orientation for `pose`, which is of the first lap and has no aim yet. Constant time, no allocation.
  /// Its sign is continuous over a pass.
  Quat orientation(const Pose& pose) const noexcept;

  /// The point looked at. Only for a rail that has one.
  Vec3 target(Place place) const noexcept {
    return look_ahead_m_ ? ahead_of(place.distance_m) : targets_.at(place);
  }

  /// Whether a lap of a closed rail ends on the negative of the orientation that it starts with.
  bool lap_changes_sign() const noexcept { return lap_changes_sign_; }

  /// Appends times within the pass between which the orientation is smooth.
  void append_breaks(std::vector<double>& breaks_s) const;

  std::size_t memory_bytes() const noexcept;

 private:
  /// An orientation that the camera has at a place, and how it goes on to the next.
  struct Node {
    Place place{};
    Quat orientation{1, 0, 0, 0};
    /// The run to follow, and the sign to give it; `kOrientation` for a turn.
    AimKind kind = AimKind::kOrientation;
    std::uint32_t gaze = 0;
    float sign = 1;
    /// The rotation vector from `orientation`, by the share of the gap to the next node.
    Cubic turn{};
  };

  std::vector<Node> keys_over_a_pass(const RailSpec& spec) const;
  std::vector<double> sight_breaks_s() const;
  void add_run(Node first, Place last, std::span<const double> breaks_s, bool repeats, const Vec3& north);
  void join_nodes();
  Vec3 rate_at(std::size_t turn, bool leaving, std::span<const KeyStep<Vec3>> steps) const;

  /// Nodes cover one pass from the first of them, so on a closed rail their times may run into the next lap.
  double on_lap_s(double time_s) const noexcept;
  Vec3 ahead_of(double distance_m) const noexcept;
  Vec3 sight(double time_s) const noexcept;
  Quat in_run(const Node& run, double time_s) const noexcept;
  Quat in_run(const Node& run, const Pose& pose, bool next_lap) const noexcept;

  const Rail::Baked& rail_;
  KeyPass pass_;
  std::optional<double> look_ahead_m_;
  KeyCurve<Vec3> targets_;
  Swerves swerves_;
  std::vector<Gaze> gazes_;
  std::vector<Node> nodes_;
  BucketIndex index_;
  bool lap_changes_sign_ = false;
};

}  // namespace camrail
