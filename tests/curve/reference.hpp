#pragma once

#include <gtest/gtest.h>

#include <random>

#include "camrail/curve/vec.hpp"

namespace camrail {

inline testing::AssertionResult near(const Vec3& got, const Vec3& want, double tolerance) {
  if (glm::distance(got, want) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "(" << got.x << ", " << got.y << ", " << got.z << ") is "
                                     << glm::distance(got, want) << " from (" << want.x << ", " << want.y
                                     << ", " << want.z << ")";
}

/// Seeded, so that a failure repeats.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  int below(int count) { return std::uniform_int_distribution(0, count - 1)(engine_); }
  Vec3 vector(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }

 private:
  std::mt19937 engine_;
};

}  // namespace camrail
