#pragma once

#include <array>
#include <cstddef>

namespace camrail {

/// The 7-point Gauss-Legendre rule on [-1, 1].
struct GaussRule {
  static constexpr std::size_t kPoints = 7;

  /// The roots of Legendre's polynomial.
  std::array<double, kPoints> nodes{-0.949107912342758525, -0.741531185599394440, -0.405845151377397167, 0,
                                    0.405845151377397167,  0.741531185599394440,  0.949107912342758525};
  std::array<double, kPoints> weights{0.129484966168869693, 0.279705391489276668, 0.381830050505118945,
                                      0.417959183673469388, 0.381830050505118945, 0.279705391489276668,
                                      0.129484966168869693};
};

inline constexpr GaussRule kGaussRule;

/// The integral of `f` from `a` to `b`; exact for polynomials up to degree 13.
template <typename Function>
constexpr double integrate(const Function& f, double a, double b) noexcept {
  const GaussRule& rule = kGaussRule;
  const double middle = (a + b) / 2;
  const double half = (b - a) / 2;
  double sum = 0;
  for (std::size_t i = 0; i < GaussRule::kPoints; ++i)
    sum += rule.weights[i] * f(middle + half * rule.nodes[i]);
  return sum * half;
}

}  // namespace camrail
