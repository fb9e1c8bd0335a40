#include "camrail/rail/twist.hpp"

#include <array>

#include "camrail/curve/quadrature.hpp"

namespace camrail {
namespace {

/// The roots of Chebyshev's polynomial of degree 11.
constexpr std::array<double, 11> kTwistNodes{-0.9898, -0.9096, -0.7557, -0.5406, -0.2817, 0,
                                             0.2817,  0.5406,  0.7557,  0.9096,  0.9898};

double twist_rate(const Heading& heading, const Vec3& first_tangent, double u) {
  const Vec3 ahead = heading.at(u);
  const double size = glm::length(ahead);
  const double divisor = size * (size + glm::dot(first_tangent, ahead));
  return divisor > 0 ? glm::dot(first_tangent, glm::cross(ahead, heading.derivative(u))) / divisor : 0;
}

}  // namespace

Twist::Twist(const Heading& heading, const Vec3& first_tangent, double from, double to) noexcept
    : middle_((from + to) / 2) {
  const double half = (to - from) / 2;
  if (half <= 0) return;
  per_half_ = 1 / half;
  std::array<double, kTwistNodes.size()> rates{};
  for (std::size_t i = 0; i < rates.size(); ++i)
    rates[i] = half * twist_rate(heading, first_tangent, middle_ + half * kTwistNodes[i]);
  const Polynomial<kTwistNodes.size()> rate = interpolate(kTwistNodes, rates);
  for (std::size_t i = 0; i < rate.size(); ++i) terms_[i + 1] = rate[i] / static_cast<double>(i + 1);
  terms_[0] = -evaluate(terms_, -1);
}

double Twist::whole_rad(const Heading& heading, const Vec3& first_tangent, double from, double to) noexcept {
  const auto rate = [&](double u) { return twist_rate(heading, first_tangent, u); };
  const double middle = (from + to) / 2;
  return integrate(rate, from, middle) + integrate(rate, middle, to);
}

}  // namespace camrail
