#include <gtest/gtest.h>

#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

TEST(Playback, PausesExactlyAtTheEndAndThenStartsAgain) {
  Deck deck(source(line(3)));
  deck.send(0, {Play{}});
  deck.send(1, {Play{}});
  EXPECT_EQ(deck.at(2).time_s, 2);
  EXPECT_EQ(deck.playback.next_change_ns(), ns(1));
  deck.playback.advance(ns(2));
  EXPECT_EQ(deck.playback.next_change_ns(), ns(3));
  EXPECT_EQ(deck.leg(3).mode, PlaybackMode::kPaused);
  EXPECT_EQ(deck.at(3).time_s, 3);
  EXPECT_EQ(deck.at(3).cut, 0);
  deck.send(4, {Play{}});
  EXPECT_EQ(deck.at(5).time_s, 1);
  EXPECT_EQ(deck.at(5).cut, 1);
}

TEST(Playback, PlaysInReverseFromTheOutPointAfterItsPreRoll) {
  Deck deck(source(line(10)), {.rate = -2, .in_s = 2, .out_s = 8});
  deck.send(0, {Play{true, 1}});
  EXPECT_EQ(deck.leg(0.5).mode, PlaybackMode::kPreRoll);
  EXPECT_EQ(deck.at(1).time_s, 8);
  EXPECT_EQ(deck.at(2).time_s, 6);
  EXPECT_EQ(deck.at(9).time_s, 2);
}

TEST(Playback, CutsAtEachWrapAndEachChangeOfShot) {
  const SourcePtr scene = sequence({{line(1)}, {line(1)}, {line(1)}});
  for (const double rate : {1, -1}) {
    for (const Loop loop : {Loop::kLoop, Loop::kPingPong}) {
      Deck deck(scene, {.rate = rate, .loop = loop});
      deck.send(0, {Play{true}});
      // Three passes and a half: seven changes of shot, and under a loop three wraps.
      EXPECT_EQ(deck.at(10.5).cut - deck.at(0).cut, loop == Loop::kLoop ? 10 : 7);
      EXPECT_EQ(deck.at(10.25).time_s, (loop == Loop::kLoop) == (rate > 0) ? 1.25 : 1.75);
    }
  }
}

TEST(Playback, PingPongKeepsItsWayThroughAPauseAndARateChange) {
  Deck deck(source(line(4)), {.loop = Loop::kPingPong});
  deck.send(0, {Play{}});
  deck.send(5, {Pause{}});
  deck.send(6, {Play{}});
  deck.send(7, {Configure{.rate = 0.5}});
  EXPECT_EQ(deck.at(8).time_s, 1.5);
  EXPECT_EQ(deck.at(8).rate, -0.5);
  EXPECT_EQ(deck.at(8).cut, 0);
}

TEST(Playback, AShuttleGoesItsOwnWayAndEndsWithItsPlay) {
  Deck deck(source(line(4)), {.rate = 0.5, .loop = Loop::kPingPong});
  deck.send(0, {Play{}});
  deck.send(12, {Pause{}});
  deck.send(13, {Play{.rate = 1}});
  EXPECT_EQ(deck.at(14).time_s, 3);
  deck.send(14, {Play{.rate = -2}});
  deck.send(15, {Pause{}});
  deck.send(16, {Play{}});
  EXPECT_EQ(deck.at(17).time_s, 1.5);
  EXPECT_EQ(deck.at(17).rate, 0.5);
}

TEST(Playback, LapsAClosedRailWithNoCutAndNoChangeOfSign) {
  Deck deck(source(ring(2)), {.loop = Loop::kLoop});
  deck.send(0, {Play{}});
  const auto orientation = [&](double s) { return pose_at(deck.leg(s), deck.at(s), 1).pose.orientation; };
  for (int i = 0; i < 700; ++i)
    ASSERT_GT(glm::dot(orientation(i * 0.01), orientation(i * 0.01 + 0.01)), 0.99) << i;
  EXPECT_EQ(deck.at(7).lap, 3);
  EXPECT_EQ(deck.at(7).cut, 0);
  deck.send(7, {Stop{}});
  EXPECT_EQ(deck.at(7).lap, 0);
}

TEST(Playback, SeeksAndStepsLandOnWholeFrames) {
  Deck deck(source(line(10.02)), {.frame_rate = fps("25"), .start_timecode = "01:00:00:00"});
  auto after = [&, now_s = 0.0](const Command& command) mutable {
    return deck.at_ns(deck.send(++now_s, {command}).effective_ns).time_s;
  };
  EXPECT_EQ(after(Seek{{std::string("01:00:02:05")}}), 2.2);
  EXPECT_EQ(after(Step{-5}), 2);
  EXPECT_EQ(after(Seek{{Playhead::distance(3.03)}}), 3.04);
  EXPECT_EQ(after(Seek{{std::int64_t{200}, fps("50")}}), 4);
  EXPECT_EQ(after(Seek{{Playhead::fraction(1)}}), 10);
  EXPECT_EQ(after(Play{}), 0);
}

TEST(Playback, ScheduledCommandsRunInOrderOfTimeAndCanBeCancelled) {
  Deck deck(source(line(100)), {.lead_s = 1});
  const QueuedCommand pause = deck.send(0, {Pause{}}, ns(5));
  const QueuedCommand play = deck.send(0, {Play{}}, ns(2));
  EXPECT_EQ(deck.playback.queue().front().id, play.id);
  EXPECT_EQ(deck.at(9).time_s, 3);
  EXPECT_FALSE(deck.playback.cancel(play.id, ns(1.5)));
  EXPECT_TRUE(deck.playback.cancel(pause.id, ns(1.5)));
  EXPECT_EQ(deck.at(9).time_s, 7);
}

