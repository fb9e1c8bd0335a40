#include "camrail/motion/motion_check.hpp"

#include <algorithm>

#include "camrail/rail/invalid_input.hpp"
#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

using enum Quantity;

constexpr double kDegPerRad = 180 / kPi;

MotionReport checked(const RailSpec& spec) { return check_motion(Rail(spec)); }

std::optional<double> shortest_s(const RailSpec& spec) {
  const Rail rail(spec);
  return shortest_duration_s(spec, rail, check_motion(rail));
}

/// How many unbounded places the acceleration, the jerk and the turn rate have.
using Counts = std::array<std::size_t, 3>;
Counts unbounded(const RailSpec& spec) {
  const MotionReport report = checked(spec);
  return {report.peak(kAccelMps2).unbounded_count, report.peak(kJerkMps3).unbounded_count,
          report.peak(kTurnRateDps).unbounded_count};
}

/// 100 m in 10 s.
RailSpec dolly(Ease ease) {
  RailSpec spec = through({{0, 0, 0}, {60, 80, 0}});
  spec.timing = {.duration_s = 10, .ease = ease};
  return spec;
}

RailSpec corner() { return through({{0, 0, 0}, {10, 0, 0}, {10, 10, 0}}, CurveKind::kLinear); }

TEST(MotionCheck, ACircleHasItsClosedForms) {
  RailSpec spec = circle(20);
  spec.timing.speed_mps = 5;
  const MotionReport report = checked(spec);
  EXPECT_NEAR(report.peak(kSpeedMps).value, 5, 1e-12);
  // The spline's curvature ripples by 0.08%, and the ripple's slope adds 0.5% to the jerk.
  EXPECT_NEAR(report.peak(kAccelMps2).value, 25.0 / 20, 2e-3);
  EXPECT_NEAR(report.peak(kJerkMps3).value, 125.0 / 400, 2e-3);
  EXPECT_NEAR(report.peak(kTurnRateDps).value, 0.25 * kDegPerRad, 0.02);
  EXPECT_EQ(unbounded(spec), (Counts{0, 0, 0}));
}

TEST(MotionCheck, EasesHaveTheirClosedForms) {
  const MotionReport cubic = checked(dolly(Ease::kEaseInOut));
  EXPECT_NEAR(cubic.peak(kSpeedMps).value, 15, 1e-8);
  EXPECT_NEAR(cubic.peak(kSpeedMps).place.distance_m, 50, 1e-3);
  EXPECT_NEAR(cubic.peak(kAccelMps2).value, 6, 1e-8);
  EXPECT_NEAR(cubic.peak(kJerkMps3).value, 1.2, 1e-8);
  const MotionReport quintic = checked(dolly(Ease::kSmootherstep));
  EXPECT_NEAR(quintic.peak(kSpeedMps).value, 18.75, 1e-8);
  EXPECT_NEAR(quintic.peak(kAccelMps2).value, 10 / std::sqrt(3), 1e-8);
  EXPECT_NEAR(quintic.peak(kAccelMps2).place.time_s, 5 - 5 / std::sqrt(3), 1e-4);
  EXPECT_NEAR(quintic.peak(kJerkMps3).value, 6, 1e-8);
  EXPECT_NEAR(quintic.peak(kTurnRateDps).value, 0, 1e-8);
}

TEST(MotionCheck, BreachesHaveExactEndsAndComeInOrder) {
  RailSpec spec = dolly(Ease::kEaseInOut);
  spec.limits = {.speed_mps = 12.6, .accel_mps2 = 4.8};
  const std::vector<Breach> breaches = checked(spec).breaches;
  ASSERT_EQ(breaches.size(), 3);
  const std::array<std::array<double, 3>, 3> expected{{{0, 1, 6}, {3, 7, 15}, {9, 10, 6}}};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(breaches[i].quantity, i == 1 ? kSpeedMps : kAccelMps2);
    EXPECT_TRUE(near({breaches[i].from.time_s, breaches[i].to.time_s, breaches[i].value},
                     {expected[i][0], expected[i][1], expected[i][2]}, 1e-7));
  }
}

TEST(MotionCheck, ABreachBetweenTwoReadingsIsFound) {
  RailSpec spec = dolly(Ease::kSmootherstep);
  spec.limits.accel_mps2 = 10 / std::sqrt(3) - 1e-6;
  EXPECT_EQ(checked(spec).breach_count, 2);
}

