#include <algorithm>
#include <limits>

#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

double gap_m(const Rail& rail, double distance_m, const Vec3& position) {
  return glm::distance(rail.position_at(distance_m), position);
}

/// It crosses itself at the origin, at a quarter and at three quarters of its length.
RailSpec figure_eight() {
  RailSpec spec{.closed = true, .bank = {.gain = 0}};
  for (int i = 0; i < 32; ++i)
    spec.points.push_back({{20 * std::cos(i * kPi / 16), 8 * std::sin(i * kPi / 8), 0}});
  return spec;
}

TEST(Nearest, IsNeverBeatenByBruteForce) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    RailSpec spec = random_spec(random);
    spec.bank.gain = 0;
    if (trial % 5 == 0) spec.tension = 0;
    for (int i = 0; i < trial % 3 * 30; ++i) spec.points.push_back({random.vector(10)});
    const Rail rail(spec);
    std::vector<Vec3> dense;
    for (int i = 0; i <= 20'000; ++i) dense.push_back(rail.position_at(rail.length_m() * i / 20'000));
    for (int query = 0; query < 20; ++query) {
      const Vec3 position = random.vector(query % 4 == 0 ? 300 : 12);
      double least_m = std::numeric_limits<double>::infinity();
      for (const Vec3& point : dense) least_m = std::min(least_m, glm::distance(point, position));
      ASSERT_LE(gap_m(rail, rail.nearest_m(position), position), least_m + 1e-6) << trial << " " << query;
      const Vec3 on_rail = dense[random.below(20'001)];
      ASSERT_LE(gap_m(rail, rail.nearest_m(on_rail), on_rail), 1e-6) << trial << " " << query;
    }
  }
}

TEST(Nearest, ProjectsOntoALineAndClampsToItsEnds) {
  const Rail rail(through({{0, 0, 0}, {5, 0, 0}, {10, 0, 0}}));
  for (const std::optional<double> hint_m : {std::optional<double>(), {-3.0}, {5.0}, {99.0}}) {
    EXPECT_NEAR(rail.nearest_m({5.000001, 1000, 0}, hint_m), 5.000001, 1e-9);
    EXPECT_EQ(rail.nearest_m({-1, 2, 0}, hint_m), 0);
    EXPECT_NEAR(rail.nearest_m({11, 2, 0}, hint_m), 10, 1e-12);
  }
}

TEST(Nearest, TakesTheFirstOfEquallyNearPlaces) {
  RailSpec square = through({{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, CurveKind::kLinear);
  square.closed = true;
  EXPECT_NEAR(Rail(square).nearest_m({1, 1, 0}), 1, 1e-12);
  EXPECT_EQ(Rail(square).nearest_m({-1, -1, 0}), 0);
  const Rail eight(figure_eight());
  EXPECT_NEAR(eight.nearest_m({0, 0, 1}), eight.length_m() / 4, 1e-6);
}

TEST(Nearest, AHintFollowsAnActorThroughACrossingAndOverTheSeam) {
  const Rail rail(figure_eight());
  for (const double way : {1.0, -1.0}) {
    double hint_m = 0;
    int jumps_without_hint = 0;
    for (int step = 1; step <= 800; ++step) {
      const Pose pose = rail.sample(Playhead::fraction(way * step / 400));
      const Vec3 actor = pose.position + 0.5 * pose.right;
      const auto off_m = [&](double at_m) {
        return std::abs(std::remainder(at_m - pose.distance_m, rail.length_m()));
      };
      hint_m = rail.nearest_m(actor, hint_m);
      ASSERT_LT(off_m(hint_m), 1e-6) << step;
      if (off_m(rail.nearest_m(actor)) > 1) ++jumps_without_hint;
    }
    EXPECT_GT(jumps_without_hint, 0);
  }
}

TEST(Nearest, AHintEndsAtALocalMinimumThatIsNoFurther) {
  Random random(2);
  for (int trial = 0; trial < 60; ++trial) {
    RailSpec spec = random_spec(random);
    spec.bank.gain = 0;
    if (trial % 3 == 0) spec.tension = 0;
    const Rail rail(spec);
    for (int query = 0; query < 30; ++query) {
      const Vec3 position = random.vector(12);
      const double hint_m = random.between(-2, 3) * rail.length_m();
      const double found_m = rail.nearest_m(position, hint_m);
      for (const double other_m : {hint_m, found_m - 1e-4, found_m + 1e-4}) {
        ASSERT_LE(gap_m(rail, found_m, position), gap_m(rail, other_m, position) + 1e-6)
            << trial << " " << query;
      }
    }
  }
}

TEST(Nearest, AHintTurnsRoundWithARailThatReverses) {
  const Rail rail(through({{0, 0, 0}, {10, 0, 0}, {0, 0, 0}}, CurveKind::kLinear));
  EXPECT_NEAR(rail.nearest_m({8, 1, 0}, 9.5), 8, 1e-12);
  EXPECT_NEAR(rail.nearest_m({8, 1, 0}, 10), 12, 1e-12);
}

RailSpec ring_of(int points) {
  RailSpec spec{.closed = true, .bank = {.gain = 0}};
  for (int i = 0; i < points; ++i)
    spec.points.push_back({{50 * std::cos(2 * kPi * i / points), 50 * std::sin(2 * kPi * i / points), 0}});
  return spec;
}

TEST(Nearest, IsRightWhereTheWholeRailIsAlmostEquallyNear) {
  const Rail rail(ring_of(3000));
  Random random(3);
  for (const double off_m : {0.0, 1e-9, 1e-6, 1e-4, 1e-2, 1.0}) {
    for (int query = 0; query < 10; ++query) {
      const Vec3 position = random.vector(1) * off_m + Vec3(0, 0, query % 2 * 30);
      double least_m = std::numeric_limits<double>::infinity();
      for (int i = 0; i < 12'000; ++i)
        least_m = std::min(least_m, gap_m(rail, rail.length_m() * i / 12'000, position));
      ASSERT_LE(gap_m(rail, rail.nearest_m(position), position), least_m + 1e-6) << off_m << " " << query;
    }
  }
}

TEST(Nearest, AHintFromTheFarSideComesAllTheWayRound) {
  const Rail rail(ring_of(3000));
  for (const double share : {0.1, 0.49, 0.51, 0.9}) {
    const double at_m = share * rail.length_m();
    EXPECT_NEAR(rail.nearest_m(rail.position_at(at_m) * 0.9, 0), at_m, 1e-4);
  }
}

TEST(Nearest, IsZeroOnATripod) {
  const Rail rail(RailSpec{.points = {{.time_s = 0}, {.time_s = 2}}});
  EXPECT_EQ(rail.nearest_m({1, 2, 3}), 0);
  EXPECT_EQ(rail.nearest_m({1, 2, 3}, 5), 0);
}

}  // namespace
}  // namespace camrail
