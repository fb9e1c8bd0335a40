#pragma once

#include <optional>
#include <vector>

#include "camrail/playback/source.hpp"
#include "camrail/rail/gaze.hpp"
#include "camrail/rail/swerves.hpp"

namespace camrail {

/// The aim of a shot that has a `target`, by the time since the shot's start. Immutable.
class ShotAim {
 public:
  /// The shot starts at `start_s` of its sequence. Throws `TableFull` past `most_rows`.
  ShotAim(const ShotSpec& shot, const Source::Fit& fit, double start_s, std::size_t most_rows);

  /// Its gaze refers back to it.
  ShotAim(const ShotAim&) = delete;
  ShotAim& operator=(const ShotAim&) = delete;

  /// Aims, focuses, zooms and shakes `pose`, which is the rail's with no shake, and may be `moved` along it.
  /// Constant time, no allocation.
  void apply(double into_s, bool moved, Pose& pose) const noexcept;

  void append_breaks(std::vector<double>& breaks_s) const { gaze_->append_breaks(breaks_s); }
  std::size_t rows() const noexcept { return gaze_->rows(); }
  std::size_t memory_bytes() const noexcept;

 private:
  Vec3 target(double into_s) const noexcept;
  Vec3 sight(double into_s) const noexcept;

  Rail camera_;
  Rail target_;
  Vec3 offset_;
  double start_s_;
  double length_s_;
  double in_s_;
  double rate_;
  double zoom_mm_per_m_ = 0;
  Swerves swerves_;
  std::optional<Gaze> gaze_;
};

}  // namespace camrail