TEST(MotionCheck, StartingAtSpeedExactlyOnTheLimitIsNoBreach) {
  RailSpec spec = dolly(Ease::kLinear);
  spec.limits = {10, 1e-3, 1e-3};
  EXPECT_EQ(checked(spec).breach_count, 0);
}

TEST(MotionCheck, FindsAMillimetreKinkOnAKilometre) {
  constexpr double kLegM = 5e-4;
  constexpr double kHalfTurnRad = 0.1;
  const Vec3 apex{637.3, 0, 0};
  const Vec3 out{std::cos(2 * kHalfTurnRad), std::sin(2 * kHalfTurnRad), 0};
  RailSpec spec = through({{0, 0, 0},
                           {300, 0, 0},
                           apex - Vec3{kLegM, 0, 0},
                           apex,
                           apex + kLegM * out,
                           apex + 200.0 * out,
                           apex + 362.7 * out},
                          CurveKind::kQuadraticBezier);
  spec.timing.speed_mps = 2;
  spec.limits.accel_mps2 = 1;
  const MotionReport report = checked(spec);
  const double curvature = std::tan(kHalfTurnRad) / std::cos(kHalfTurnRad) / kLegM;
  EXPECT_NEAR(report.peak(kAccelMps2).value / (4 * curvature), 1, 1e-6);
  EXPECT_NEAR(report.peak(kAccelMps2).place.distance_m, 637.3, 1e-5);
  EXPECT_NEAR(report.peak(kTurnRateDps).value / (2 * curvature * kDegPerRad), 1, 1e-4);
  ASSERT_EQ(report.breach_count, 1);
  EXPECT_NEAR(report.breaches[0].to.distance_m - report.breaches[0].from.distance_m, 2 * kLegM, 1e-5);
}

TEST(MotionCheck, FindsAWhipPanPastACloseTarget) {
  RailSpec spec = through({{0, 0, 0}, {1000, 0, 0}});
  spec.timing.speed_mps = 10;
  spec.aim.look_at = Vec3{412.34, 0.01, 0};
  // The rate is v·d / (d² + x²), which is 100 rad/s at x = ±3 cm.
  spec.limits.turn_rate_dps = 100 * kDegPerRad;
  const MotionReport report = checked(spec);
  EXPECT_NEAR(report.peak(kTurnRateDps).value / (1000 * kDegPerRad), 1, 1e-5);
  ASSERT_EQ(report.breach_count, 1);
  EXPECT_NEAR(report.breaches[0].from.distance_m, 412.31, 1e-6);
  EXPECT_NEAR(report.breaches[0].to.distance_m, 412.37, 1e-6);
  spec.aim.look_at->y = 0;
  EXPECT_EQ(unbounded(spec), (Counts{0, 0, 1}));
}

TEST(MotionCheck, RollAndATripodsPanCountAsTurning) {
  RailSpec spec = dolly(Ease::kLinear);
  spec.points[0].roll_deg = 0;
  spec.points[1].roll_deg = 7200;
  EXPECT_NEAR(checked(spec).peak(kTurnRateDps).value, 1.5 * 720, 1e-3);
  const MotionReport pan =
      checked({.points = {{.time_s = 0, .orientation = Quat(1, 0, 0, 0)},
                          {.time_s = 2, .orientation = Quat(std::sqrt(0.5), 0, 0, std::sqrt(0.5))}}});
  EXPECT_NEAR(pan.peak(kTurnRateDps).value, 1.5 * 45, 1e-4);
  EXPECT_EQ(pan.peak(kSpeedMps).value, 0);
}

TEST(MotionCheck, TheBanksRateFollowsItsWindowHoweverShort) {
  // A straight, then a parabola that starts with a curvature of 1 / 20 m.
  RailSpec spec =
      through({{-100, 0, 0}, {-50, 0, 0}, {0, 0, 0}, {10, 0, 0}, {20, 10, 0}}, CurveKind::kQuadraticBezier);
  spec.timing.speed_mps = 5;
  spec.bank = {.smoothing_s = 1e-4};
  const double bank_deg = std::atan(25.0 / 20 / 9.80665) * kDegPerRad;
  EXPECT_NEAR(checked(spec).peak(kTurnRateDps).value / (2 * bank_deg / 1e-4), 1, 0.05);
  spec.bank.smoothing_s = 0;
  EXPECT_EQ(unbounded(spec), (Counts{0, 1, 1}));
}

