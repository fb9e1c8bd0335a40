#include <gtest/gtest.h>

#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

/// Drives at 30 Hz with up to 20 ms of delay, and gives the playhead at 120 Hz as it was when due.
template <typename Path>
std::vector<Moment> follow_driver(Deck& deck, Path path, double seconds, bool stamped = true) {
  RandomUser user(3);
  std::vector<Moment> seen;
  int update = 0;
  double arrives_s = 0;
  for (int tick = 0; tick < seconds * 120; ++tick) {
    while (arrives_s <= tick / 120.0) {
      const double sent_s = update / 30.0;
      const double rate = (path(sent_s + 1e-4) - path(sent_s - 1e-4)) / 2e-4;
      deck.playback.drive({at_time(path(sent_s)), rate, stamped ? std::optional(ns(sent_s)) : std::nullopt},
                          ns(arrives_s));
      arrives_s = ++update / 30.0 + user.number(0, 0.02);
    }
    seen.push_back(deck.at(tick / 120.0));
  }
  return seen;
}

TEST(Drive, JitteryInputAt30HzGivesSmoothOutputAt120Hz) {
  const auto path = [](double t) { return 1 + t + 0.3 * std::sin(t); };
  for (const PlaybackSettings& settings :
       {PlaybackSettings{}, {.lead_s = 0.1}, {.frame_rate = fps("23.976")}}) {
    for (const bool stamped : {true, false}) {
      Deck deck(source(line(100)), settings);
      const std::vector<Moment> seen = follow_driver(deck, path, 10, stamped);
      for (std::size_t i = 60; i < seen.size(); ++i) {
        const double t = static_cast<double>(i) / 120;
        ASSERT_EQ(seen[i].cut, 1);
        ASSERT_NEAR(seen[i].time_s, path(t), stamped ? 0.015 : 0.03);
        // Showing each update as it came would miss the speed by 100% or more.
        ASSERT_NEAR((seen[i].time_s - seen[i - 1].time_s) * 120, 1 + 0.3 * std::cos(t),
                    stamped ? 0.03 : 0.09);
      }
    }
  }
}

TEST(Drive, CoastsAndStopsWhenTheDriverGoesSilent) {
  Deck deck(source(line(10)));
  deck.playback.drive({at_time(0), 1.0, ns(0)}, ns(0) - 1);
  EXPECT_EQ(deck.at(0.25).time_s, 0.25);
  EXPECT_EQ(deck.at(0.375).rate, 0.5);
  EXPECT_EQ(deck.leg(0.5).mode, PlaybackMode::kPaused);
  EXPECT_EQ(deck.at(9).time_s, 0.375);
  EXPECT_EQ(deck.at(9).cut, 0);
}

TEST(Drive, WaitsAtTheEndsWhileTheDriverIsBeyondThem) {
  Deck deck(source(line(2)), {.loop = Loop::kLoop});
  const std::vector<Moment> seen = follow_driver(
      deck, [](double t) { return t - 1; }, 4);
  for (std::size_t i = 0; i < seen.size(); ++i) {
    ASSERT_NEAR(seen[i].time_s, std::clamp(static_cast<double>(i) / 120 - 1, 0.0, 2.0), 1e-6);
    ASSERT_EQ(seen[i].cut, 0);
  }
}

TEST(Drive, CrossesTheSeamOfAClosedRailWithNoCut) {
  Deck deck(source(ring(2)));
  const Moment last = follow_driver(
                          deck, [](double t) { return -t; }, 5)
                          .back();
  EXPECT_NEAR(last.time_s, 1 + 1 / 120.0, 1e-6);
  EXPECT_EQ(last.lap, -3);
  EXPECT_EQ(last.cut, 0);
}

TEST(Drive, JumpsWithoutARateOrOverALargeGapAndIgnoresStaleUpdates) {
  Deck deck(source(line(10)));
  deck.playback.drive({at_time(4)}, ns(0));
  EXPECT_EQ(deck.at(9).time_s, 4);
  deck.playback.drive({at_time(8), 0.0}, ns(0.1));
  deck.playback.drive({at_time(1), 0.0, ns(0.05)}, ns(0.2));
  EXPECT_EQ(deck.at(9).time_s, 8);
  EXPECT_EQ(deck.at(9).cut, 2);
  EXPECT_EQ(refused_field([&] { deck.playback.drive({at_time(1), 1.0, 5}, ns(1)); }), "at_ns");
}

TEST(Drive, AFloodLeavesABoundedNumberOfLegs) {
  Deck near(source(line(10)));
  for (int i = 0; i < 30'000; ++i) near.playback.drive({at_time(i * 1e-4), 1.0}, ns(i * 1e-4));
  EXPECT_LT(near.playback.legs().size(), Playback::kMaxPastLegs * 5 / 4);
  Deck far(source(line(10)), {.lead_s = 10});
  for (int i = 0; i < 1000; ++i) far.playback.drive({at_time(i * 1e-3)}, ns(i * 1e-3));
  EXPECT_LT(far.playback.legs().size(), 200);
  EXPECT_EQ(far.at(12).time_s, 0.999);
}

}  // namespace
}  // namespace camrail::test
