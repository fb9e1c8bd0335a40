#include <gmock/gmock.h>

#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

Pose pose_then(const Deck& deck, double server_s) {
  return pose_at(deck.leg(server_s), deck.at(server_s)).pose;
}

/// The largest change of velocity over a second, and of the quaternion in a step, from one time to another.
std::pair<double, double> roughness(const Deck& deck, double from_s, double to_s) {
  constexpr double kStepS = 0.005;
  std::pair<double, double> worst;
  for (int step = 1; from_s + step * kStepS < to_s; ++step) {
    const double at_s = from_s + step * kStepS;
    const Pose before = pose_then(deck, at_s - kStepS);
    const Pose here = pose_then(deck, at_s);
    const Vec3 bend = pose_then(deck, at_s + kStepS).position - 2.0 * here.position + before.position;
    worst.first = std::max(worst.first, glm::length(bend) / (kStepS * kStepS));
    worst.second = std::max(worst.second, glm::length(here.orientation - before.orientation));
  }
  return worst;
}

TEST(RunUp, GathersSpeedEvenlyAndPassesTheInPointAtFullSpeed) {
  // From 0 there is no rail to run up on; from 0.5, not enough.
  for (const double in_s : {0.0, 0.5, 4.0}) {
    for (const double rate : {1.0, 2.0}) {
      Deck deck(source(line(10)), {.rate = rate, .in_s = in_s});
      deck.send(0, {Play{.from_start = true, .pre_roll_s = 1, .run_up_s = 2}});
      // s = v t² / 2T, from v T / 2 back.
      EXPECT_NEAR(pose_then(deck, 0.5).position.y, in_s - rate, 1e-6);
      EXPECT_NEAR(pose_then(deck, 2).position.y, in_s - rate * 0.75, 1e-6);
      EXPECT_EQ(deck.at(3).time_s, in_s);
      EXPECT_EQ(deck.leg(2).mode, PlaybackMode::kPreRoll);
      EXPECT_NEAR(roughness(deck, 0, 4).first, rate / 2, 0.01);
      EXPECT_EQ(deck.at(0).cut, 1);
      EXPECT_EQ(deck.at(4).cut, 1);
    }
  }
}

TEST(RunUp, ComesRoundALapOrFromBeyondAShotWithNoFlip) {
  const NamedRail bend = rail_through({{0, 0, 0}, {0, 5, 0}, {4, 9, 1}}, 10);
  for (const auto& [played, rate] : {std::pair{source(ring(30)), 1.0},
                                     {source(ring(30)), -1.0},
                                     {source(bend), -1.0},
                                     {sequence({{ring(3)}, {bend}}), 1.0}}) {
    Deck deck(played, {.rate = rate, .in_s = played->rail() != nullptr ? 0.0 : 3.0});
    deck.send(0, {Play{.from_start = true, .run_up_s = 2}});
    const auto [accel_mps2, turn] = roughness(deck, 0, 3);
    EXPECT_LT(accel_mps2, 1.5);
    EXPECT_LT(turn, 0.01);
    EXPECT_EQ(deck.at(0).cut, deck.at(3).cut);
  }
}

TEST(RunUp, OneThatBreaksTheRailsLimitIsRefusedWithOneThatDoesNot) {
  const RailSpec spec{
      .points = {{{0, 0, 0}}, {{0, 40, 0}}}, .timing = {.speed_mps = 4}, .limits = {.accel_mps2 = 2}};
  Deck deck(source({"rail", 1, Rail(spec)}));
  EXPECT_THAT([&] { deck.send(0, {Play{.run_up_s = 1}}); },
              testing::ThrowsMessage<InvalidInput>(
                  testing::HasSubstr("4 m/s² where the rail's limit is 2; give it 2")));
  EXPECT_EQ(refused_field([&] { deck.send(0, {Play{.run_up_s = 21}}); }), "commands[0].play.run_up_s");
  deck.send(0, {Play{.run_up_s = 2}});
  EXPECT_NEAR(roughness(deck, 0, 3).first, 2, 0.02);
}

TEST(RunUp, AMoveThatStartsFromRestOnlyWaits) {
  const RailSpec spec{.points = {{{0, 0, 0}}, {{0, 9, 0}}},
                      .timing = {.duration_s = 9, .ease = Ease::kEaseInOut}};
  Deck deck(source({"rail", 1, Rail(spec)}));
  deck.send(0, {Play{.run_up_s = 2}});
  EXPECT_EQ(deck.at(1).time_s, 0);
  EXPECT_EQ(deck.at(3).time_s, 1);
  EXPECT_EQ(deck.at(3).cut, 0);
}

TEST(RunUp, GoesOnThroughAnEditAndAPauseCutsToTheInPoint) {
  Deck deck(source(line(10)), {.in_s = 4});
  deck.send(0, {Play{.from_start = true, .run_up_s = 2}});
  deck.playback.follow(source(line(10, 2)), ns(0.5));
  EXPECT_EQ(deck.at(1).time_s, 3.25);
  EXPECT_EQ(deck.at(3).cut, 1);
  deck.send(1.5, {Pause{}});
  EXPECT_EQ(deck.at(3).time_s, 4);
  EXPECT_EQ(deck.at(3).cut, 2);
}

}  // namespace
}  // namespace camrail::test