TEST(MotionCheck, ACornerHasNoBoundUnlessTheCameraRestsAndKeepsItsAim) {
  RailSpec spec = corner();
  spec.limits.accel_mps2 = 1e6;
  const MotionReport report = checked(spec);
  ASSERT_EQ(report.breach_count, 1);
  EXPECT_TRUE(std::isinf(report.breaches[0].value));
  EXPECT_NEAR(report.breaches[0].worst.distance_m, 10, 1e-9);
  EXPECT_EQ(unbounded(spec), (Counts{1, 1, 1}));
  EXPECT_EQ(shortest_s(spec), std::nullopt);
  spec.points[1].hold_s = 1;
  EXPECT_EQ(checked(spec).breach_count, 0);
  EXPECT_EQ(checked(spec).peak(kTurnRateDps).unbounded_count, 1);
  spec.aim.look_at = Vec3{0, 20, 0};
  EXPECT_EQ(checked(spec).peak(kTurnRateDps).unbounded_count, 0);
}

TEST(MotionCheck, CuspsAndZeroLengthHandlesHaveNoBoundInMotion) {
  EXPECT_EQ(unbounded(through({{0, 0, 0}, {9, 9, 0}, {0, 9, 0}, {9, 0, 0}}, CurveKind::kBezier)),
            (Counts{1, 1, 1}));
  RailSpec handle = through({{0, 0, 0}, {5, 0, 0}, {9, 9, 0}, {9, 9, 0}}, CurveKind::kBezier);
  EXPECT_EQ(unbounded(handle), (Counts{1, 1, 1}));
  handle.timing.ease = Ease::kEaseInOut;
  EXPECT_EQ(unbounded(handle), (Counts{0, 0, 0}));
  RailSpec straight = through({{0, 0, 0}, {1, 2, 3}, {3, 6, 9}});
  straight.tension = 0;
  EXPECT_EQ(unbounded(straight), (Counts{0, 0, 0}));
  EXPECT_NEAR(checked(straight).peak(kJerkMps3).value, 0, 1e-9);
}

TEST(MotionCheck, TheSeamOfAClosedRailCounts) {
  RailSpec spec = circle(20);
  spec.bank.gain = 0;
  spec.timing = {.duration_s = 30, .ease = Ease::kEaseIn};
  const Peak accel = checked(spec).peak(kAccelMps2);
  ASSERT_EQ(accel.unbounded_count, 1);
  EXPECT_EQ(accel.unbounded_at[0].time_s, 30);
  spec.timing.ease = Ease::kSmootherstep;
  EXPECT_EQ(unbounded(spec), (Counts{0, 0, 0}));
}

TEST(MotionCheck, JerkMatchesDifferencesOfPositions) {
  RailSpec spec = through({{0, 0, 0}, {10, 0, 2}, {12, 9, -1}, {20, 12, 4}}, CurveKind::kBezier);
  spec.timing = {.duration_s = 8, .ease = Ease::kEaseInOut};
  const Rail rail(spec);
  constexpr double kStepS = 0.01;
  const auto at = [&](int step) { return rail.sample(Playhead::time(step * kStepS)).position; };
  double most = 0;
  for (int i = 0; i + 3 <= 800; ++i) {
    most = std::max(most, glm::length(at(i + 3) - 3.0 * at(i + 2) + 3.0 * at(i + 1) - at(i)));
  }
  EXPECT_NEAR(check_motion(rail).peak(kJerkMps3).value * std::pow(kStepS, 3) / most, 1, 5e-3);
}

