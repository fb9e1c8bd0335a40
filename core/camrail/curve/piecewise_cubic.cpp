#include "camrail/curve/piecewise_cubic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/table.hpp"

namespace camrail {

PiecewiseCubic::PiecewiseCubic(std::vector<double> starts, std::vector<Polynomial<4>> cells)
    : index_(std::move(starts)), cells_(std::move(cells)) {
  cells_.shrink_to_fit();
}

double PiecewiseCubic::peak(double end) const noexcept {
  double peak = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Polynomial<4>& c = cells_[i];
    const double width = std::min(start(i + 1), end) - start(i);
    const auto hull = bernstein<4>({c[0], c[1] * width, c[2] * width * width, c[3] * width * width * width});
    if (std::all_of(hull.begin(), hull.end(), [&](double y) { return std::abs(y) <= peak; })) continue;
    peak = std::max({peak, std::abs(c[0]), std::abs(evaluate(c, width))});
    for (const double x : sign_changes(derivative(c), 0, width))
      peak = std::max(peak, std::abs(evaluate(c, x)));
  }
  return peak;
}

std::size_t PiecewiseCubic::memory_bytes() const noexcept {
  return table_bytes(cells_) + index_.memory_bytes();
}

}  // namespace camrail
