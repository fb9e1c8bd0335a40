#include <glm/gtc/quaternion.hpp>

#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

Pose at(const Rail& rail, double fraction) { return rail.sample(Playhead::fraction(fraction)); }

double degrees(double radians) { return radians * 180 / kPi; }

/// Halves towards the larger step; only a jump survives that.
double jump_between(const Rail& rail, double from, double to) {
  const auto step = [&](double a, double b) {
    return glm::length(at(rail, a).orientation - at(rail, b).orientation);
  };
  for (int i = 0; i < 40 && step(from, to) > 1e-4; ++i) {
    const double middle = (from + to) / 2;
    (step(from, middle) > step(middle, to) ? to : from) = middle;
  }
  return step(from, to);
}

TEST(Orientation, IsContinuousAlongSmoothRailsAndFromLapToLap) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random(seed);
    RailSpec spec = random_spec(random);
    // Frenet's frame is continuous only where the second derivative is.
    spec.curve = spec.frame == FrameKind::kFrenet ? CurveKind::kBspline : CurveKind::kCatmullRom;
    spec.points[3].roll_deg = 90;
    // A one-sided ease would change the speed, and so the bank, at the seam.
    spec.timing.ease = seed % 2 == 0 ? Ease::kLinear : Ease::kSmootherstep;
    const Rail rail(spec);
    for (int i = -20; i < 220; ++i) {
      ASSERT_LE(jump_between(rail, i / 100.0, (i + 1) / 100.0), 1e-4) << "seed " << seed << " at " << i;
    }
  }
}

TEST(RotationMinimizingFrame, AgreesWithFineDoubleReflection) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    Random random(seed);
    RailSpec spec = through({random.vector(9), random.vector(9), random.vector(9), random.vector(9)});
    spec.frame = FrameKind::kRmf;
    const Rail rail(spec);
    Pose last = at(rail, 0);
    Vec3 up = last.up;
    EXPECT_NEAR(last.right.z, 0, 1e-12);
    for (int i = 1; i <= 6000; ++i) {
      const Pose pose = rail.sample(Playhead::parameter(i / 6000.0));
      const Vec3 step = glm::normalize(pose.position - last.position);
      up = glm::reflect(glm::reflect(up, step),
                        glm::normalize(pose.tangent - glm::reflect(last.tangent, step)));
      ASSERT_TRUE(near(pose.up, up, 1e-8)) << "seed " << seed << " step " << i;
      last = pose;
    }
  }
}

TEST(RotationMinimizingFrame, KeepsUpThroughAReversal) {
  RailSpec spec = through({{0, 0, 0}, {4, 0, 3}, {0, 0, 0}}, CurveKind::kLinear);
  spec.frame = FrameKind::kRmf;
  EXPECT_TRUE(near(at(Rail(spec), 0.75).up, {-0.6, 0, 0.8}, 1e-12));
}

TEST(LevelFrame, IsLevelAndUprightWithin70Degrees) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    RailSpec spec = random_spec(random);
    spec.frame = FrameKind::kLevel;
    spec.bank.gain = 0;
    spec.points[0].roll_deg.reset();
    const Rail rail(spec);
    for (int i = 0; i <= 500; ++i) {
      const Pose pose = at(rail, i / 500.0);
      if (degrees(std::asin(std::abs(pose.tangent.z))) > 70) continue;
      ASSERT_TRUE(pose.right.z == 0 && pose.up.z > 0) << "trial " << trial << " at " << i;
    }
  }
}

TEST(LevelFrame, RollsRightOnAHalfTurnTie) {
  const Rail rail(through({{0, 0, 0}, {10, 0, 0}, {10, 0, 10}, {0, 0, 10}}, CurveKind::kBezier));
  EXPECT_TRUE(near(at(rail, 0.5).up, {0, -1, 0}, 1e-6));
  EXPECT_TRUE(near(at(rail, 1).up, {0, 0, 1}, 1e-12));
}

TEST(LevelFrame, AddsNoRollInASteepStretchAtAnOpenEnd) {
  const Rail rail(through({{0, 0, 0}, {0, 0, 10}, {10, 0, 10}, {10, 0, 0}}, CurveKind::kLinear));
  for (const double fraction : {0.0, 0.2}) EXPECT_TRUE(near(at(rail, fraction).up, {-1, 0, 0}, 1e-12));
  for (const double fraction : {0.8, 1.0}) EXPECT_TRUE(near(at(rail, fraction).up, {1, 0, 0}, 1e-12));
}

TEST(LevelFrame, RollsThroughASteepStretchThatSpansTheSeam) {
  RailSpec spec = through({{0, 0, 5}, {0, 0, 10}, {0, 10, 10}, {-10, 0, 0}, {0, 0, 0}}, CurveKind::kLinear);
  spec.closed = true;
  const Rail rail(spec);
  for (const double end : {0.0, 1.0})
    EXPECT_TRUE(near(at(rail, end).up, glm::normalize(Vec3{-1, -1, 0}), 1e-12));
}

TEST(LevelFrame, HasAFixedUpOnAVerticalRail) {
  EXPECT_TRUE(near(at(Rail(through({{0, 0, 0}, {0, 0, 9}})), 0.5).up, {0, -1, 0}, 1e-12));
  EXPECT_TRUE(near(at(Rail(through({{0, 0, 9}, {0, 0, 0}})), 0.5).up, {0, 1, 0}, 1e-12));
}