TEST(MotionCheck, DenseSamplesNeverBeatAPeakOrEscapeABreach) {
  Random random(3);
  for (int trial = 0; trial < 80; ++trial) {
    RailSpec spec = trial % 2 == 0 ? random_spec(random) : random_shot(random);
    spec.limits = {8, 20, 90};
    const Rail rail(spec);
    const MotionReport report = check_motion(rail);
    const double step_s = rail.duration_s() / 5000;
    const auto expect_covered = [&](Quantity quantity, double mean, double limit, double time_s) {
      const Peak& peak = report.peak(quantity);
      const auto here = [&](double from_s, double to_s) {
        return from_s <= time_s + 2 * step_s && to_s >= time_s - 2 * step_s;
      };
      const bool breached = std::ranges::any_of(report.breaches, [&](const Breach& breach) {
        return breach.quantity == quantity && here(breach.from.time_s, breach.to.time_s) &&
               breach.value * 1.01 >= mean;
      });
      EXPECT_TRUE(peak.unbounded_count > 0 || mean <= peak.value * 1.01 + 0.1) << trial << " at " << time_s;
      EXPECT_TRUE(breached || mean <= limit * 1.01) << trial << " at " << time_s;
    };
    for (int i = 1; i < 5000 && !HasFailure(); ++i) {
      const auto at = [&](int step) { return rail.sample(Playhead::time((i + step) * step_s)); };
      const std::array poses{at(-1), at(0), at(1)};
      const Vec3 step_m = poses[2].position - poses[1].position;
      const double cosine = std::min(1.0, std::abs(glm::dot(poses[1].orientation, poses[2].orientation)));
      expect_covered(kSpeedMps, glm::length(step_m) / step_s, 8, i * step_s);
      expect_covered(kAccelMps2,
                     glm::distance(step_m, poses[1].position - poses[0].position) / (step_s * step_s), 20,
                     i * step_s);
      expect_covered(kTurnRateDps, 2 * std::acos(cosine) * kDegPerRad / step_s, 90, i * step_s);
    }
  }
}

TEST(MotionCheck, ListsTheFirstBreachesAndCountsTheRest) {
  RailSpec spec{
      .curve = CurveKind::kLinear, .bank = {.gain = 0}, .limits = {.accel_mps2 = 1, .turn_rate_dps = 1}};
  for (int i = 0; i < 10'102; ++i) spec.points.push_back({{3.0 * i, 4.0 * (i % 2), 0}});
  const MotionReport report = checked(spec);
  EXPECT_EQ(report.breach_count, 20'200);
  ASSERT_EQ(report.breaches.size(), kMaxBreaches);
  EXPECT_NEAR(report.breaches.back().from.distance_m, 5 * 5000, 1e-6);
  EXPECT_EQ(report.peak(kAccelMps2).unbounded_count, 10'100);
  EXPECT_EQ(report.peak(kAccelMps2).unbounded_at.size(), kMaxUnboundedPlaces);
}

TEST(MotionCheck, RefusesACameraThatSpinsTooOften) {
  RailSpec spec{.curve = CurveKind::kLinear, .bank = {.gain = 0}};
  for (int i = 0; i < 1000; ++i) spec.points.push_back({.position = {i, 0, 0}, .roll_deg = i % 2 * 1e6});
  EXPECT_THROW(checked(spec), InvalidInput);
}

TEST(ShortestDuration, HasTheClosedFormOfAnEase) {
  RailSpec spec = dolly(Ease::kEaseInOut);
  EXPECT_EQ(shortest_s(spec), std::nullopt);
  spec.limits.speed_mps = 30;
  EXPECT_NEAR(shortest_s(spec).value(), 5, 1e-8);
  spec.limits.accel_mps2 = 1.5;
  EXPECT_NEAR(shortest_s(spec).value(), 20, 1e-8);
  spec.timing = {.duration_s = 10, .ramp_in_s = 1};
  EXPECT_EQ(shortest_s(spec), std::nullopt);
}

TEST(ShortestDuration, KeepsTheLimitsOfABankedRailAndLessDoesNot) {
  for (const double duration_s : {2.0, 12.0, 500.0}) {
    RailSpec spec = through({{0, 0, 2}, {20, 10, 4}, {40, -5, 3}, {60, 0, 8}});
    spec.bank = {};
    spec.timing = {.duration_s = duration_s, .ease = Ease::kEaseInOut};
    spec.limits.turn_rate_dps = 80;
    spec.timing.duration_s = shortest_s(spec);
    ASSERT_TRUE(spec.timing.duration_s);
    EXPECT_EQ(checked(spec).breach_count, 0);
    *spec.timing.duration_s *= 0.995;
    EXPECT_GT(checked(spec).breach_count, 0);
  }
}

}  // namespace
}  // namespace camrail
