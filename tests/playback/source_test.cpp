#include <gtest/gtest.h>

#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

TEST(Sequence, AHardCutShowsEachRailsOwnPose) {
  const NamedRail round = ring(4);
  const SourcePtr scene = sequence({{line(10), 2, 5}, {round, 3, 6}});
  EXPECT_EQ(scene->duration_s(), 6);
  EXPECT_NEAR(scene->sample(1).pose.position.y, 3, 1e-9);
  EXPECT_NEAR(scene->sample(1, -0.5).pose.position.y, 2.5, 1e-9);
  EXPECT_EQ(scene->sample(3).shot->index, 1);
  EXPECT_EQ(scene->sample(5).pose.position, round.rail.sample(Playhead::time(1)).position);
  EXPECT_EQ(scene->sample(99).pose.fraction, 1);
}

TEST(Sequence, ACutMeantForAFrameFallsOnIt) {
  const SourcePtr scene = sequence({{line(1), 0, 0.1}, {line(1), 0, 0.2}, {line(1)}});
  EXPECT_EQ(scene->sample(fps("10").time_s(3)).shot->index, 2);
}

TEST(Sequence, ABlendOverlapsItsShots) {
  const SourcePtr scene = sequence({{line(4)}, {line(20), 10, 14, 2}});
  EXPECT_EQ(scene->duration_s(), 6);
  // Smootherstep at a quarter is 53/512.
  EXPECT_DOUBLE_EQ(scene->sample(2.5).shot->weight, 53.0 / 512);
  EXPECT_NEAR(scene->sample(2.5).pose.position.y, 2.5 + 8 * 53.0 / 512, 1e-9);
}

TEST(Sequence, BlendsTheLensWithFocusInDioptres) {
  const auto shot = [](const Lens& lens) {
    return NamedRail{"dolly", 1, Rail({.points = {{{0, 0, 0}}, {{0, 4, 0}}}, .lens = lens})};
  };
  const Lens lens = sequence({{shot({24, 2})}, {shot({70, 8}), 0, {}, 2}})->sample(3).pose.lens;
  EXPECT_NEAR(lens.focal_length_mm, 47, 1e-9);
  EXPECT_NEAR(lens.focus_distance_m, 3.2, 1e-9);
  EXPECT_EQ(lens.f_stop, 2.8);
}

TEST(Sequence, BlendsAreSmoothWhileTheCamerasTurnPastOpposite) {
  const SourcePtr scene = sequence({{line(4)}, {ring(4), 0, 8, 4}, {ring(3), 1, 7, 4}, {line(3), 0, {}, 2}});
  constexpr double kStepS = 1e-3;
  for (int i = 1; (i + 1) * kStepS < scene->duration_s(); ++i) {
    const Pose before = scene->sample((i - 1) * kStepS).pose;
    const Pose pose = scene->sample(i * kStepS).pose;
    const Pose after = scene->sample((i + 1) * kStepS).pose;
    ASSERT_GT(glm::dot(before.orientation, pose.orientation), 0.9999) << i;
    ASSERT_LT(glm::length(after.position - 2.0 * pose.position + before.position) / (kStepS * kStepS), 100)
        << i;
    ASSERT_NEAR(pose.speed_mps, glm::length(after.position - before.position) / (2 * kStepS), 0.01) << i;
    ASSERT_LT(glm::length(glm::cross(pose.tangent, pose.up) - pose.right), 1e-12);
    ASSERT_LT(glm::length(pose.orientation * Vec3(0, 0, -1) - pose.tangent), 1e-12);
  }
}

TEST(Sequence, ShrinksToFitRailsThatWereShortened) {
  const SourcePtr scene = sequence({{line(2), 1, 5}, {line(3), 0, 9, 2}, {line(1), 4, 6, 1}});
  EXPECT_EQ(scene->duration_s(), 3);
  EXPECT_NEAR(scene->sample(2).pose.position.y, 2, 1e-9);
  EXPECT_EQ(sequence({{line(1), 4, 6}})->sample(1).pose.fraction, 0);
}

TEST(Sequence, RefusesShotsThatCannotBePlayedAsWritten) {
  const auto refused = [](const std::vector<ShotSpec>& shots) {
    return refused_field([&] { check_shots(shots); });
  };
  const NamedRail rail = line(4);
  EXPECT_EQ(refused({}), "shots");
  EXPECT_EQ(refused({{rail, 4}}), "shots[0].in_s");
  EXPECT_EQ(refused({{rail, 0, 5}}), "shots[0].out_s");
  EXPECT_EQ(refused({{rail, 0, {}, 1}}), "shots[0].blend_s");
  EXPECT_EQ(refused({{rail}, {rail, 0, 1, 2}}), "shots[1].blend_s");
  EXPECT_EQ(refused({{rail}, {rail, 0, {}, 3}, {rail, 0, {}, 2}}), "shots[2].blend_s");
  EXPECT_EQ(refused({{rail}, {rail, 0, {}, 3}, {ring(1), 0, 9, 1}}), "(accepted)");
}

}  // namespace
}  // namespace camrail::test
