#pragma once

#include <cstddef>

#include "camrail/curve/piecewise_cubic.hpp"
#include "camrail/rail/timing.hpp"

namespace camrail {

/// The nearest that a lens focuses.
constexpr double kNearestFocusM = 1e-3;

/// The lens, by time. Immutable.
class LensKeys {
 public:
  /// `spec` is valid.
  LensKeys(const RailSpec& spec, const Timing& timing);

  /// What holds where no point has a key.
  const Lens& unkeyed() const noexcept { return unkeyed_; }
  bool has_keys() const noexcept {
    return focal_length_mm_.size() + focus_per_m_.size() + f_stop_.size() > 0;
  }

  /// Constant time, no allocation.
  Lens at(double time_s) const noexcept;

  std::size_t memory_bytes() const noexcept;

 private:
  Lens unkeyed_;
  PiecewiseCubic focal_length_mm_;
  PiecewiseCubic focus_per_m_;
  PiecewiseCubic f_stop_;
};

}  // namespace camrail
