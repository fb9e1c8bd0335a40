#pragma once

#include <cstddef>
#include <vector>

#include "camrail/curve/piecewise_cubic.hpp"

namespace camrail {

/// Means of a table under a triangular weight, in a time logarithmic in the cells that it covers.
/// It sums a pyramid of local moments: running totals would lose a short window on a long table to rounding.
class TriangularMean {
 public:
  /// `table` runs from 0 to `length`. Past its ends it wraps if `closed`, and is otherwise mirrored.
  TriangularMean(PiecewiseCubic table, double length, bool closed);

  /// The weight falls from `centre`, which is on the table, to zero at `radius` (at most the length) away.
  double around(double centre, double radius) const noexcept;

 private:
  /// The integrals of f(x) and of f(x)·(x − start) over a range.
  struct Moments {
    double area = 0;
    double lever = 0;
  };

  /// A place, and the cell that holds it.
  struct Spot {
    double x = 0;
    std::size_t cell = 0;
  };

  /// From 0 to `x`.
  static Moments of_cubic(const Polynomial<4>& c, double x) noexcept;
  Moments in_cell(std::size_t cell, double from, double to) const noexcept;
  /// The integral of f(x)·(x − `zero`) from `from` to `to`.
  double ramp(Spot from, Spot to, double zero) const noexcept;

  PiecewiseCubic table_;
  double length_;
  bool closed_;
  /// Entry i of level k covers the 2^k cells from i·2^k.
  std::vector<std::vector<Moments>> levels_;
};

}  // namespace camrail
