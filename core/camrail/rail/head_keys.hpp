#pragma once

#include <vector>

#include "camrail/curve/key_curve.hpp"
#include "camrail/rail/head_angles.hpp"
#include "camrail/rail/spec.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// The angles of a camera head, on a rail with `pan_deg` or `tilt_deg` keys. Immutable.
class HeadKeys {
 public:
  /// `spec` is valid.
  HeadKeys(const RailSpec& spec, const Timing& timing);

  // Constant time, no allocation.
  double roll_deg(Place place) const noexcept { return roll_deg_.at(place); }
  /// As written: before placement, and not wrapped.
  HeadAngles angles(Place place) const noexcept {
    return {pan_deg_.at(place), tilt_deg_.at(place), roll_deg_.at(place)};
  }
  Quat orientation(Place place) const noexcept { return placement_ * head_orientation(angles(place)); }

  /// Whether a lap of a closed rail makes an odd number of turns.
  bool lap_changes_sign() const noexcept { return lap_changes_sign_; }

  void append_breaks(std::vector<double>& breaks_s) const;
  std::size_t memory_bytes() const noexcept;

 private:
  KeyCurve<double> angle_curve(const RailSpec& spec, const Timing& timing,
                               std::optional<double> PointSpec::*key);

  Quat placement_;
  bool lap_changes_sign_ = false;
  KeyCurve<double> pan_deg_;
  KeyCurve<double> tilt_deg_;
  KeyCurve<double> roll_deg_;
};

}  // namespace camrail
