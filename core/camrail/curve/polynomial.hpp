#pragma once

#include <array>
#include <cstddef>

namespace camrail {

/// N coefficients, the constant first.
template <std::size_t N>
using Polynomial = std::array<double, N>;

template <std::size_t N>
double evaluate(const Polynomial<N>& p, double x) noexcept {
  double sum = p[N - 1];
  for (std::size_t i = N - 1; i-- > 0;) sum = sum * x + p[i];
  return sum;
}

/// Estrin's scheme: about half the latency of `evaluate`, for the sampling path.
template <std::size_t N>
inline double evaluate_in_pairs(const Polynomial<N>& p, double x) noexcept {
  if constexpr (N == 1) {
    return p[0];
  } else {
    Polynomial<(N + 1) / 2> pairs{};
    for (std::size_t i = 0; i < pairs.size(); ++i)
      pairs[i] = 2 * i + 1 < N ? p[2 * i] + p[2 * i + 1] * x : p[2 * i];
    return evaluate_in_pairs(pairs, x * x);
  }
}

template <std::size_t N>
Polynomial<N - 1> derivative(const Polynomial<N>& p) noexcept {
  Polynomial<N - 1> slope{};
  for (std::size_t i = 1; i < N; ++i) slope[i - 1] = static_cast<double>(i) * p[i];
  return slope;
}

/// The same polynomial, by x − `origin`.
template <std::size_t N>
Polynomial<N> about(Polynomial<N> p, double origin) noexcept {
  for (std::size_t done = 0; done + 1 < N; ++done) {
    for (std::size_t i = N - 1; i > done; --i) p[i - 1] += origin * p[i];
  }
  return p;
}

/// The polynomial through the points (x[i], y[i]), by divided differences. The x must be distinct.
template <std::size_t N>
Polynomial<N> interpolate(const std::array<double, N>& x, std::array<double, N> y) noexcept {
  for (std::size_t order = 1; order < N; ++order) {
    for (std::size_t i = N - 1; i >= order; --i) y[i] = (y[i] - y[i - 1]) / (x[i] - x[i - order]);
  }
  for (std::size_t node = N - 1; node-- > 0;) {
    for (std::size_t i = node; i + 1 < N; ++i) y[i] -= x[node] * y[i + 1];
  }
  return y;
}

/// The same polynomial in Bernstein's form. On [0, 1] it lies between the least and the greatest of these,
/// and starts and ends on the first and the last.
template <std::size_t N>
std::array<double, N> bernstein(Polynomial<N> p) noexcept {
  double choose = 1;
  for (std::size_t i = 1; i < N; ++i) {
    choose = choose * static_cast<double>(N - i) / static_cast<double>(i);
    p[i] *= 1 / choose;
  }
  for (std::size_t done = 1; done < N; ++done) {
    for (std::size_t i = N - 1; i >= done; --i) p[i] += p[i - 1];
  }
  return p;
}

/// Splits Bernstein's form at the middle, by de Casteljau's rule: returns the first half, and leaves the
/// second.
template <std::size_t N>
std::array<double, N> split_off_half(std::array<double, N>& form) noexcept {
  std::array<double, N> first{};
  for (std::size_t level = 0; level < N; ++level) {
    first[level] = form[0];
    for (std::size_t i = 0; i + level + 1 < N; ++i) form[i] = (form[i] + form[i + 1]) / 2;
  }
  return first;
}

/// Up to N places, in increasing order.
template <std::size_t N>
struct Roots {
  std::array<double, N> values{};
  std::size_t count = 0;

  const double* begin() const noexcept { return values.data(); }
  const double* end() const noexcept { return values.data() + count; }
};

/// Every place in [low, high] where `p` changes sign, to 2⁻⁵⁴ of the interval. Between two turning points
/// there is at most one, so none is missed however close they lie.
template <std::size_t N>
Roots<N - 1> sign_changes(const Polynomial<N>& p, double low, double high) noexcept {
  Roots<N - 1> roots;
  if constexpr (N > 1) {
    const auto search = [&](double a, double b) {
      const bool negative = evaluate(p, a) < 0;
      if (negative == (evaluate(p, b) < 0)) return;
      for (int bit = 0; bit < 54; ++bit) {
        const double middle = (a + b) / 2;
        ((evaluate(p, middle) < 0) == negative ? a : b) = middle;
      }
      roots.values[roots.count++] = b;
    };
    for (const double turn : sign_changes(derivative(p), low, high)) {
      search(low, turn);
      low = turn;
    }
    search(low, high);
  }
  return roots;
}

}  // namespace camrail
