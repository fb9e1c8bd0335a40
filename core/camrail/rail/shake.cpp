#include "camrail/rail/shake.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "camrail/rail/basis.hpp"

namespace camrail {
namespace {

/// A hash gives six values of ten bits, each centred on zero.
constexpr unsigned kValueBits = 10;
constexpr double kLargestValue = 511.5;
constexpr double kValueVariance = (1024.0 * 1024 - 1) / 12;
/// The integrals of the square of the cubic B-spline, and of the square of its slope.
constexpr double kSplinePower = 151.0 / 315;
constexpr double kSlopePower = 2.0 / 3;

/// The finaliser of SplitMix64 (Steele, Lea and Flood).
std::uint64_t scrambled(std::uint64_t bits) noexcept {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Of three of each hash's values, from the `first`.
Vec3 weighted_sum(const std::array<std::uint64_t, 4>& hashes, unsigned first,
                  const std::array<double, 4>& weights) noexcept {
  Vec3 sum{};
  for (std::size_t knot = 0; knot < hashes.size(); ++knot) {
    const auto value = [&](unsigned axis) {
      return static_cast<int>((hashes[knot] >> ((first + axis) * kValueBits)) % (1U << kValueBits)) -
             kLargestValue;
    };
    sum += weights[knot] * Vec3{value(0), value(1), value(2)};
  }
  return sum;
}

std::array<double, 4> spline_weights(double x) noexcept {
  constexpr double kSixth = 1.0 / 6;
  const double y = 1 - x;
  return {y * y * y * kSixth, 4 * kSixth - x * x * (1 - x / 2), 4 * kSixth - y * y * (1 - y / 2),
          x * x * x * kSixth};
}

}  // namespace

// By Rice's formula, each axis then crosses zero upward `frequency_hz` times a second.
Shake::Shake(const ShakeSpec& spec, double duration_s, bool closed) noexcept
    : seed_(scrambled(spec.seed + std::uint64_t{1})),
      knots_per_s_(2 * std::numbers::pi * spec.frequency_hz * std::sqrt(kSplinePower / kSlopePower)),
      position_m_(spec.position_m / std::sqrt(3 * kSplinePower * kValueVariance)),
      angle_rad_(spec.angle_deg * kRadPerDeg / std::sqrt(3 * kSplinePower * kValueVariance)) {
  if (!closed) return;
  const double knots = std::max(std::round(knots_per_s_ * duration_s), 1.0);
  knots_per_lap_ = static_cast<std::uint64_t>(std::min(knots, 0x1p62));
  knots_per_s_ = static_cast<double>(knots_per_lap_) / duration_s;
}

Shake::Knots Shake::knots_at(double time_s) const noexcept {
  const double place = std::min(time_s * knots_per_s_, 0x1p62);
  auto knot = static_cast<std::uint64_t>(static_cast<std::int64_t>(place));
  Knots knots{.x = place - static_cast<double>(static_cast<std::int64_t>(knot))};
  for (std::uint64_t& hash : knots.hashes) {
    if (knots_per_lap_ != 0 && knot >= knots_per_lap_) knot %= knots_per_lap_;
    hash = scrambled(seed_ + knot++ * 0x9e3779b97f4a7c15U);
  }
  return knots;
}

void Shake::apply(Pose& pose) const noexcept {
  const Knots knots = knots_at(pose.time_s);
  const std::array<double, 4> weights = spline_weights(knots.x);
  pose.position += weighted_sum(knots.hashes, 0, weights) * position_m_;
  pose.orientation = turned(pose.orientation, weighted_sum(knots.hashes, 3, weights) * angle_rad_);
}

std::array<Vec3, 4> Shake::movement(double time_s) const noexcept {
  const Knots knots = knots_at(time_s);
  const double x = knots.x;
  const double y = 1 - x;
  const double rate = knots_per_s_;
  const auto sum = [&](const std::array<double, 4>& weights) {
    return weighted_sum(knots.hashes, 0, weights) * position_m_;
  };
  return {sum(spline_weights(x)), sum({-y * y / 2, x * (1.5 * x - 2), y * (2 - 1.5 * y), x * x / 2}) * rate,
          sum({y, 3 * x - 2, 3 * y - 2, x}) * (rate * rate), sum({-1, 3, -3, 1}) * (rate * rate * rate)};
}

MotionLimits Shake::bounds() const noexcept {
  // The weights of a slope add up to 1.5 in size at most, and those of its rate of change to 4.
  const double largest = kLargestValue * std::numbers::sqrt3;
  return {1.5 * largest * position_m_ * knots_per_s_, 4 * largest * position_m_ * knots_per_s_ * knots_per_s_,
          1.5 * largest * angle_rad_ * knots_per_s_ / kRadPerDeg};
}

}  // namespace camrail
