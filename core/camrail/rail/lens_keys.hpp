#pragma once

#include <cstddef>

#include "camrail/curve/key_curve.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// The nearest that a lens focuses.
constexpr double kNearestFocusM = 1e-3;

/// The range of a focal length, an f-stop and a sensor's size.
constexpr double kLeastOptics = 1e-3;
constexpr double kMostOptics = 1e6;

/// The lens, as its keys have it. Immutable.
class LensKeys {
 public:
  /// `spec` is valid.
  LensKeys(const RailSpec& spec, const Timing& timing);

  /// What holds where no point has a key.
  const Lens& unkeyed() const noexcept { return unkeyed_; }
  bool has_keys() const noexcept {
    return !focal_length_mm_.empty() || !focus_per_m_.empty() || !f_stop_.empty();
  }

  /// Constant time, no allocation.
  Lens at(Place place) const noexcept;

  void append_breaks(std::vector<double>& breaks_s) const;

  std::size_t memory_bytes() const noexcept;

 private:
  Lens unkeyed_;
  KeyCurve<double> focal_length_mm_;
  KeyCurve<double> focus_per_m_;
  KeyCurve<double> f_stop_;
};

}  // namespace camrail
