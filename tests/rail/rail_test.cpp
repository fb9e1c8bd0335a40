#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <limits>

#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

TEST(PublishedFigures, UniformCatmullRomThroughFiveWaypoints) {
  RailSpec spec = through({{-2.3, -0.9, 0}, {-1.7, 0.8, 0}, {-1.2, -0.4, 0}, {1.4, 0.9, 0}, {2.3, -0.7, 0}});
  spec.alpha = 0;
  const Rail rail(spec);
  EXPECT_NEAR(rail.length_m(), 8.0975, 5e-5);
  std::vector<double> steps_m(200);
  for (int i = 0; i < 200; ++i) {
    steps_m[i] = glm::distance(rail.sample(Playhead::parameter(i / 200.0)).position,
                               rail.sample(Playhead::parameter((i + 1) / 200.0)).position);
  }
  EXPECT_NEAR(std::ranges::max(steps_m) / std::ranges::min(steps_m), 7.84, 5e-3);
}

TEST(PublishedFigures, BezierArch) {
  const Rail rail(through({{0, 0, 0}, {0.5, 5, 0}, {2, 5, 0}, {10, 0, 0}}, CurveKind::kBezier));
  EXPECT_NEAR(rail.length_m(), 13.55, 5e-3);
  EXPECT_NEAR(rail.sample(Playhead::fraction(0.5)).parameter, 0.676, 5e-4);
  EXPECT_NEAR(rail.sample(Playhead::parameter(0)).derivative_length_m, 3 * std::hypot(0.5, 5), 1e-12);
}

TEST(Playhead, ClampsOnAnOpenRailAndWrapsOnAClosedOne) {
  RailSpec spec = through({{0, 0, 0}, {10, 0, 0}, {10, 10, 0}, {0, 10, 0}}, CurveKind::kLinear);
  spec.timing.speed_mps = 2;
  EXPECT_EQ(Rail(spec).sample(Playhead::distance(-5)).distance_m, 0);
  EXPECT_EQ(Rail(spec).sample(Playhead::time(99)).position, Vec3(0, 10, 0));
  spec.closed = true;
  const Rail loop(spec);
  EXPECT_EQ(loop.sample(Playhead::distance(-5)).time_s, 17.5);
  EXPECT_EQ(loop.sample(Playhead::parameter(3.25)).distance_m, 10);
  EXPECT_EQ(loop.sample(Playhead::fraction(1)).distance_m, 40);
  EXPECT_EQ(loop.position_at(45), Vec3(5, 0, 0));
}

TEST(Playhead, AtACornerLooksAhead) {
  RailSpec spec{.curve = CurveKind::kLinear};
  for (int i = 0; i <= 49; ++i) spec.points.push_back({{i, i % 2, 0}});
  const Rail rail(spec);
  for (int i = 0; i < 49; ++i)
    EXPECT_EQ(rail.sample(Playhead::parameter(i / 49.0)).tangent.y > 0, i % 2 == 0) << i;
}

TEST(Playhead, AllFourKindsNameTheSamePlace) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Rail rail(random_spec(random));
    for (int i = 0; i < 50; ++i) {
      const Pose pose = rail.sample(Playhead::time(random.between(0, 10)));
      for (const Playhead& playhead : {Playhead::distance(pose.distance_m), Playhead::fraction(pose.fraction),
                                       Playhead::parameter(pose.parameter)}) {
        ASSERT_TRUE(near(rail.sample(playhead).position, pose.position, 1e-9 * rail.length_m())) << seed;
      }
      ASSERT_NEAR(rail.sample(Playhead::distance(pose.distance_m)).time_s, pose.time_s, 1e-7) << seed;
    }
  }
}

