#include <gtest/gtest.h>

#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

TEST(Takes, DoNotDriftInADayAt5994) {
  const FrameRate rate = fps("59.94");
  Deck once(source(line(90'000)), {.frame_rate = rate});
  Deck looped(source(line(10)), {.loop = Loop::kLoop, .frame_rate = rate});
  const std::int64_t first = tick_at(rate, once.send(0.123, {Play{}}).effective_ns);
  looped.send(0.123, {Play{}});
  constexpr std::int64_t kFramesInDay = 5'178'822;
  constexpr std::int64_t kFramesInLoop = 599;
  for (std::int64_t frame = kFramesInDay; frame >= 0; frame -= frame > kFramesInDay - 2000 ? 1 : 101) {
    const std::int64_t server_ns = tick_time_ns(rate, first + frame);
    ASSERT_EQ(once.at_ns(server_ns).time_s, static_cast<double>(frame * 1001) / 60000);
    ASSERT_EQ(looped.at_ns(server_ns).time_s, static_cast<double>(frame % kFramesInLoop * 1001) / 60000);
    ASSERT_EQ(looped.at_ns(server_ns).cut, frame / kFramesInLoop);
  }
}

TEST(Takes, TwelveStartedAtRandomShowTheSamePoseForEachFrame) {
  const FrameRate rate = fps("23.976");
  const SourcePtr shot = source(rail_through({{0, 0, 2}, {20, 10, 4}, {40, -5, 3}, {60, 0, 8}}, 8));
  RandomUser user(12);
  for (int take = 0; take < 12; ++take) {
    Deck deck(shot, {.lead_s = user.number(0, 0.2), .frame_rate = rate});
    const double start_s = user.number(0, 1e6);
    const std::int64_t first =
        tick_at(rate, deck.send(start_s, {Play{true, user.number(0, 1)}}).effective_ns);
    deck.send(start_s, {Pause{}}, ns(start_s + user.number(2, 3)));
    deck.send(start_s, {Play{}}, ns(start_s + user.number(3, 4)));
    deck.send(start_s, {Seek{at_time(user.number(0, 1))}}, ns(start_s + user.number(4, 5)));
    std::vector<bool> seen(192);
    for (std::int64_t tick = first; tick < first + 400; ++tick) {
      const std::int64_t server_ns = tick_time_ns(rate, tick);
      const Leg& leg = leg_at(deck.playback.legs(), server_ns);
      const Pose pose = pose_at(leg, moment_at(leg, server_ns)).pose;
      if (pose.time_s == 8) break;
      const std::int64_t frame = frame_at(rate, pose.time_s);
      const Pose expected = shot->rail()->sample(Playhead::time(static_cast<double>(frame * 1001) / 24000));
      ASSERT_TRUE(pose.position == expected.position && pose.orientation == expected.orientation) << frame;
      seen.at(frame) = true;
    }
    EXPECT_EQ(seen, std::vector<bool>(192, true));
  }
}

TEST(Takes, StartOnTheTickOfARateThatIsSetWithThem) {
  Deck deck(source(line(10)));
  EXPECT_EQ(deck.send(0.01, {Configure{.frame_rate = fps("25")}, Play{false, 0.4}}).effective_ns, ns(0.04));
  EXPECT_EQ(deck.at(1.44).time_s, 1);
}

}  // namespace
}  // namespace camrail::test
