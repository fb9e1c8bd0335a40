#include "camrail/curve/triangular_mean.hpp"

#include <algorithm>
#include <utility>

namespace camrail {

TriangularMean::TriangularMean(PiecewiseCubic table, double length, bool closed)
    : table_(std::move(table)), length_(length), closed_(closed) {
  std::vector<Moments> cells(table_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = in_cell(i, table_.start(i), std::min(table_.start(i + 1), length));
  }
  levels_.push_back(std::move(cells));
  for (std::size_t width = 1; levels_.back().size() > 1; width *= 2) {
    const std::vector<Moments>& below = levels_.back();
    std::vector<Moments> pairs(below.size() / 2);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Moments& left = below[2 * i];
      const Moments& right = below[2 * i + 1];
      const double offset = table_.start((2 * i + 1) * width) - table_.start(2 * i * width);
      pairs[i] = {left.area + right.area, left.lever + right.lever + offset * right.area};
    }
    levels_.push_back(std::move(pairs));
  }
}

TriangularMean::Moments TriangularMean::of_cubic(const Polynomial<4>& c, double x) noexcept {
  constexpr double kThird = 1.0 / 3;
  return {x * evaluate_in_pairs<4>({c[0], c[1] / 2, c[2] * kThird, c[3] / 4}, x),
          x * x * evaluate_in_pairs<4>({c[0] / 2, c[1] * kThird, c[2] / 4, c[3] * 0.2}, x)};
}

TriangularMean::Moments TriangularMean::in_cell(std::size_t cell, double from, double to) const noexcept {
  return of_cubic(about(table_.cell(cell), from - table_.start(cell)), to - from);
}

double TriangularMean::ramp(Spot from, Spot to, double zero) const noexcept {
  const auto weigh = [&](const Moments& part, double start) {
    return part.lever + (start - zero) * part.area;
  };
  if (from.cell == to.cell) return weigh(in_cell(from.cell, from.x, to.x), from.x);
  const double last_start = table_.start(to.cell);
  double sum = weigh(in_cell(from.cell, from.x, table_.start(from.cell + 1)), from.x) +
               weigh(of_cubic(table_.cell(to.cell), to.x - last_start), last_start);
  for (std::size_t level = 0, low = from.cell + 1, high = to.cell; low < high; ++level, low /= 2, high /= 2) {
    const auto node = [&](std::size_t i) { return weigh(levels_[level][i], table_.start(i << level)); };
    if (low % 2 == 1) sum += node(low++);
    if (high % 2 == 1) sum += node(--high);
  }
  return sum;
}

[[gnu::flatten]] double TriangularMean::around(double centre, double radius) const noexcept {
  // A narrower window would drown in the rounding of its ends.
  constexpr double kNarrowestShare = 1e-11;
  if (radius <= kNarrowestShare * length_) return table_.at(centre);
  const double low = centre - std::min(radius, length_);
  const double high = centre + std::min(radius, length_);
  const auto spot = [&](double x) { return Spot{x, table_.find(x)}; };
  const Spot left = spot(std::max(low, 0.0));
  const Spot middle = spot(centre);
  const Spot right = spot(std::min(high, length_));
  double sum = ramp(left, middle, low) - ramp(middle, right, high);
  const auto head = [&](double reach) { return -ramp(spot(0), spot(reach), reach); };
  const auto tail = [&](double reach) { return ramp(spot(length_ - reach), spot(length_), length_ - reach); };
  if (low < 0) sum += closed_ ? tail(-low) : head(-low);
  if (high > length_) sum += closed_ ? head(high - length_) : tail(high - length_);
  return 2 * sum / ((centre - low) * (centre - low) + (high - centre) * (high - centre));
}

}  // namespace camrail