TEST(Timing, EaseShapesDistance) {
  RailSpec spec = through({{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 10, 0}}, CurveKind::kBezier);
  for (const auto& [ease, share] : {std::pair{Ease::kLinear, 0.25},
                                    {Ease::kEaseIn, 1 / 16.0},
                                    {Ease::kEaseOut, 7 / 16.0},
                                    {Ease::kEaseInOut, 5 / 32.0},
                                    {Ease::kSmootherstep, 53 / 512.0}}) {
    spec.timing = {.duration_s = 4, .ease = ease};
    const Rail rail(spec);
    const auto y = [&](double time_s) { return rail.sample(Playhead::time(time_s)).position.y; };
    EXPECT_NEAR(y(1), 10 * share, 1e-8);
    EXPECT_NEAR(rail.sample(Playhead::time(1)).speed_mps, (y(1.001) - y(0.999)) / 0.002, 1e-4);
  }
}

TEST(Export, BezierAndPolylineLieOnTheRail) {
  Random random(4);
  for (int trial = 0; trial < 20; ++trial) {
    const Rail rail(random_spec(random));
    for (std::size_t i = 0; i < rail.segment_count(); ++i) {
      const auto [a, b, c, d] = rail.bezier(i);
      const double middle = (static_cast<double>(i) + 0.5) / static_cast<double>(rail.segment_count());
      ASSERT_TRUE(
          near(rail.sample(Playhead::parameter(middle)).position, (a + 3.0 * (b + c) + d) / 8.0, 1e-12));
      const std::vector<PolylineVertex> polyline = rail.flatten(i, 0.01, 1000).value();
      ASSERT_TRUE(polyline.front().position == a && polyline.back().position == d);
      for (const PolylineVertex& vertex : polyline) {
        ASSERT_TRUE(near(rail.position_at(vertex.distance_m), vertex.position, 1e-9 * rail.length_m()));
      }
    }
  }
}

/// Points on a tiny grid, so that repeats, reversals, cusps and verticals are common, at extreme scales.
RailSpec degenerate_spec(Random& random) {
  const auto pick = [&](std::initializer_list<double> values) {
    return values.begin()[random.below(static_cast<int>(values.size()))];
  };
  RailSpec spec = random_spec(random);
  const double size = pick({2e-6, 1, 1, 4e6});
  const double offset = pick({0, 0, 1e6});
  const double noise = pick({0, 0, 1e-15, 1e-11, 1e-7}) * size;
  for (PointSpec& point : spec.points) {
    point.position = size * Vec3{random.below(2), 0, random.below(3)} + offset + random.vector(noise);
    if (spec.curve == CurveKind::kHermite) point.tangent = random.vector(pick({0, 1e-300, 1, 1e7}));
  }
  spec.tension = pick({0, 1e-9, 0.5, 1});
  spec.timing.duration_s = pick({1e-9, 10, 10, 1e9});
  spec.bank.smoothing_s = pick({0, 1e-300, 1, 1, 1e6});
  return spec;
}

testing::AssertionResult is_sound(const Pose& pose) {
  const double sum = pose.distance_m + pose.fraction + pose.time_s + pose.parameter +
                     glm::length(pose.position) + pose.roll_deg + pose.curvature_per_m + pose.speed_mps +
                     pose.derivative_length_m;
  if (!std::isfinite(sum) || std::abs(pose.bank_deg) > 30)
    return testing::AssertionFailure() << "a bad number";
  const Vec3 seen = pose.orientation * Vec3{1, 2, 3};
  return near(seen, pose.right + 2.0 * pose.up - 3.0 * pose.tangent, 1e-9);
}

TEST(Sampling, GivesAFiniteRigidFrameOnDegenerateRails) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  for (unsigned seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const Rail rail(degenerate_spec(random));
    ASSERT_LT(rail.memory_bytes(), 10'000'000U) << "seed " << seed;
    std::vector<double> values{kHuge, -kHuge, 5e-324, -5e-324, 1e-100, 1 - 1e-16};
    for (int i = 0; i <= 24; ++i) values.push_back(i / 24.0);
    for (const double value : values) {
      for (int kind = 0; kind < 4; ++kind) {
        ASSERT_TRUE(is_sound(rail.sample({static_cast<Playhead::Kind>(kind), value})))
            << "seed " << seed << ", kind " << kind << ", value " << value;
      }
    }
  }
}

}  // namespace
}  // namespace camrail
