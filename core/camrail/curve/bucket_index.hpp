#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace camrail {

/// Finds the interval that holds a value, in a time that does not depend on how many there are.
///
/// A uniform grid names the first candidate. A bucket in which more than 8 intervals start has a grid of
/// its own, at least 36 times finer, so crowding costs a few more steps and never a search.
class BucketIndex {
 public:
  BucketIndex() = default;

  /// `starts` is finite, sorted and not empty; it may repeat.
  explicit BucketIndex(std::vector<double> starts);

  /// The last interval that starts at or before `x`, or the first if none does. `x` is finite.
  std::size_t find(double x) const noexcept {
    std::uint32_t entry = buckets_[root_.bucket(x)];
    while (entry >= kGridFlag) [[unlikely]] {
      entry = buckets_[grids_[entry - kGridFlag].bucket(x)];
    }
    // One step without a branch settles nearly every query.
    std::size_t i = entry + static_cast<std::size_t>(starts_[entry + 1] <= x);
    while (starts_[i + 1] <= x) [[unlikely]] {
      ++i;
    }
    return i;
  }

  double start(std::size_t interval) const noexcept { return starts_[interval]; }
  std::size_t memory_bytes() const noexcept;

 private:
  /// Marks a bucket's entry as the number of a finer grid, not of an interval.
  static constexpr std::uint32_t kGridFlag = 1U << 31U;

  struct Grid {
    double origin = 0;
    double buckets_per_unit = 0;
    double last_bucket = 0;
    std::size_t offset = 0;

    /// Never decreases with `x`, which is all that exactness needs.
    std::size_t bucket(double x) const noexcept {
      const double place = std::min(last_bucket, std::max(0.0, (x - origin) * buckets_per_unit + 1));
      return offset + static_cast<std::uint32_t>(place);
    }
  };

  Grid add_grid(std::size_t first, std::size_t end);

  /// Ends with infinity, which stops every scan.
  std::vector<double> starts_;
  std::vector<std::uint32_t> buckets_;
  std::vector<Grid> grids_;
  Grid root_;
};

}  // namespace camrail
