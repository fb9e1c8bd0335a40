#include "camrail/curve/maths.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

namespace camrail {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

/// The C library's `long double` functions have eleven more bits, so they stand for the truth.
double ulps(double got, long double truth) {
  const double size = std::abs(static_cast<double>(truth));
  return static_cast<double>(std::abs(got - truth) / (std::nextafter(size, kEndless) - size));
}

class Maths : public testing::Test {
 protected:
  static constexpr int kTries = 50'000;

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  /// Of either sign, and spread evenly over the powers of two up to `twos` either way.
  double any(double twos) { return std::copysign(std::exp2(between(-twos, twos)), between(-1, 1)); }

 private:
  std::mt19937_64 random_{5};
};

TEST_F(Maths, SineAndCosineAreWithinTwoUlpEvenBesideTheirZeros) {
  for (int i = 0; i < kTries; ++i) {
    for (const double x : {any(20), between(-7, 7), i * std::acos(0.0)}) {
      const maths::SineCosine got = maths::sin_cos(x);
      ASSERT_LE(ulps(got.sine, sinl(x)), 2) << x;
      ASSERT_LE(ulps(got.cosine, cosl(x)), 2) << x;
    }
  }
  EXPECT_NEAR(maths::sin_cos(1e9).sine, std::sin(1e9), 1e-7);
}

TEST_F(Maths, AnAngleIsWithinTwoUlpInEveryOctant) {
  for (int i = 0; i < kTries; ++i) {
    for (const double twos : {3, 60}) {
      const double y = any(twos);
      const double x = any(twos);
      ASSERT_LE(ulps(maths::atan2(y, x), atan2l(y, x)), 2) << y << " " << x;
      ASSERT_LE(ulps(maths::atan(y), atanl(y)), 2) << y;
    }
  }
}

TEST_F(Maths, AnAngleOnAnAxisOrADiagonalIsAsInC) {
  for (const double y : {0.0, -0.0, 1.0, -1.0, kEndless, -kEndless}) {
    for (const double x : {0.0, -0.0, 1.0, -1.0, kEndless, -kEndless}) {
      EXPECT_EQ(maths::atan2(y, x), std::atan2(y, x)) << y << " " << x;
      EXPECT_EQ(std::signbit(maths::atan2(y, x)), std::signbit(y));
    }
  }
  EXPECT_TRUE(std::isnan(maths::atan2(std::nan(""), 1)));
}

TEST_F(Maths, RootsLogarithmsAndPowersAreWithinTwoUlp) {
  for (int i = 0; i < kTries; ++i) {
    const double x = any(i % 2 == 0 ? 1 : 1000);
    ASSERT_LE(ulps(maths::cbrt(x), cbrtl(x)), 2) << x;
    ASSERT_LE(ulps(maths::log(std::abs(x)), logl(std::abs(x))), 2) << x;
    const double base = std::abs(any(50));
    const double exponent = i % 2 == 0 ? between(0, 1) : between(-16, 16);
    ASSERT_LE(ulps(maths::pow(base, exponent), powl(base, exponent)), 2) << base << " " << exponent;
  }
  EXPECT_EQ(maths::cbrt(-27), -3);
  EXPECT_EQ(maths::pow(0, 0.3), 0);
  EXPECT_EQ(maths::pow(0, 0), 1);
  EXPECT_EQ(maths::pow(1e300, 3), kEndless);
}

TEST_F(Maths, AMixHasTheBitsOfTheStandardLibrarys) {
  for (int i = 0; i < kTries; ++i) {
    const double from = any(4);
    const double to = i % 7 == 0 ? from : any(4);
    const double share = i % 5 == 0 ? i % 2 : between(0, 1);
    ASSERT_EQ(maths::lerp(from, to, share), std::lerp(from, to, share));
  }
}

}  // namespace
}  // namespace camrail
