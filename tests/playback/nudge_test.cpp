#include <gtest/gtest.h>

#include "camrail/playback/crossings.hpp"
#include "camrail/playback/frame.hpp"
#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

Nudge nudge_of(std::initializer_list<std::pair<std::size_t, double>> values, double glide_s) {
  Nudge nudge;
  for (const auto& [part, to] : values) nudge.parts[part] = {to, std::llround(glide_s * 1e9)};
  return nudge;
}

CameraFrame shown(const Deck& deck, double server_s) {
  CameraFrame frame;
  frame_in_view(deck.leg(server_s), {View::usual_rate()}, ns(server_s), frame);
  return frame;
}

TEST(Nudge, AddsToTheHeadsAnglesThePositionAndTheLens) {
  using namespace nudge_part;
  Deck deck(source(line(10)));
  deck.send(0, {Play{}});
  deck.playback.nudge(
      nudge_of({{kPan, 30}, {kTilt, 10}, {kRoll, 5}, {kOffset, 1}, {kOffset + 2, 1.5}, {kZoom, 1}}, 2),
      ns(1) - 1);
  EXPECT_EQ(shown(deck, 1).pan_deg, 0);
  EXPECT_NEAR(shown(deck, 2).pan_deg, 15, 1e-9);
  const CameraFrame frame = shown(deck, 3);
  // The pose of the field's own tables: panned 30, tilted 10 and rolled 5.
  const std::array<double, 4> known{0.747886, -0.165802, -0.193290, 0.613037};
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(frame.orientation[i], known[i], 1e-6);
  EXPECT_EQ(frame.position[0], 1);
  EXPECT_NEAR(frame.position[1], 3, 1e-6);
  EXPECT_EQ(frame.position[2], 1.5);
  EXPECT_EQ(frame.focal_length_mm, 70);
  EXPECT_EQ(frame.cut, shown(deck, 0.5).cut);
}

TEST(Nudge, LooksAtAPointAndLetsGoOfIt) {
  using namespace nudge_part;
  Deck deck(source(line(10)));
  deck.send(0, {Play{}});
  deck.playback.nudge(nudge_of({{kLookAt, 2}, {kLookAt + 1, 5}, {kLookShare, 1}}, 1), ns(0));
  EXPECT_NEAR(shown(deck, 3).pan_deg, 45, 1e-4);
  EXPECT_NEAR(shown(deck, 7).pan_deg, 135, 1e-4);
  deck.playback.nudge(nudge_of({{kLookShare, 0}}, 1), ns(7));
  EXPECT_EQ(shown(deck, 8.1).pan_deg, 0);
  deck.send(9, {Pause{}});
  EXPECT_EQ(deck.leg(9).hand, nullptr);
}

TEST(Nudge, ATiltCarriesOnThroughTheVertical) {
  Deck deck(source(line(10)));
  deck.playback.nudge(nudge_of({{nudge_part::kTilt, 180}}, 1), ns(0));
  for (int step = 0; step < 1000; ++step) {
    const CameraFrame a = shown(deck, step * 1e-3);
    const CameraFrame b = shown(deck, (step + 1) * 1e-3);
    for (int i = 0; i < 4; ++i) ASSERT_NEAR(a.orientation[i], b.orientation[i], 0.003) << step;
  }
}

TEST(Nudge, ANewValueKeepsTheSpeedAndARepeatedOneChangesNothing) {
  Hand hand = nudged({}, nudge_of({{0, 10}}, 1), ns(0));
  EXPECT_EQ(nudged(hand, nudge_of({{0, 10}}, 1), ns(0.5))[0].value_at(ns(1)), 10);
  EXPECT_EQ(nudged(hand, nudge_of({{0, 10}}, 0), ns(0.5))[0].value_at(ns(0.5)), 10);
  hand = nudged(hand, nudge_of({{0, -10}}, 1), ns(0.5));
  EXPECT_EQ(hand[0].value_at(ns(0.5)), 5);
  // Half way, a smoothstep is at one and a half times its mean speed.
  EXPECT_NEAR((hand[0].value_at(ns(0.500001)) - 5) * 1e6, 15, 1e-3);
  EXPECT_EQ(hand[0].value_at(ns(1.5)), -10);
}

TEST(Nudge, ThoseOfOneFrameAreMerged) {
  Deck deck(source(line(10)), {.frame_rate = fps("24")});
  deck.playback.nudge(nudge_of({{nudge_part::kPan, 7}}, 0), ns(0.001));
  deck.playback.nudge(nudge_of({{nudge_part::kTilt, 3}}, 0), ns(0.002));
  EXPECT_NEAR(shown(deck, 1).pan_deg, 7, 1e-9);
  EXPECT_NEAR(shown(deck, 1).tilt_deg, 3, 1e-9);
  EXPECT_EQ(deck.playback.legs().size(), 2);
}

TEST(Nudge, NeverMovesThePlayheadByABit) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    RandomUser user(seed);
    RandomUser twin(seed);
    Playback plain(user.versions[0], {}, ns(0));
    Playback touched(twin.versions[0], {}, ns(0));
    for (int step = 1; step < 150; ++step) {
      const std::int64_t now_ns = ns(step * 0.7);
      ASSERT_EQ(user.act(plain, now_ns), twin.act(touched, now_ns));
      // With a lead, the next call would rightly wait for a nudge that is still to come.
      touched.nudge(nudge_of({{nudge_part::kPan, step}}, 0.3), now_ns + 100'000'000);
      for (const std::int64_t at_ns : {now_ns + 300'000'000, now_ns + 690'000'000}) {
        const Moment a = moment_at(leg_at(plain.legs(), at_ns), at_ns);
        const Moment b = moment_at(leg_at(touched.legs(), at_ns), at_ns);
        ASSERT_EQ(std::tuple(a.time_s, a.cut, a.lap), std::tuple(b.time_s, b.cut, b.lap))
            << seed << " " << step;
      }
    }
  }
}

TEST(Nudge, AMarkerIsCrossedOnceUnderIt) {
  RailSpec spec{.points = {{{0, 0, 0}}, {.position = {0, 1, 0}, .marker = "door"}, {{0, 2, 0}}}};
  Deck deck(source({"rail", 1, Rail(spec)}));
  deck.send(0, {Play{}});
  for (int i = 1; i < 200; ++i) deck.playback.nudge(nudge_of({{nudge_part::kPan, i}}, 0.1), ns(i * 0.01) - 1);
  const auto found = crossings(deck.playback.legs(), ns(0.5), ns(3), 10);
  ASSERT_EQ(found.size(), 1);
  EXPECT_NEAR(static_cast<double>(found[0].server_ns - ns(1)), 0, 1000);
}

}  // namespace
}  // namespace camrail::test
