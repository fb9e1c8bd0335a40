#pragma once

#include <cstddef>
#include <vector>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/curve/polynomial.hpp"

namespace camrail {

/// A number that varies with distance or time, as a row of cubic cells. Immutable.
class PiecewiseCubic {
 public:
  /// Zero everywhere.
  PiecewiseCubic() = default;

  /// Cell i is a polynomial in x − `starts[i]`. There is at least one, and `starts` is sorted.
  PiecewiseCubic(std::vector<double> starts, std::vector<Polynomial<4>> cells);

  /// Constant time, no allocation. The first and last cells extend outwards.
  double at(double x) const noexcept {
    if (cells_.empty()) return 0;
    const std::size_t i = index_.find(x);
    return evaluate_in_pairs(cells_[i], x - index_.start(i));
  }

  std::size_t size() const noexcept { return cells_.size(); }
  std::size_t find(double x) const noexcept { return index_.find(x); }
  double start(std::size_t i) const noexcept { return index_.start(i); }
  const Polynomial<4>& cell(std::size_t i) const noexcept { return cells_[i]; }

  /// The largest magnitude from the first start to `end`, which lies in the last cell.
  double peak(double end) const noexcept;

  std::size_t memory_bytes() const noexcept;

 private:
  BucketIndex index_;
  std::vector<Polynomial<4>> cells_;
};

}  // namespace camrail