TEST(FrenetFrame, FlipsAtAnInflectionAndHoldsOnAStraight) {
  RailSpec spec = through({{0, 0, 0}, {4, 0, 0}, {1, 5, 0}, {6, 5, 0}, {7, 5, 0}, {8, 5, 0}, {20, 5, 0}},
                          CurveKind::kBezier);
  spec.frame = FrameKind::kFrenet;
  const Rail rail(spec);
  EXPECT_TRUE(near(at(rail, 0.05).up, {0, 0, 1}, 1e-12));
  for (const double fraction : {0.3, 0.9}) EXPECT_TRUE(near(at(rail, fraction).up, {0, 0, -1}, 1e-12));
}

TEST(Bank, BalancesASteadyTurn) {
  RailSpec spec = circle(10);
  spec.timing.speed_mps = 5;
  spec.bank.gain = 0.5;
  const Rail rail(spec);
  const double want_rad = 0.5 * std::atan(2.5 / 9.80665);
  const Pose pose = at(rail, 0);
  EXPECT_NEAR(pose.bank_deg, degrees(want_rad), 0.01);
  EXPECT_NEAR(rail.peak_bank_deg(), degrees(want_rad), 0.01);
  EXPECT_NEAR(pose.curvature_per_m, 0.1, 1e-4);
  EXPECT_TRUE(near(pose.up, {-std::sin(want_rad), 0, std::cos(want_rad)}, 2e-4));
}

TEST(Bank, EasesIntoItsLimit) {
  RailSpec spec = circle(10);
  spec.bank.speed_mps = std::sqrt(98.0665 * std::tan(kPi / 6));
  EXPECT_NEAR(at(Rail(spec), 0.3).bank_deg, 24 + 6 / std::sqrt(2), 0.01);
}

TEST(Bank, IsATriangularMeanOverItsWindow) {
  for (const Ease ease : {Ease::kLinear, Ease::kEaseInOut}) {
    RailSpec spec = through({{0, 0, 0}, {10, 0, 0}, {20, 0, 0}, {20, 10, 0}, {35, 12, 0}});
    spec.timing = {.speed_mps = 5, .ease = ease};
    const Rail flat(spec);
    spec.bank = {.max_deg = 90};
    const Rail banked(spec);
    const auto raw_deg = [&](double distance_m) {
      const Pose pose = flat.sample(Playhead::distance(std::abs(distance_m)));
      const Vec3 ahead = flat.sample(Playhead::distance(pose.distance_m + 1e-6)).tangent;
      const double curvature = glm::dot(ahead, pose.right) / 1e-6;
      return degrees(std::atan(pose.speed_mps * pose.speed_mps * curvature / 9.80665));
    };
    for (int metre = 0; metre < 42; ++metre) {
      const Pose pose = banked.sample(Playhead::distance(metre));
      double sum_deg = 0;
      for (int i = -1000; i < 1000; ++i) {
        const double share = (i + 0.5) / 1000;
        sum_deg += (1 - std::abs(share)) * raw_deg(metre + share * pose.speed_mps / 2);
      }
      EXPECT_NEAR(pose.bank_deg, sum_deg / 1000, 0.05) << metre;
    }
  }
}

TEST(Bank, IsZeroAtRestAndAtCorners) {
  RailSpec spec = circle(10);
  spec.timing = {.duration_s = 4, .ease = Ease::kEaseInOut};
  for (const double end : {0.0, 1.0}) EXPECT_NEAR(at(Rail(spec), end).bank_deg, 0, 1e-9);
  spec.curve = CurveKind::kLinear;
  EXPECT_EQ(Rail(spec).peak_bank_deg(), 0);
}

TEST(Roll, LeansRightAndEasesBetweenKeys) {
  RailSpec spec = through({{0, 0, 0}, {0, 10, 0}, {0, 20, 0}});
  spec.points[0].roll_deg = 0;
  spec.points[1].roll_deg = 90;
  const Rail rail(spec);
  EXPECT_NEAR(at(rail, 0.125).roll_deg, 90 * 5.0 / 32, 1e-9);
  EXPECT_TRUE(near(at(rail, 0.75).up, {1, 0, 0}, 1e-12));
}

TEST(Spaces, GiveEachEngineItsOwnCamera) {
  struct Engine {
    Space space;
    Vec3 one_two_three;
    Vec3 forward;
    Vec3 up;
  };
  Random random(1);
  const Rail rail(random_spec(random));
  for (const Engine& engine : {Engine{Space::kBlender, {1, 2, 3}, {0, 0, -1}, {0, 1, 0}},
                               Engine{Space::kGltf, {1, 3, -2}, {0, 0, -1}, {0, 1, 0}},
                               Engine{Space::kUnity, {1, 3, 2}, {0, 0, 1}, {0, 1, 0}},
                               Engine{Space::kUnreal, {200, 100, 300}, {1, 0, 0}, {0, 0, 1}}}) {
    EXPECT_EQ(position_in(engine.space, {1, 2, 3}), engine.one_two_three);
    EXPECT_EQ(position_from(engine.space, engine.one_two_three), Vec3(1, 2, 3));
    const Pose pose = pose_in(engine.space, at(rail, 0.4));
    EXPECT_TRUE(near(pose.orientation * engine.forward, pose.tangent, 1e-12));
    EXPECT_TRUE(near(pose.orientation * engine.up, pose.up, 1e-12));
    EXPECT_NEAR(glm::dot(orientation_from(engine.space, pose.orientation), at(rail, 0.4).orientation), 1,
                1e-12);
  }
}

}  // namespace
}  // namespace camrail
