#include "camrail/curve/spline.hpp"

#include <cmath>

#include "tests/curve/reference.hpp"

namespace camrail {
namespace {

const std::vector<ControlPoint> kPoints{{{0, 0, 2}},   {{9, 4, 3}},  {{11, 5, 5}},
                                        {{30, -6, 1}}, {{34, 8, 6}}, {{20, 14, 4}}};

Vec3 point(std::size_t i) { return kPoints[i % kPoints.size()].position; }

TEST(CatmullRom, MatchesBarryAndGoldmansPyramid) {
  for (const double alpha : {0.0, 0.5, 1.0}) {
    const Spline spline = make_spline(kPoints, {CurveKind::kCatmullRom, alpha, 0.5, true});
    ASSERT_EQ(spline.segments.size(), 6U);
    for (std::size_t i = 0; i < 6; ++i) {
      std::array<double, 4> knots{};
      for (std::size_t k = 1; k < 4; ++k) {
        knots[k] = knots[k - 1] + std::pow(glm::distance(point(i + 4 + k), point(i + 5 + k)), alpha);
      }
      const double t = std::lerp(knots[1], knots[2], 0.3);
      const auto blend = [&](const Vec3& a, const Vec3& b, std::size_t from, std::size_t to) {
        return a + (b - a) * ((t - knots[from]) / (knots[to] - knots[from]));
      };
      const Vec3 middle = blend(point(i), point(i + 1), 1, 2);
      const Vec3 left = blend(blend(point(i + 5), point(i), 0, 1), middle, 0, 2);
      const Vec3 right = blend(middle, blend(point(i + 1), point(i + 2), 2, 3), 1, 3);
      EXPECT_TRUE(near(spline.segments[i].cubic().at(0.3), blend(left, right, 1, 2), 1e-12));
    }
  }
}

TEST(Natural, HasAContinuousSecondDerivativeThatVanishesAtOpenEnds) {
  for (const bool closed : {false, true}) {
    const auto segments = make_spline(kPoints, {CurveKind::kNatural, 1, 0.5, closed}).segments;
    const auto bend = [&](std::size_t i, double t) {
      if (i >= segments.size()) return Vec3{};
      const Vec3 chord = segments[i].end - segments[i].start;
      return segments[i].cubic().about(t).c2 / glm::dot(chord, chord);
    };
    for (std::size_t i = 0; i < 6; ++i) EXPECT_TRUE(near(bend((i + 5) % 6, 1), bend(i, 0), 1e-13)) << i;
  }
}

TEST(Bspline, UsesTheUniformBasisAndReachesItsEndPoints) {
  const auto segments = make_spline(kPoints, {CurveKind::kBspline}).segments;
  EXPECT_EQ(segments.front().start, point(0));
  EXPECT_EQ(segments.back().end, point(5));
  const Vec3 middle = (point(0) + 23.0 * (point(1) + point(2)) + point(3)) / 48.0;
  EXPECT_TRUE(near(segments[1].cubic().at(0.5), middle, 1e-13));
}

TEST(Bezier, ClosesOnItsFirstPoint) {
  const Spline cubic = make_spline(kPoints, {CurveKind::kBezier, 0, 0, true});
  ASSERT_EQ(cubic.segments.size(), 2U);
  for (std::size_t k = 0; k < 4; ++k) EXPECT_TRUE(near(cubic.segments[1].bezier()[k], point(3 + k), 1e-13));
  EXPECT_FALSE(cubic.knots[1]);
  const Spline quadratic = make_spline(kPoints, {CurveKind::kQuadraticBezier, 0, 0, true});
  ASSERT_EQ(quadratic.segments.size(), 3U);
  EXPECT_TRUE(
      near(quadratic.segments[2].cubic().at(0.5), (point(4) + 2.0 * point(5) + point(0)) / 4.0, 1e-13));
}

TEST(Hermite, TakesGivenTangentsAndGuessesTheRest) {
  std::vector<ControlPoint> points = kPoints;
  points[1].tangent = {1, 2, 3};
  points[1].tangent_out = {4, 5, 6};
  const auto segments = make_spline(points, {CurveKind::kHermite, 0, 0.3}).segments;
  EXPECT_EQ(segments[0].end_derivative, Vec3(1, 2, 3));
  EXPECT_EQ(segments[1].start_derivative, Vec3(4, 5, 6));
  EXPECT_TRUE(near(segments[1].end_derivative, 0.3 * (point(3) - point(1)), 1e-13));
}

TEST(Spline, CountsEqualPointsOnce) {
  const std::vector<ControlPoint> points{
      {{0, 0, 0}}, {{5, 0, 0}}, {{5, 9e-7, 0}}, {{5, 5, 0}}, {{1e-7, 0, 0}}};
  const Spline spline = make_spline(points, {CurveKind::kLinear, 0, 0, true});
  ASSERT_EQ(spline.segments.size(), 3U);
  EXPECT_EQ(spline.knots, (std::vector<std::optional<std::size_t>>{0, 1, 1, 2, 3}));
  EXPECT_EQ(spline.segments.back().end, Vec3(0, 0, 0));
}

}  // namespace
}  // namespace camrail
