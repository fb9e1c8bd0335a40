#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "camrail/rail/baked.hpp"
#include "camrail/rail/head_angles.hpp"
#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

Pose at_time(const Rail& rail, double time_s) { return rail.sample(Playhead::time(time_s)); }
Vec3 forward(const Pose& pose) { return pose.orientation * Vec3{0, 0, -1}; }
Vec3 camera_up(const Pose& pose) { return pose.orientation * Vec3{0, 1, 0}; }
double apart(const Quat& a, const Quat& b) { return std::min(glm::length(a - b), glm::length(a + b)); }

Quat head(double pan_deg, double tilt_deg = 0, double roll_deg = 0) {
  return glm::angleAxis(-pan_deg * kRadPerDeg, Vec3{0, 0, 1}) *
         glm::angleAxis((90 + tilt_deg) * kRadPerDeg, Vec3{1, 0, 0}) *
         glm::angleAxis(-roll_deg * kRadPerDeg, Vec3{0, 0, 1});
}

/// The largest change of the quaternion, sign included, over even steps from one time to another.
double largest_step(const Rail& rail, double from_s, double to_s, int steps) {
  double largest = 0;
  for (int i = 0; i < steps; ++i) {
    const auto q = [&](int step) {
      return at_time(rail, std::lerp(from_s, to_s, 1.0 * step / steps)).orientation;
    };
    largest = std::max(largest, glm::length(q(i + 1) - q(i)));
  }
  return largest;
}

/// How much the quaternion's velocity differs on the two sides of a time.
double velocity_step(const Rail& rail, double time_s) {
  constexpr double kStepS = 1e-6;
  const auto q = [&](double steps) { return at_time(rail, time_s + steps * kStepS).orientation; };
  return glm::length(q(1) - q(0) * 2.0 + q(-1)) / kStepS;
}

TEST(HeadAngles, MatchAPoseWorkedInBlender) {
  const HeadAngles angles = head_angles(glm::normalize(Quat(0.613037, 0.747886, -0.165802, -0.193290)));
  EXPECT_TRUE(near({angles.pan_deg, angles.tilt_deg, angles.roll_deg}, {30, 10, 5}, 2e-4));
  const HeadAngles down = head_angles(head(40, -90));
  EXPECT_TRUE(near({down.pan_deg, down.tilt_deg, down.roll_deg}, {40, -90, 0}, 1e-9));
}

TEST(Ramps, SurroundAConstantCruise) {
  RailSpec spec = through({{0, 0, 0}, {0, 10, 0}});
  spec.timing = {.duration_s = 6, .ramp_in_s = 1, .ramp_out_s = 1};
  const Rail rail(spec);
  const Timing& timing = rail.baked().timing;
  EXPECT_FALSE(timing.even());
  EXPECT_EQ(timing.breaks_s(), (std::vector<double>{0, 1, 5, 6}));
  // 2·(x³ − x⁴/2) and its derivatives, at a half.
  const Timing::Kinematics half = timing.kinematics(0.5);
  EXPECT_TRUE(near({half.distance_m, half.speed_mps, half.accel_mps2}, {3.0 / 16, 1, 3}, 1e-12));
  EXPECT_NEAR(timing.kinematics(0).jerk_mps3, 12, 1e-12);
  for (const double time_s : {1.0, 2.5, 4.99}) EXPECT_DOUBLE_EQ(at_time(rail, time_s).speed_mps, 2);
  EXPECT_EQ(at_time(rail, 6).speed_mps, 0);
}

TEST(Holds, AddToTheDurationAndShareOneCruise) {
  RailSpec spec = through({{0, 0, 0}, {0, 4, 0}, {0, 10, 0}});
  spec.points[1].hold_s = 2;
  spec.points[1].marker = "door";
  const Rail rail(spec);
  // Two ramps of a second lose one second between them, so the cruise covers 10 m in 9 s.
  EXPECT_NEAR(rail.duration_s(), 12, 1e-12);
  EXPECT_NEAR(at_time(rail, 1).speed_mps, 10.0 / 9, 1e-12);
  EXPECT_NEAR(at_time(rail, 11).speed_mps, 10.0 / 9, 1e-12);
  EXPECT_NEAR(rail.markers()[0].time_s, 4.1, 1e-12);
  EXPECT_NEAR(rail.sample(Playhead::distance(4 + 1e-14)).time_s, 4.1, 1e-12);
  EXPECT_EQ(at_time(rail, 6).speed_mps, 0);
}

