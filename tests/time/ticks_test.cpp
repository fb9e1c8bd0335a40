#include "camrail/time/ticks.hpp"

#include <gtest/gtest.h>

#include <random>

#include "camrail/time/clock.hpp"

namespace camrail {
namespace {

const FrameRate kNtsc = *FrameRate::parse("59.94");

TEST(Ticks, RoundUpToANanosecondAndNeverDrift) {
  EXPECT_EQ(tick_time_ns(kNtsc, 1), 16'683'334);
  EXPECT_EQ(tick_time_ns(kNtsc, -1), -16'683'333);
  // 60,000 ticks are exactly 1,001 s.
  EXPECT_EQ(tick_time_ns(kNtsc, 60'000LL * 1'800'000), 1001LL * 1'800'000 * kNanosPerSecond);
}

TEST(Ticks, EveryTimeLiesBetweenItsTickAndTheNext) {
  std::mt19937_64 random(1);
  for (const char* text : {"1", "23.976", "59.94", "1000", "2147483647/2147484"}) {
    const FrameRate rate = *FrameRate::parse(text);
    for (int i = 0; i < 1000; ++i) {
      const std::int64_t time_ns = static_cast<std::int64_t>(random()) / 4;
      const std::int64_t tick = tick_at(rate, time_ns);
      const std::int64_t tick_ns = tick_time_ns(rate, tick);
      ASSERT_LE(tick_ns, time_ns);
      ASSERT_GT(tick_time_ns(rate, tick + 1), time_ns);
      ASSERT_EQ(tick_at(rate, tick_ns), tick);
      ASSERT_EQ(next_tick_ns(rate, tick_ns), tick_ns);
      ASSERT_EQ(next_tick_ns(rate, tick_ns + 1), tick_time_ns(rate, tick + 1));
    }
  }
}

TEST(Ticks, AgreeWithWideArithmetic) {
  __extension__ using Wide = __int128;
  std::mt19937_64 random(2);
  for (int i = 0; i < 20'000; ++i) {
    const std::int64_t frames = 1 + static_cast<std::int64_t>(random() % INT32_MAX);
    const FrameRate rate =
        *FrameRate::from_ratio(frames, 1 + frames / static_cast<std::int64_t>(1 + random() % 1000) / 2);
    const std::int64_t time_ns = static_cast<std::int64_t>(random()) / 2;
    const Wide period = Wide{rate.denominator()} * kNanosPerSecond;
    const std::int64_t tick = tick_at(rate, time_ns);
    const Wide past = Wide{time_ns} * rate.numerator() - tick * period;
    ASSERT_TRUE(past >= 0 && past < period) << i;
    const Wide rounded_up = Wide{tick_time_ns(rate, tick)} * rate.numerator() - tick * period;
    ASSERT_TRUE(rounded_up >= 0 && rounded_up < rate.numerator()) << i;
  }
}

TEST(Frames, OnlyRoundingIsSnappedAway) {
  const double frame_s = 7 * 1001 / 60000.0;
  EXPECT_EQ(frame_at(kNtsc, frame_s - 1e-9), 7);
  EXPECT_EQ(frame_at(kNtsc, frame_s - 1e-6), 6);
  EXPECT_EQ(snap_to_frame(kNtsc, frame_s - 1e-9), frame_s);
  EXPECT_EQ(snap_to_frame(kNtsc, frame_s - 1e-6), frame_s - 1e-6);
}

}  // namespace
}  // namespace camrail
