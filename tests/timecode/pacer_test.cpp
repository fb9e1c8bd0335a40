#include "server/inputs/timecode/pacer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace camrail::timecode {
namespace {

constexpr double kFrameS = 0.04;

/// A stream with a frame every 40 ms. Times are in seconds.
class Pacing : public testing::Test {
 protected:
  static std::int64_t ns(double seconds) { return std::llround(seconds * 1e9); }

  void deliver(double position_s, double now_s, bool ended = false) {
    Reading reading{ns(now_s), position_s, {}, ended};
    for (; (sent_ + 1) * kFrameS <= position_s; ++sent_)
      reading.frames.push_back({Timecode(*FrameRate::parse("25")), sent_ * kFrameS, (sent_ + 1) * kFrameS});
    pacer_.add(reading);
    wait_until(now_s);
  }

  void wait_until(double now_s) {
    for (const SignalFrame& frame : pacer_.take(ns(now_s))) taken_.push_back(frame);
  }

  /// Hundredths of a second, each `delay_s` after it happened.
  void stream(int from, int to, double delay_s) {
    for (int i = from; i <= to; ++i) deliver(i * 0.01, i * 0.01 + delay_s);
  }

  static double delay_of(const SignalFrame& frame) {
    return static_cast<double>(*frame.start_ns) / 1e9 - frame.start_s;
  }

  Pacer pacer_;
  int sent_ = 0;
  std::vector<SignalFrame> taken_;
};

class Drifting : public Pacing, public testing::WithParamInterface<std::tuple<double, double>> {};

TEST_P(Drifting, FollowsALiveWriterForAnHour) {
  const auto [drift, period_s] = GetParam();
  std::mt19937 random(1);
  std::exponential_distribution<double> delay_s(1 / 0.0005);
  double now_s = 0;
  for (int i = 1; i * period_s < 3600; ++i) {
    now_s = std::max(now_s, i * period_s * (1 + drift) + delay_s(random));
    deliver(i * period_s, now_s);
  }
  EXPECT_GE(taken_.size(), static_cast<std::size_t>(sent_) - 4);
  // The first few arrivals may all be late, and nothing can show it.
  std::erase_if(taken_, [](const SignalFrame& frame) { return frame.start_s < 0.5; });
  for (const SignalFrame& frame : taken_)
    ASSERT_NEAR(delay_of(frame), frame.start_s * drift, 1e-3) << frame.start_s;
}

// 125 ms is how much arecord writes at a time.
INSTANTIATE_TEST_SUITE_P(Pacing, Drifting,
                         testing::Combine(testing::Values(-100e-6, 100e-6), testing::Values(0.02, 0.125)));

TEST_F(Pacing, DatesTheBacklogOfALiveWriter) {
  stream(60, 120, 7);
  ASSERT_GE(taken_.size(), 29U);
  for (const SignalFrame& frame : taken_) EXPECT_NEAR(delay_of(frame), 7, 1e-6);
}

TEST_F(Pacing, LosesNothingToAStallThatIsMadeUp) {
  stream(1, 100, 0);
  for (int i = 1; i <= 6; ++i) deliver(1 + i * 0.5, 4 + i * 1e-5);
  stream(401, 500, 0);
  EXPECT_EQ(taken_.size(), static_cast<std::size_t>(sent_));
  for (const SignalFrame& frame : taken_) EXPECT_NEAR(delay_of(frame), 0, 1e-4);
}

TEST_F(Pacing, GivesNoWrongTimeWhenSamplesAreLost) {
  stream(1, 100, 0);
  // Half a second was waiting in the pipe, and the two after it are gone.
  deliver(1.5, 3.5);
  stream(151, 300, 2);
  EXPECT_GT(taken_.back().start_s, 2.9);
  for (const SignalFrame& frame : taken_) EXPECT_NEAR(delay_of(frame), frame.start_s < 1.49 ? 0 : 2, 1e-4);
}

TEST_F(Pacing, PlaysARecordingInRealTimeAndReadsLittleAhead) {
  for (int i = 1; i <= 4; ++i) deliver(i * 0.68, 5);
  EXPECT_TRUE(taken_.empty());
  EXPECT_FALSE(pacer_.wants_more(ns(6)));
  wait_until(6.01);
  ASSERT_EQ(taken_.size(), 25U);
  for (const SignalFrame& frame : taken_) EXPECT_NEAR(delay_of(frame), 5, 1e-6);
  EXPECT_TRUE(pacer_.wants_more(ns(7.5)));
}

TEST_F(Pacing, PlaysAShortRecordingToItsEnd) {
  deliver(0.41, 5, true);
  EXPECT_FALSE(pacer_.finished());
  wait_until(5.41);
  EXPECT_EQ(taken_.size(), 10U);
  EXPECT_TRUE(pacer_.finished());
}

TEST_F(Pacing, ResumesARecordingThatRanDry) {
  deliver(3.001, 0);
  wait_until(10);
  deliver(6, 10);
  wait_until(10.1);
  EXPECT_NEAR(delay_of(taken_.back()), 7, 0.002);
  EXPECT_LT(taken_.back().start_s, 3.1);
}

TEST_F(Pacing, LeavesLiveMidiItsOwnTimesAtAnySpeed) {
  for (int i = 0; i < 500; ++i) {
    const double position_s = i < 10 ? i * kFrameS : i * kFrameS * 3;
    const SignalFrame frame{Timecode(*FrameRate::parse("25")), position_s, position_s, false,
                            ns(i * kFrameS)};
    pacer_.add({frame.start_ns, position_s, {frame}});
    wait_until(i * kFrameS);
  }
  ASSERT_EQ(taken_.size(), 500U);
  EXPECT_EQ(taken_.back().start_ns, ns(499 * kFrameS));
}

}  // namespace
}  // namespace camrail::timecode