TEST(Times, StartAndEndAtTheMeanSpeedAndNameEqualPoints) {
  const Rail rail({.points = {{.position = {0, 0, 0}},
                              {.position = {0, 2, 0}, .time_s = 4, .marker = "stop"},
                              {.position = {0, 2, 0}, .marker = "breathe"},
                              {.position = {0, 2, 0}, .time_s = 6, .marker = "go"},
                              {.position = {0, 10, 0}, .time_s = 7}}});
  EXPECT_NEAR(at_time(rail, 0).speed_mps, 0.5, 1e-12);
  EXPECT_NEAR(at_time(rail, 7).speed_mps, 8, 1e-12);
  EXPECT_TRUE(
      near({rail.markers()[0].time_s, rail.markers()[1].time_s, rail.markers()[2].time_s}, {4, 5, 6}, 0));
}

TEST(Times, GiveAContinuousSpeedThatDistanceInverts) {
  Random random(4);
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    RailSpec spec = random_shot(random);
    spec.bank.gain = 0;
    const Rail rail(spec);
    const Timing& timing = rail.baked().timing;
    for (const double time_s : timing.breaks_s()) {
      if (spec.timing.ease && (time_s == 0 || time_s == rail.duration_s())) continue;
      ASSERT_NEAR(at_time(rail, time_s - 1e-9).speed_mps, at_time(rail, time_s + 1e-9).speed_mps, 1e-4)
          << time_s;
    }
    for (int i = 0; i < 50; ++i) {
      const Pose pose = at_time(rail, random.between(1e-5, rail.duration_s() - 1e-5));
      const double covered_m =
          at_time(rail, pose.time_s + 1e-6).distance_m - at_time(rail, pose.time_s - 1e-6).distance_m;
      ASSERT_NEAR(covered_m / 2e-6, pose.speed_mps, 1e-5);
      ASSERT_NEAR(timing.kinematics(pose.time_s).distance_m, pose.distance_m, 1e-9);
      const double earliest_s = rail.sample(Playhead::distance(pose.distance_m)).time_s;
      ASSERT_LE(earliest_s, pose.time_s + 1e-6);
      ASSERT_NEAR(at_time(rail, earliest_s).distance_m, pose.distance_m, 1e-9);
    }
  }
}

TEST(Bank, FollowsTheKeyedSpeedAndIsZeroAtRest) {
  RailSpec spec = circle(20);
  spec.points.push_back(spec.points[0]);
  spec.points[0].hold_s = 1;
  for (int i = 1; i <= 64; ++i) spec.points[i].time_s = 1 + (i <= 32 ? i / 2.0 : 16 + (i - 32) / 4.0);
  const Rail rail(spec);
  const auto balanced_deg = [](double lap_s) {
    return std::atan(std::pow(40 * kPi / lap_s, 2) / 20 / 9.80665) / kRadPerDeg;
  };
  EXPECT_NEAR(at_time(rail, 9).bank_deg, balanced_deg(32), 0.05);
  EXPECT_NEAR(at_time(rail, 21).bank_deg, balanced_deg(16), 0.05);
  EXPECT_NEAR(at_time(rail, 0.5).bank_deg, 0, 1e-9);
}

TEST(Tripod, PansTheShortWayAndIsOnePoint) {
  const Vec3 spot{1, 2, 3};
  const Rail rail({.points = {{.position = spot, .time_s = 0, .orientation = head(170)},
                              {.position = spot, .time_s = 2, .orientation = head(-150)}}});
  EXPECT_TRUE(rail.baked().is_tripod());
  EXPECT_NEAR(head_angles(at_time(rail, 1).orientation).pan_deg, -170, 1e-9);
  EXPECT_EQ(rail.sample(Playhead::fraction(0.25)).time_s, 0.5);
  EXPECT_EQ(rail.sample(Playhead::distance(3)).time_s, 0);
  EXPECT_EQ(rail.position_at(1), spot);
  ASSERT_EQ(rail.segment_count(), 1);
  EXPECT_EQ(rail.bezier(0)[2], spot);
  EXPECT_EQ(rail.flatten(0, 1e-3, 10).value().back().position, spot);
}

