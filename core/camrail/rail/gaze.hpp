#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/rail/basis.hpp"

namespace camrail {

/// The `level` frame along a line of sight, over a range of time. Immutable.
class Gaze {
 public:
  /// From the camera to its target, by time. It is continuous, and may be zero.
  using Sight = std::function<Vec3(double time_s)>;

  /// `breaks_s` holds the range's two ends and, in order between them, every time at which `sight` is not
  /// smooth. A `closed` range repeats. `north` is as for `level_basis`. Throws `TableFull` past
  /// `most_rows`.
  Gaze(Sight sight, std::span<const double> breaks_s, bool closed, const Vec3& north,
       std::size_t most_rows = kMaxTableRows);

  std::size_t rows() const noexcept { return legs_.size(); }

  /// The orientation at a time in the range, where `sight` is known, leaning right by `lean_rad`. Constant
  /// time, no allocation. Its sign is continuous.
  Quat at(double time_s, const Vec3& sight, double lean_rad) const noexcept;

  /// Appends times between which the orientation is smooth and the line of sight turns little.
  void append_breaks(std::vector<double>& breaks_s) const;

  std::size_t memory_bytes() const noexcept;

 private:
  static constexpr std::uint32_t kLevel = UINT32_MAX;

  /// A time over which the line of sight turns little and stays on one side of the steepness limit.
  struct Leg {
    /// The frame at the start, before its stretch's roll.
    Quat orientation{1, 0, 0, 0};
    double start_s = 0;
    /// `kLevel`, or the stretch through which this leg carries the frame.
    std::uint32_t stretch = 0;
    /// The camera is on its target, so it keeps the direction that it had.
    bool blind = false;
  };

  void cut(double from_s, double to_s, int depth);
  void add_leg(double start_s, const Vec3& sight, bool steep, bool blind);
  void point_blind_legs(const Vec3& north);
  void bake_steep_run(std::size_t first, bool closed);
  void bake_all_steep(bool closed);
  Basis carry_through(std::size_t leg, const Basis& entering);
  void align_signs();

  double end_s(std::size_t leg) const noexcept {
    return leg + 1 < legs_.size() ? legs_[leg + 1].start_s : end_s_;
  }
  Attitude unrolled(const Leg& leg, double time_s, const Vec3& sight) const noexcept;
  Quat in_leg(const Leg& leg, double time_s, const Vec3& sight, double lean_rad) const noexcept;

  Sight sight_;
  double end_s_;
  std::size_t most_rows_;
  std::vector<Leg> legs_;
  std::vector<Stretch> stretches_;
  BucketIndex index_;
};

}  // namespace camrail
