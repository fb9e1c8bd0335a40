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

TriangularMean::Moments TriangularMean::in_cell(std::size_t cell, double from, double to) const noexcept {
  constexpr double kThird = 1.0 / 3;
  const Polynomial<4> c = about(table_.cell(cell), from - table_.start(cell));
  const double x = to - from;
  return {x * evaluate<4>({c[0], c[1] / 2, c[2] * kThird, c[3] / 4}, x),
          x * x * evaluate<4>({c[0] / 2, c[1] * kThird, c[2] / 4, c[3] * 0.2}, x)};
}

double TriangularMean::ramp(double from, double to, double zero) const noexcept {
  const auto weigh = [&](const Moments& part, double start) {
    return part.lever + (start - zero) * part.area;
  };
  const std::size_t first = table_.find(from);
  const std::size_t last = table_.find(to);
  if (first == last) return weigh(in_cell(first, from, to), from);
  double sum = weigh(in_cell(first, from, table_.start(first + 1)), from) +
               weigh(in_cell(last, table_.start(last), to), table_.start(last));
  for (std::size_t level = 0, low = first + 1, high = last; low < high; ++level, low /= 2, high /= 2) {
    const auto node = [&](std::size_t i) { return weigh(levels_[level][i], table_.start(i << level)); };
    if (low % 2 == 1) sum += node(low++);
    if (high % 2 == 1) sum += node(--high);
  }
  return sum;
}

double TriangularMean::around(double centre, double radius) const noexcept {
  // A narrower window would drown in the rounding of its ends.
  constexpr double kNarrowestShare = 1e-11;
  if (radius <= kNarrowestShare * length_) return table_.at(centre);
  const double low = centre - std::min(radius, length_);
  const double high = centre + std::min(radius, length_);
  double sum = ramp(std::max(low, 0.0), centre, low) - ramp(centre, std::min(high, length_), high);
  const auto head = [&](double reach) { return -ramp(0, reach, reach); };
  const auto tail = [&](double reach) { return ramp(length_ - reach, length_, length_ - reach); };
  if (low < 0) sum += closed_ ? tail(-low) : head(-low);
  if (high > length_) sum += closed_ ? head(high - length_) : tail(high - length_);
  return 2 * sum / ((centre - low) * (centre - low) + (high - centre) * (high - centre));
}

}  // namespace camrail
