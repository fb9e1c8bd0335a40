#include <functional>

#include "camrail/rail/invalid_input.hpp"
#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

/// The message that refuses a sound rail after `spoil`.
std::string refusal(const std::function<void(RailSpec&)>& spoil) {
  RailSpec spec = through({{0, 0, 0}, {1, 0, 0}, {2, 1, 0}, {3, 0, 0}});
  spoil(spec);
  try {
    const Rail rail(spec);
  } catch (const InvalidInput& error) {
    EXPECT_TRUE(!error.field().empty() && std::string(error.what()).starts_with(error.field()));
    return error.what();
  }
  return "accepted";
}

TEST(Validation, NamesEveryNumberThatIsNotFinite) {
  for (const double bad : {double{NAN}, double{INFINITY}}) {
    EXPECT_EQ(refusal([&](RailSpec& s) { s.points[3].position.y = bad; }),
              "points[3].position.y is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.points[1].roll_deg = bad; }), "points[1].roll_deg is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.alpha = bad; }), "alpha is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.tension = bad; }), "tension is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.bank.gain = bad; }), "bank.gain is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.bank.max_deg = bad; }), "bank.max_deg is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.bank.smoothing_s = bad; }), "bank.smoothing_s is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.bank.speed_mps = bad; }), "bank.speed_mps is not finite");
    EXPECT_EQ(refusal([&](RailSpec& s) { s.timing.speed_mps = bad; }), "timing.speed_mps is not finite");
  }
}

TEST(Validation, NamesBothKeysOfAConflict) {
  const auto names = [](const char* first, const char* second, const std::function<void(RailSpec&)>& spoil) {
    const std::string message = refusal(spoil);
    EXPECT_TRUE(message.starts_with(first) && message.find(second) != std::string::npos) << message;
  };
  names("timing.ease", "timing.ramp_out_s",
        [](RailSpec& s) { s.timing = {.ease = Ease::kEaseIn, .ramp_out_s = 1}; });
  names("timing.ramp_in_s and timing.ramp_out_s", "timing.duration_s",
        [](RailSpec& s) { s.timing = {.duration_s = 3, .ramp_in_s = 2, .ramp_out_s = 2}; });
  names("timing.ramp_in_s", "timing.speed_mps",
        [](RailSpec& s) { s.timing = {.speed_mps = 9, .ramp_in_s = 2}; });
  names("timing.speed_mps", "points[3].time_s",
        [](RailSpec& s) { s.timing.speed_mps = s.points[3].time_s = 2; });
  names("points[3].time_s", "points[1].time_s", [](RailSpec& s) { s.points[1].time_s = 2; });
  names("points[3].time_s", "points[1].time_s",
        [](RailSpec& s) { s.points[1].time_s = s.points[3].time_s = 2; });
  names("points[1].hold_s", "points[3].time_s",
        [](RailSpec& s) { s.points[1].hold_s = s.points[3].time_s = 2; });
  names("points[3].position", "points[0].position", [](RailSpec& s) {
    s.closed = true;
    s.points[3].time_s = 2;
  });
  names("points[1].look_at", "points[1].orientation", [](RailSpec& s) {
    s.points[1].look_at = Vec3{};
    s.points[1].orientation = Quat(1, 0, 0, 0);
  });
  names("aim.look_at", "points[2].look_at",
        [](RailSpec& s) { s.aim.look_at = s.points[2].look_at = Vec3{}; });
  names("aim.look_at", "aim.look_ahead_m", [](RailSpec& s) { s.aim = {Vec3{}, 2}; });
  names("lens.focus_on_target", "aim.look_at", [](RailSpec& s) { s.focus_on_target = true; });
  names("points[2].marker", "points[0].marker",
        [](RailSpec& s) { s.points[0].marker = s.points[2].marker = "a"; });
  names("points[2].f_stop", "points[1].f_stop", [](RailSpec& s) {
    s.points[1].f_stop = 2;
    s.points[2] = {.position = s.points[1].position, .f_stop = 4};
  });
}

TEST(Validation, BoundsTheKeysOfAShot) {
  EXPECT_EQ(refusal([](RailSpec& s) { s.points[0].time_s = 1; }), "points[0].time_s must be 0, not 1");
  EXPECT_EQ(refusal([](RailSpec& s) { s.points[2].hold_s = NAN; }), "points[2].hold_s is not finite");
  EXPECT_EQ(refusal([](RailSpec& s) { s.limits.accel_mps2 = NAN; }), "limits.accel_mps2 is not finite");
  EXPECT_EQ(refusal([](RailSpec& s) { s.lens.f_stop = 0; }),
            "lens.f_stop must be from 0.001 to 1e+06, not 0");
  EXPECT_EQ(refusal([](RailSpec& s) { s.points[1].orientation = Quat(0, 0, 0, 0); }),
            "points[1].orientation must be a unit quaternion, but its length is 0");
  EXPECT_EQ(refusal([](RailSpec& s) { s.placement.offset.x = 1e7; }),
            "points[1].position is beyond 1e+07 m after placement");
  EXPECT_EQ(refusal([](RailSpec& s) { s.points[1].marker.assign(129, 'm'); }),
            "points[1].marker must be at most 128 bytes, not 129");
  EXPECT_EQ(refusal([](RailSpec& s) {
              for (int i = 0; i < 1001; ++i) s.points.push_back({.marker = std::to_string(i)});
            }),
            "points[1004].marker is one too many; a rail may have 1000 markers");
}