TEST(Aim, PassesOverItsTargetInASmoothHalfTurn) {
  RailSpec spec = through({{0, -10, 5}, {0, 10, 5}});
  spec.aim.look_at = Vec3{};
  spec.focus_on_target = true;
  const Rail rail(spec);
  EXPECT_TRUE(near(forward(at_time(rail, 10)), {0, 0, -1}, 1e-12));
  EXPECT_NEAR(std::abs(camera_up(at_time(rail, 10)).x), 1, 1e-9);
  EXPECT_TRUE(near(camera_up(at_time(rail, 20)), glm::normalize(Vec3{0, -1, 2}), 1e-12));
  EXPECT_NEAR(at_time(rail, 22).lens.focus_distance_m, std::sqrt(125), 1e-12);
  EXPECT_LT(largest_step(rail, 0, 20, 2000), 0.01);
}

TEST(Aim, CarriesItsFrameRoundASteepCone) {
  RailSpec spec = circle(1);
  spec.closed = false;
  spec.aim.look_at = Vec3{0, 0, -4};
  const Rail rail(spec);
  // Parallel transport falls behind a level frame by the pan times the sine of the tilt.
  const auto roll_deg = [&](double point) {
    return head_angles(rail.sample(Playhead::parameter(point / 63)).orientation).roll_deg;
  };
  EXPECT_NEAR(std::abs(roll_deg(24) - roll_deg(8)), 90 * 4 / std::sqrt(17), 1e-3);
}

TEST(Aim, LooksAheadWithRollButNoBank) {
  RailSpec spec = circle(20);
  spec.timing.speed_mps = 8;
  spec.aim.look_ahead_m = 10 * kPi;
  spec.points[0].roll_deg = 5;
  const Pose pose = at_time(Rail(spec), 0);
  EXPECT_LT(apart(pose.orientation, head(-135, 0, 5)), 1e-6);
  EXPECT_GT(pose.bank_deg, 15);

  RailSpec open = through({{0, 0, 0}, {3, 0, 0}});
  open.aim.look_ahead_m = 2;
  EXPECT_TRUE(near(forward(at_time(Rail(open), 3)), {1, 0, 0}, 1e-12));
}

TEST(Aim, KeepsItsDirectionOnReachingItsTarget) {
  RailSpec spec = through({{0, 0, 0}, {3, 4, 0}});
  spec.aim.look_at = Vec3{3, 4, 0};
  EXPECT_TRUE(near(forward(at_time(Rail(spec), 5)), {0.6, 0.8, 0}, 1e-8));
}

TEST(Aim, MeetsEveryKeyAndIsContinuousFromLapToLap) {
  Random random(5);
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    const RailSpec spec = random_shot(random);
    const Rail rail(spec);
    for (std::size_t i = 0; i < spec.points.size(); ++i) {
      const PointSpec& point = spec.points[i];
      const Pose pose = at_time(rail, rail.markers()[i].time_s);
      ASSERT_TRUE(near(pose.position, point.position, 1e-6));
      ASSERT_LT(apart(pose.orientation, point.orientation.value_or(pose.orientation)), 1e-9);
      ASSERT_NEAR(pose.lens.f_stop, point.f_stop.value_or(pose.lens.f_stop), 1e-9);
      if (!point.look_at) continue;
      ASSERT_TRUE(near(forward(pose), glm::normalize(*point.look_at - point.position), 1e-6));
    }
    std::vector<double> breaks_s{0, rail.duration_s()};
    if (rail.baked().aim) rail.baked().aim->append_breaks(breaks_s);
    for (const double lap : {-1.0, 0.0, 1.0}) {
      for (const double break_s : breaks_s) {
        const double time_s = break_s + lap * rail.duration_s();
        ASSERT_LT(largest_step(rail, time_s - 1e-9, time_s + 1e-9, 2), 1e-5) << time_s;
      }
    }
  }
}

TEST(Aim, HasNoStepInVelocityAtKeys) {
  const Rail rail({.points = {{.position = {0, 0, 0}, .time_s = 0, .orientation = head(0)},
                              {.position = {0, 2, 0}, .time_s = 1, .orientation = head(40, 20, 10)},
                              {.position = {1, 4, 0}, .time_s = 3, .orientation = head(100, -10, 60)},
                              {.position = {1, 6, 1}, .time_s = 4, .look_at = Vec3{5, 2, 0}},
                              {.position = {0, 8, 1}, .time_s = 6, .look_at = Vec3{4, 0, 2}},
                              {.position = {0, 9, 0}, .time_s = 7, .orientation = head(200)}}});
  for (const double time_s : {1, 3, 4, 6}) EXPECT_LT(velocity_step(rail, time_s), 1e-4) << time_s;
  EXPECT_GT(largest_step(rail, 0.999, 1.001, 1), 2e-4) << "it should not stop at a key";
}

