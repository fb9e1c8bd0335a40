#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "camrail/curve/arc_length.hpp"
#include "camrail/rail/basis.hpp"
#include "camrail/rail/spec.hpp"
#include "camrail/rail/twist.hpp"

namespace camrail {

/// The camera's attitude before bank and roll: level, rotation-minimizing or Frenet. Immutable.
class BaseFrame {
 public:
  /// `curve` must outlive this. `north` is as for `level_basis`.
  BaseFrame(const ArcLengthMap& curve, FrameKind kind, bool closed, const Vec3& north);

  /// The frame at `point`, where the curve has `motion`, leaning right by `lean_rad`. Constant time, no
  /// allocation. The orientation's sign is continuous along the curve.
  Attitude at(const CurvePoint& point, const Motion& motion, double lean_rad) const noexcept;

  /// Whether a lap of a closed curve ends on the negative of the orientation that it starts with.
  bool lap_changes_sign() const noexcept { return lap_changes_sign_; }

  std::size_t memory_bytes() const noexcept;

 private:
  static constexpr std::uint32_t kLevel = UINT32_MAX;

  /// A span, or the part of one that is on one side of the steepness limit.
  struct Leg {
    /// The frame at the start, before its stretch's roll.
    Quat orientation{1, 0, 0, 0};
    double start_u = 0;
    std::uint32_t span = 0;
    /// `kLevel`, or how this leg carries the frame. Frenet's frame carries nothing, and has 0.
    std::uint32_t carry = 0;
  };

  struct Carry {
    Twist twist;
    std::uint32_t stretch = 0;
  };

  void cut_legs();
  void bake_rotation_minimizing(bool closed);
  void bake_level(bool closed);
  void bake_steep_run(std::size_t first, bool closed);
  void bake_frenet();
  void align_signs(bool closed);
  Basis carry_through(std::size_t leg, const Basis& entering, std::size_t stretch);

  CurvePoint leg_start(std::size_t leg) const noexcept;
  CurvePoint leg_end(std::size_t leg) const noexcept;
  Vec3 tangent_at(const CurvePoint& point) const noexcept { return curve_.motion(point).tangent; }
  Attitude in_leg(std::size_t leg, const CurvePoint& point) const noexcept;
  Attitude evaluate_leg(const Leg& leg, const CurvePoint& point, const Vec3& tangent,
                        double lean_rad) const noexcept;
  Attitude on_leg(const Leg& leg, const CurvePoint& point, const Motion& motion,
                  double lean_rad) const noexcept;

  const ArcLengthMap& curve_;
  FrameKind kind_;
  Vec3 north_;
  std::vector<Leg> legs_;
  /// The first leg of each span, then the number of legs.
  std::vector<std::uint32_t> first_legs_;
  std::vector<Carry> carries_;
  std::vector<Stretch> stretches_;
  bool lap_changes_sign_ = false;
};

inline Attitude BaseFrame::at(const CurvePoint& point, const Motion& motion, double lean_rad) const noexcept {
  std::size_t i = first_legs_[point.span];
  while (i + 1 < first_legs_[point.span + 1] && legs_[i + 1].start_u <= point.u) ++i;
  return on_leg(legs_[i], point, motion, lean_rad);
}

inline Attitude BaseFrame::on_leg(const Leg& leg, const CurvePoint& point, const Motion& motion,
                                  double lean_rad) const noexcept {
  // A leg too short to resolve can be marked level and still hold a vertical tangent.
  if (leg.carry == kLevel && std::abs(motion.tangent.z) < 0.99) [[likely]] {
    return rolled(level_attitude(motion, leg.orientation), lean_rad);
  }
  if (leg.carry != kLevel && kind_ != FrameKind::kFrenet) {
    const Carry& carry = carries_[leg.carry];
    const double roll_rad =
        stretches_[carry.stretch].roll_rad(point.distance_m) + carry.twist.at_rad(point.u);
    return swung(leg.orientation, motion, roll_rad + lean_rad);
  }
  // Copies, so that the path above can keep the originals in registers.
  auto [basis, orientation] = evaluate_leg(leg, CurvePoint(point), Vec3(motion.tangent), lean_rad);
  return {basis, orientation};
}

}  // namespace camrail