TEST(Validation, GivesTheRangeInTheRailsOwnUnit) {
  EXPECT_EQ(refusal([](RailSpec& s) { s.timing.duration_s = -1; }),
            "timing.duration_s must be from 1e-09 to 1e+09, not -1");
  EXPECT_EQ(refusal([](RailSpec& s) { s.points[0].position.z = 2e7; }),
            "points[0].position.z must be from -1e+07 to 1e+07, not 20000000");
  EXPECT_EQ(refusal([](RailSpec& s) {
              s.space = Space::kUnreal;
              s.points[0].position.z = 2e7;
            }),
            "accepted");
}

TEST(Validation, CountsPoints) {
  EXPECT_EQ(refusal([](RailSpec& s) { s.points.clear(); }), "points must hold at least 1 point");
  EXPECT_EQ(refusal([](RailSpec& s) { s.points.assign(3, {}); }),
            "points are all equal, so the rail has no length; give them times, or keep just one");
  EXPECT_EQ(refusal([](RailSpec& s) { s.curve = CurveKind::kQuadraticBezier; }),
            "points must hold 3, 5, 7, ... points for an open quadratic_bezier curve, not 4");
}

TEST(Validation, RefusesKeysThatTheCurveCannotTake) {
  EXPECT_EQ(refusal([](RailSpec& s) { s.points[2].tangent = Vec3{1}; }),
            "points[2].tangent needs curve \"hermite\" or \"timed\"");
  EXPECT_EQ(refusal([](RailSpec& s) {
              s.curve = CurveKind::kBezier;
              s.points[2].roll_deg = 1;
            }),
            "points[2].roll_deg is on a Bezier handle; only points on the curve may carry keys");
}

TEST(Validation, NamesBothSidesOfAConflict) {
  EXPECT_EQ(refusal([](RailSpec& s) {
              s.timing = {1, 1};
            }),
            "timing.speed_mps conflicts with timing.duration_s; give only one");
  EXPECT_EQ(refusal([](RailSpec& s) {
              s.closed = true;
              s.points[0].roll_deg = 0;
              s.points.push_back({.roll_deg = 5});
            }),
            "points[4].roll_deg differs from points[0].roll_deg, but the two points are equal");
}

void expect_only_warning(const RailSpec& spec, Warning::Kind kind, double distance_m,
                         const std::string& text) {
  const Rail rail(spec);
  ASSERT_EQ(rail.warnings().size(), 1U) << text;
  const Warning& warning = rail.warnings()[0];
  EXPECT_EQ(warning.kind, kind);
  EXPECT_NEAR(warning.distance_m, distance_m, 1e-9);
  EXPECT_NE(warning.message.find(text), std::string::npos) << warning.message;
}

TEST(Warnings, GiveKindDistanceAndPoint) {
  expect_only_warning(through({{0, 0, 0}, {0, 0, 0}, {4, 0, 0}, {4, 3, 0}}, CurveKind::kLinear),
                      Warning::Kind::kCorner, 4, "90 degrees at points[2]");
  expect_only_warning(through({{0, 0, 0}, {4, 0, 0}, {0, 0, 0}}), Warning::Kind::kReversal, 4, "points[1]");
  expect_only_warning(through({{0, 0, 0}, {4, 0, 0}, {0, 0, 0}}, CurveKind::kQuadraticBezier),
                      Warning::Kind::kReversal, 2, "points[0] and points[2]");
  expect_only_warning(through({{0, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, 0}}, CurveKind::kBezier),
                      Warning::Kind::kCusp, std::sqrt(2) - 0.5, "points[0] and points[3]");
  expect_only_warning(through({{0, 0, 0}, {9, 0, 0}, {9.1, 0, 0}, {20, 0, 0}}), Warning::Kind::kShortSegment,
                      9, "points[1] to points[2]");
  EXPECT_TRUE(Rail(circle(10)).warnings().empty());
}

TEST(Warnings, StopAtAHundredAndCountTheRest) {
  RailSpec spec{.curve = CurveKind::kLinear};
  for (int i = 0; i < 1002; ++i) spec.points.push_back({{i, i % 2, 0}});
  const Rail rail(spec);
  ASSERT_EQ(rail.warnings().size(), 100U);
  EXPECT_NE(rail.warnings().back().message.find("900 more"), std::string::npos);
}

}  // namespace
}  // namespace camrail
