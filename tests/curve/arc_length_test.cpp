#include "camrail/curve/arc_length.hpp"

#include <cmath>
#include <numbers>

#include "camrail/curve/flatten.hpp"
#include "tests/curve/reference.hpp"

namespace camrail {
namespace {

Segment bezier(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return {a, d, 3.0 * (b - a), 3.0 * (d - c)};
}

Vec3 position_at(const ArcLengthMap& map, double distance_m) { return map.position(map.locate(distance_m)); }

/// Adaptive Simpson's rule, which shares nothing with the method under test.
double simpson_m(const Cubic& cubic, double a, double b, int depth = 0) {
  const auto speed = [&](double share) { return glm::length(cubic.derivative(a + share * (b - a))); };
  const double ends = speed(0) + speed(1);
  const double coarse = (ends + 4 * speed(0.5)) / 6;
  const double fine = (ends + 4 * (speed(0.25) + speed(0.75)) + 2 * speed(0.5)) / 12;
  if (depth > 3 && std::abs(fine - coarse) * (b - a) < 1e-12) return (fine + (fine - coarse) / 15) * (b - a);
  return simpson_m(cubic, a, (a + b) / 2, depth + 1) + simpson_m(cubic, (a + b) / 2, b, depth + 1);
}

void expect_exact(const Segment& segment, Random& random) {
  const ArcLengthMap map({segment});
  const Cubic cubic = segment.cubic();
  const double tolerance_m = 1e-9 * map.length_m();
  double distance_m = 0;
  for (double t = 0; t < 1;) {
    const double next = std::min(t + random.between(0, 0.1), 1.0);
    distance_m += simpson_m(cubic, t, next);
    t = next;
    ASSERT_TRUE(near(position_at(map, distance_m), cubic.at(t), tolerance_m)) << "t " << t;
    ASSERT_NEAR(map.at_parameter(0, t).distance_m, distance_m, tolerance_m) << "t " << t;
  }
}

TEST(ArcLength, IsExactOnALine) {
  const ArcLengthMap map({bezier({0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0})});
  EXPECT_EQ(map.length_m(), 3);
  EXPECT_TRUE(near(position_at(map, 1.25), {1.25, 0, 0}, 1e-15));
}

TEST(ArcLength, FollowsAParabola) {
  const ArcLengthMap map({Segment{{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {1, 2, 0}}});
  const auto length_m = [](double x) { return (2 * x * std::hypot(1, 2 * x) + std::asinh(2 * x)) / 4; };
  EXPECT_NEAR(map.length_m(), length_m(1), 1e-14);
  for (int i = 0; i <= 100; ++i) {
    const double x = i / 100.0;
    EXPECT_TRUE(near(position_at(map, length_m(x)), {x, x * x, 0}, 1e-9));
  }
}

TEST(ArcLength, PassesThroughACusp) {
  const Segment cusp = bezier({0, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, 0});
  const ArcLengthMap map({cusp});
  const double length_m = 2 * std::numbers::sqrt2 - 1;
  EXPECT_NEAR(map.length_m(), length_m, 1e-14);
  for (int power = 0; power < 30; ++power) {
    const double w = std::ldexp(1, -power);
    const double from_cusp_m = (std::pow(1 + w * w, 1.5) - 1) / 2;
    EXPECT_TRUE(near(position_at(map, length_m / 2 - from_cusp_m), cusp.cubic().at(0.5 - w / 2), 1e-9));
    EXPECT_TRUE(near(position_at(map, length_m / 2 + from_cusp_m), cusp.cubic().at(0.5 + w / 2), 1e-9));
  }
  EXPECT_TRUE(near(map.motion(map.at_parameter(0, 0.5)).tangent, {0, -1, 0}, 1e-12));
}

TEST(ArcLength, TakesTheLimitOfTheTangentAtAZeroLengthHandle) {
  const ArcLengthMap map({bezier({0, 0, 0}, {0, 0, 0}, {3, 4, 0}, {3, 4, 0})});
  EXPECT_TRUE(near(map.motion(map.locate(0)).tangent, {0.6, 0.8, 0}, 1e-12));
  EXPECT_TRUE(near(map.motion(map.locate(5)).tangent, {0.6, 0.8, 0}, 1e-12));
}

TEST(ArcLength, AgreesWithSimpsonOnRandomCubics) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_exact({random.vector(5), random.vector(5), random.vector(20), random.vector(20)}, random);
  }
}

TEST(ArcLength, AgreesWithSimpsonAtAndNearStops) {
  for (unsigned seed = 0; seed < 96; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double gap = std::pow(10.0, -static_cast<double>(seed % 16 + 1));
    const Cubic local{{}, random.vector(gap), random.vector(seed % 3 == 0 ? gap : 5), random.vector(5)};
    const Cubic cubic = local.about(-std::clamp(random.between(-0.3, 1.3), 0.0, 1.0));
    expect_exact({cubic.at(0), cubic.at(1), cubic.derivative(0), cubic.derivative(1)}, random);
  }
}

TEST(ArcLength, DoesNotDriftOverManySegments) {
  constexpr int kCount = 20'000;
  std::vector<Segment> segments;
  for (int i = 0; i < kCount; ++i) {
    const Vec3 chord{i % 2 == 0 ? 1000.1 : -1000.1, 0, 0};
    const Vec3 start{i % 2 == 0 ? 0 : 1000.1, 0, 0};
    segments.push_back({start, start + chord, chord, chord});
  }
  EXPECT_DOUBLE_EQ(ArcLengthMap(segments).length_m(), kCount * 1000.1);
}

double distance_to_polyline(const Vec3& point, const Cubic& cubic, const std::vector<double>& vertices) {
  double least = INFINITY;
  for (std::size_t i = 1; i < vertices.size(); ++i) {
    const Vec3 a = cubic.at(vertices[i - 1]);
    const Vec3 side = cubic.at(vertices[i]) - a;
    const double share = std::clamp(glm::dot(point - a, side) / glm::dot(side, side), 0.0, 1.0);
    least = std::min(least, glm::distance(point, a + share * side));
  }
  return least;
}

TEST(Flatten, StaysWithinTheToleranceThroughOvershootAndLoops) {
  Random random(1);
  std::vector<Segment> segments{bezier({0, 0, 0}, {9, 0, 0}, {-8, 0, 0}, {1, 0, 0}),
                                bezier({0, 0, 0}, {5, 5, 0}, {-5, 5, 0}, {0, 0, 0})};
  while (segments.size() < 12)
    segments.push_back({{}, random.vector(5), random.vector(20), random.vector(20)});
  for (const Segment& segment : segments) {
    const std::vector<double> vertices = flatten(segment, 0.01, 100).value();
    for (int i = 0; i <= 300; ++i) {
      ASSERT_LE(distance_to_polyline(segment.cubic().at(i / 300.0), segment.cubic(), vertices), 0.01);
    }
  }
}

TEST(Flatten, KeepsToItsBudget) {
  const Segment line = bezier({0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {9, 0, 0});
  EXPECT_EQ(flatten(line, 1e-6, 2), (std::vector<double>{0, 1}));
  EXPECT_FALSE(flatten(line, 1e-6, 1));
  EXPECT_FALSE(flatten(bezier({0, 0, 0}, {1, 1, 0}, {2, 1, 0}, {3, 0, 0}), 1e-300, 1000));
}

}  // namespace
}  // namespace camrail