TEST(Playback, LoweringTheLeadKeepsTheOrderOfArrival) {
  Deck deck(source(line(10)), {.lead_s = 2});
  deck.send(0, {Configure{.lead_s = 0}});
  deck.send(1.5, {Seek{at_time(1)}});
  EXPECT_EQ(deck.send(2.5, {Seek{at_time(2)}}).effective_ns, ns(3.5) - 1);
  EXPECT_EQ(deck.at(4).time_s, 2);
}

TEST(Playback, FollowsAnEditKeepingItsTimeUnlessPinned) {
  Deck deck(source(line(4)));
  deck.send(0, {Play{}});
  deck.playback.follow(source(line(8, 2)), ns(1));
  EXPECT_NEAR(deck.at(6).time_s, 6, 1e-12);
  EXPECT_EQ(deck.at(6).cut, 0);
  deck.send(2, {Configure{.pin_playing = true}});
  const std::size_t legs = deck.playback.legs().size();
  deck.playback.follow(source(line(3, 3)), ns(3));
  EXPECT_EQ(deck.playback.legs().size(), legs);
  EXPECT_EQ(deck.leg(6).source->revision(), 2);
  deck.send(5, {Configure{.pinned = nullptr}});
  EXPECT_EQ(deck.leg(6).source->revision(), 3);
  EXPECT_EQ(deck.at(6).time_s, 3);
}

TEST(Playback, ACommandThatNoLongerFitsClampsOrDoesNothing) {
  Deck deck(source(line(10)), {.frame_rate = fps("24")});
  deck.send(0, {Seek{at_time(1)}, Step{1}}, ns(2));
  deck.send(0, {Configure{.in_s = 8}, Play{}}, ns(3));
  deck.send(1, {Configure{.frame_rate = std::make_optional(std::optional<FrameRate>())}});
  deck.playback.follow(source(line(5, 2)), ns(1));
  EXPECT_EQ(deck.at(2.5).time_s, 0);
  EXPECT_EQ(deck.at(4).time_s, 5);
}

TEST(Playback, RefusesWhatIsWrongAndChangesNothing) {
  Deck deck(sequence({{line(10)}}), {.out_s = 5});
  const std::vector<std::pair<Command, std::string>> cases{
      {Configure{.in_s = 5}, "configure.set.in_s"},
      {Configure{.in_s = 11, .out_s = 12}, "configure.set.in_s"},
      {Configure{.rate = NAN}, "configure.set.rate"},
      {Configure{.lead_s = 11}, "configure.set.lead_s"},
      {Configure{.start_timecode = "01:00:00:00"}, "configure.set.start_timecode"},
      {Step{1}, "step.frame_rate"},
      {Play{false, -1}, "play.pre_roll_s"},
      {Seek{{Playhead::distance(1)}}, "seek.distance_m"},
      {Seek{at_time(INFINITY)}, "seek.time_s"},
      {Seek{{std::int64_t{1}}}, "seek.frame_number"},
      {Seek{{std::string("00:00:00:24"), fps("24")}}, "seek.timecode"}};
  for (const auto& each : cases) {
    EXPECT_EQ(refused_field([&] { deck.send(0, {Play{}, each.first}); }), "commands[1]." + each.second);
  }
  EXPECT_EQ(refused_field([&] { deck.send(0, {Play{}}, ns(8 * 86400)); }), "at_ns");
  EXPECT_EQ(deck.playback.legs().size(), 1);
  for (std::size_t i = 0; i < Playback::kMaxQueued; ++i) deck.send(0, {Pause{}}, ns(1));
  EXPECT_EQ(refused_field([&] { deck.send(0, {Pause{}}, ns(1)); }), "commands");
}

TEST(Playback, ANewRevisionIsACutOnlyIfTheCameraJumps) {
  const auto cuts_after = [](const NamedRail& edited) {
    Deck deck(source(line(10)));
    deck.send(0, {Play{}});
    deck.playback.follow(source(edited), ns(2));
    EXPECT_EQ(deck.leg(3).source->revision(), 2);
    return deck.at(3).cut - deck.at(1).cut;
  };
  EXPECT_EQ(cuts_after(line(10, 2)), 0);
  EXPECT_EQ(cuts_after(line(30, 2)), 0) << "it goes on further, at the same speed";
  EXPECT_EQ(cuts_after(rail_through({{0, 0, 0.001}, {0, 10, 0.001}}, 10, false, 2)), 1);
  EXPECT_EQ(cuts_after(rail_through({{0, 0, 0}, {0, 10, 0}}, 20, false, 2)), 1);
  RailSpec zoomed{.points = {{{0, 0, 0}}, {{0, 10, 0}}}, .timing = {.duration_s = 10}};
  zoomed.lens.focal_length_mm = 50;
  EXPECT_EQ(cuts_after({"rail", 2, Rail(zoomed)}), 1);
}

TEST(Playback, RestsWhereItsLastUnscheduledCommandLeftIt) {
  Deck deck(source(line(10)), {.lead_s = 1});
  deck.send(0, {Seek{at_time(3)}, Configure{.rate = 2}, Play{}});
  deck.send(0, {Seek{at_time(7)}}, ns(60));
  EXPECT_EQ(deck.playback.settings().rate, 1);
  EXPECT_EQ(deck.playback.resting_place().settings.rate, 2);
  EXPECT_EQ(deck.playback.resting_place().time_s, 3);
}

}  // namespace
}  // namespace camrail::test
