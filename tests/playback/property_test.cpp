#include <gtest/gtest.h>

#include "tests/playback/helpers.hpp"

namespace camrail::test {
namespace {

struct Seen {
  std::int64_t server_ns = 0;
  Moment moment;
  Vec3 position{};
  Quat orientation{};
  std::size_t shot = 0;
  const Source* source = nullptr;
};

Seen look(const Playback& playback, std::int64_t server_ns) {
  const Leg& leg = leg_at(playback.legs(), server_ns);
  const Moment moment = moment_at(leg, server_ns);
  const SourcePose pose = pose_at(leg, moment);
  return {
      server_ns,       moment, pose.pose.position, pose.pose.orientation, pose.shot ? pose.shot->index : 0,
      leg.source.get()};
}

void expect_no_jump_without_a_cut(const Seen& before, const Seen& after) {
  // A driver at a rate of 2 may be a second away, and is met in a quarter of one.
  constexpr double kFastest = 6.01;
  ASSERT_GE(after.moment.cut, before.moment.cut);
  if (after.moment.cut != before.moment.cut) return;
  if (after.source != before.source) {
    // Legs are seen on both sides of their start.
    ASSERT_LT(glm::distance(after.position, before.position), 2e-5);
    ASSERT_GT(glm::dot(before.orientation, after.orientation), 1 - 1e-9);
    return;
  }
  ASSERT_EQ(after.shot, before.shot);
  const double laps_s =
      static_cast<double>(after.moment.lap - before.moment.lap) * after.source->duration_s();
  ASSERT_LE(std::abs(after.moment.time_s + laps_s - before.moment.time_s),
            kFastest * static_cast<double>(after.server_ns - before.server_ns) / 1e9 + 1e-7);
  ASSERT_GT(glm::dot(before.orientation, after.orientation), 0);
}

/// Looks every few milliseconds, and on both sides of each leg's start.
void watch_until(const Playback& playback, std::int64_t end_ns, std::vector<Seen>& seen) {
  while (seen.back().server_ns < end_ns && !testing::Test::HasFailure()) {
    const std::int64_t last_ns = seen.back().server_ns;
    std::int64_t next_ns = std::min(last_ns + 7'000'000, end_ns);
    const Leg* coming = &leg_at(playback.legs(), last_ns) + 1;
    if (coming != playback.legs().data() + playback.legs().size()) {
      next_ns = std::min(next_ns, std::max(coming->start_ns - 1, last_ns + 1));
    }
    const Seen now = look(playback, next_ns);
    expect_no_jump_without_a_cut(seen.back(), now);
    seen.push_back(now);
  }
}

TEST(RandomCalls, NeverAlterThePastLowerTheCutOrJumpWithoutOne) {
  int accepted = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomUser user(seed);
    Playback playback(user.versions[0], {}, kStartNs);
    std::vector<Seen> seen{look(playback, kStartNs)};
    for (int call = 0; call < 200 && !HasFailure(); ++call) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", call " << call);
      const std::int64_t now_ns = seen.back().server_ns + std::llround(std::pow(user.number(0, 1), 4) * 1e9);
      watch_until(playback, now_ns, seen);
      accepted += user.act(playback, now_ns) ? 1 : 0;
      for (std::size_t back = 1; back <= std::min<std::size_t>(seen.size(), 512); back *= 2) {
        const Seen& then = seen[seen.size() - back];
        const Moment again = look(playback, then.server_ns).moment;
        ASSERT_TRUE(again.time_s == then.moment.time_s && again.cut == then.moment.cut);
      }
    }
  }
  EXPECT_GT(accepted, 9000);
}

TEST(RandomCalls, APlaybackMadeFromASnapshotGoesOnAsTheFirstDoes) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    RandomUser user(seed);
    // The same calls, on the same versions.
    RandomUser twin = user;
    Playback kept(user.versions[0], {}, kStartNs);
    Playback remade = kept;
    std::int64_t now_ns = kStartNs;
    for (int call = 0; call < 200; ++call) {
      twin.number(0, 1);
      now_ns += std::llround(std::pow(user.number(0, 1), 4) * 1e9);
      ASSERT_EQ(user.act(kept, now_ns), twin.act(remade, now_ns));
      remade = Playback(remade.snapshot());
      for (const std::int64_t ahead_ns : {0, 1, 200'000'000, 2'000'000'000}) {
        const Seen first = look(kept, now_ns + ahead_ns);
        const Seen second = look(remade, now_ns + ahead_ns);
        ASSERT_TRUE(first.moment.time_s == second.moment.time_s && first.moment.cut == second.moment.cut &&
                    first.moment.lap == second.moment.lap && first.source == second.source)
            << "seed " << seed << ", call " << call;
      }
    }
  }
}

}  // namespace
}  // namespace camrail::test
