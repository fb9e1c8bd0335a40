#pragma once

#include <array>
#include <cstddef>

namespace camrail {

/// The 7-point Gauss-Legendre rule on [-1, 1].
struct GaussRule {
  static constexpr std::size_t kPoints = 7;

  std::array<double, kPoints> nodes{};
  std::array<double, kPoints> weights{};
};

const GaussRule& gauss_rule() noexcept;

/// The integral of `f` from `a` to `b`; exact for polynomials up to degree 13.
template <typename Function>
double integrate(const Function& f, double a, double b) noexcept {
  const GaussRule& rule = gauss_rule();
  const double middle = (a + b) / 2;
  const double half = (b - a) / 2;
  double sum = 0;
  for (std::size_t i = 0; i < GaussRule::kPoints; ++i)
    sum += rule.weights[i] * f(middle + half * rule.nodes[i]);
  return sum * half;
}

}  // namespace camrail