TEST(Lens, PullsFocusEvenlyInDioptresAndJoinsAcrossTheSeam) {
  RailSpec spec = circle(10);
  spec.timing.duration_s = 64;
  spec.lens.f_stop = 4;
  spec.points[16].focus_distance_m = 2;
  spec.points[48].focus_distance_m = 8;
  const Rail rail(spec);
  for (const double time_s : {0, 32, 64}) EXPECT_NEAR(at_time(rail, time_s).lens.focus_distance_m, 3.2, 1e-9);
  EXPECT_EQ(at_time(rail, 5).lens.f_stop, 4);
}

TEST(Placement, ScalesThenTurnsRightThenOffsets) {
  RailSpec spec{.space = Space::kUnreal,
                .points = {{.position = {0, 0, 0}, .orientation = Quat(1, 0, 0, 0)},
                           {.position = {100, 0, 0}, .look_at = Vec3{100, 100, 0}}},
                .placement = {{0, 0, 300}, 90, 2}};
  const Rail rail(spec);
  EXPECT_TRUE(near(at_time(rail, 2).position, {2, 0, 3}, 0));
  EXPECT_TRUE(near(forward(at_time(rail, 0)), {1, 0, 0}, 1e-12));
  EXPECT_TRUE(near(forward(at_time(rail, 2)), {0, -1, 0}, 1e-12));
  spec.points = {{{0, 0, 0}}, {{0, 0, 100}}};
  EXPECT_TRUE(near(at_time(Rail(spec), 1).up, {-1, 0, 0}, 1e-12)) << "a lift turns too";
}

/// Steps from under a micrometre to metres, and from a microsecond to minutes.
RailSpec ragged_recording(Random& random) {
  constexpr std::array kKinds{CurveKind::kCatmullRom, CurveKind::kNatural, CurveKind::kLinear};
  RailSpec spec{.curve = kKinds[random.below(3)], .closed = random.below(3) == 0};
  const int aim = random.below(4);
  if (aim == 3) spec.aim.look_ahead_m = std::pow(10, random.between(-3, 1));
  Vec3 position = random.vector(std::pow(10, random.below(7)));
  double time_s = 0;
  for (int i = 0; i < 20; ++i) {
    PointSpec point{
        .position = position, .time_s = time_s, .focus_distance_m = std::pow(10, random.between(-3, 9))};
    if (aim == 0 || (aim == 1 && random.below(2) == 0)) {
      point.orientation = glm::normalize(Quat(random.between(-1, 1), random.vector(1)));
    } else if (aim < 3) {
      point.look_at = position + random.vector(random.below(2));
    }
    spec.points.push_back(point);
    position += random.vector(std::pow(10, random.between(-7, 1)));
    time_s += std::pow(10, random.below(9) - 6);
  }
  spec.points.push_back(spec.points[0]);
  spec.points.back().time_s = time_s;
  return spec;
}

TEST(Recording, PassesThroughItsSamplesAndStaysFinite) {
  Random random(6);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const RailSpec spec = ragged_recording(random);
    const Rail rail(spec);
    for (const PointSpec& point : spec.points) {
      const Pose keyed = at_time(rail, *point.time_s);
      ASSERT_TRUE(near(keyed.position, point.position, 2e-6));
      ASSERT_LT(apart(keyed.orientation, point.orientation.value_or(keyed.orientation)), 1e-6);
      const Playhead::Kind kind = static_cast<Playhead::Kind>(random.below(4));
      for (const Pose& pose :
           {keyed, at_time(rail, *point.time_s + 5e-7), rail.sample({kind, random.between(-1, 2)})}) {
        ASSERT_NEAR(glm::length(pose.orientation), 1, 1e-9);
        ASSERT_TRUE(std::isfinite(pose.time_s + pose.speed_mps + pose.position.x + pose.up.z));
        ASSERT_TRUE(pose.speed_mps >= 0 && std::abs(pose.bank_deg) <= 30 && pose.lens.focus_distance_m > 0);
      }
    }
  }
}

}  // namespace
}  // namespace camrail
