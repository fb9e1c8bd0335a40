#include "server/formats/tracking/take.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "server/formats/tracking/line_meter.hpp"

namespace camrail {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::int64_t kMsNs = 1'000'000;
const FrameRate k25 = *FrameRate::from_ratio(25, 1);

std::vector<double> times_of(const TakeTimes& times) {
  std::vector<double> times_s;
  times_s.reserve(times.entries.size());
  for (const auto& entry : times.entries) times_s.push_back(entry.time_s);
  return times_s;
}

/// A minute of packets with no numbers: up to 0.3 of a frame late, one in 50 lost, and a stall of 20 frames.
std::vector<SampleArrival> rough_line(FrameRate rate, double clock_ratio, unsigned seed,
                                      std::vector<double>& sent_s) {
  std::mt19937 random(seed);
  std::vector<SampleArrival> arrivals;
  for (int frame = 0; rate.time_s(frame) < 60; ++frame) {
    const bool stalled = frame >= 500 && frame < 520;
    if (frame > 0 && std::abs(frame - 510) > 12 && random() % 50 == 0) continue;
    const double late = stalled ? 520 - frame : std::uniform_real_distribution(0.0, 0.3)(random);
    arrivals.push_back({std::llround((frame + late) * rate.time_s(1) * clock_ratio * 1e9)});
    sent_s.push_back(rate.time_s(frame));
  }
  return arrivals;
}

TEST(TakeTimes, FindsTheRateAndEveryLossThroughJitterAStallAndDrift) {
  for (const char* text : {"23.976", "24", "25", "50", "59.94", "60", "240"}) {
    for (unsigned seed = 0; seed < 4; ++seed) {
      const FrameRate rate = *FrameRate::parse(text);
      std::vector<double> sent_s;
      const auto arrivals = rough_line(rate, seed % 2 == 0 ? 1.0001 : 0.9999, seed, sent_s);
      ASSERT_EQ(times_of(take_times(arrivals, rate)), sent_s) << text << " seed " << seed;
      ASSERT_EQ(times_of(take_times(arrivals, std::nullopt)), sent_s) << text << " seed " << seed;
    }
  }
}

TEST(TakeTimes, FindsTheRateWhenADatagramHoldsSeveralPackets) {
  for (const int each : {2, 3, 5, 10}) {
    std::vector<SampleArrival> arrivals;
    std::vector<double> sent_s;
    for (int frame = 0; frame < 300; ++frame) {
      const int datagram = frame / each;
      if (datagram == 12) continue;
      arrivals.push_back({(datagram * each * 40 + datagram % 3) * kMsNs});
      sent_s.push_back(k25.time_s(frame));
    }
    EXPECT_EQ(times_of(take_times(arrivals, std::nullopt)), sent_s) << each;
  }
}

TEST(TakeTimes, OrdersBySequenceAcrossItsWrap) {
  const TakeTimes times =
      take_times(std::vector<SampleArrival>{{0, 65534}, {1, 0}, {2, 65535}, {3, 0}, {4, 3}}, k25);
  EXPECT_THAT(times_of(times), ElementsAre(0, 0.04, 0.08, 0.2));
  EXPECT_EQ(times.entries[1].sample, 2U);
  EXPECT_THAT(times.notes, Contains(HasSubstr("smoothly: 2")));
}

TEST(TakeTimes, PrefersTimestampsAndSnapsThemOnlyToAGridThatFits) {
  const std::vector<SampleArrival> arrivals{{0, 1, 1000 * kMsNs}, {1, 2, 1041 * kMsNs}, {2, 3, 1119 * kMsNs}};
  EXPECT_THAT(times_of(take_times(arrivals, k25)), ElementsAre(0, 0.04, 0.12));
  EXPECT_THAT(times_of(take_times(arrivals, FrameRate::from_ratio(60, 1))), ElementsAre(0, 0.041, 0.119));
}

TEST(TakeTimes, BridgesARestartAndIgnoresACounterThatStandsStill) {
  const std::vector<SampleArrival> restart{
      {0, 50, 7}, {40 * kMsNs, 51, 7}, {441 * kMsNs, 1, 7}, {480 * kMsNs, 2, 7}};
  EXPECT_THAT(times_of(take_times(restart, k25)), ElementsAre(0, 0.04, 0.44, 0.48));
}

TEST(LineMeter, CountsLossesLatecomersAndJitter) {
  LineMeter meter;
  const std::vector<std::pair<int, std::uint16_t>> packets{{0, 65534}, {9, 65535}, {20, 0},
                                                           {50, 3},    {51, 1},    {60, 1}};
  for (const auto& [ms, sequence] : packets) meter.add(ms * kMsNs, sequence);
  const LineMeter::Reading reading = meter.read();
  EXPECT_EQ(reading.lost, 1U);
  EXPECT_EQ(reading.out_of_order, 2U);
  EXPECT_NEAR(reading.rate_hz, 5 / 0.06, 1e-9);
  EXPECT_NEAR(reading.jitter_s, 0.001, 1e-12);
  EXPECT_NEAR(reading.longest_gap_s, 0.03, 1e-12);
}

OpenedFile long_take(double noise_m) {
  std::mt19937 random(6);
  Take take{v1::Output()};
  for (int i = 0; i < 250; ++i) {
    const double y = std::uniform_real_distribution(0.0, 1.0)(random) * noise_m;
    take.add(FreedPacket{1, {{i * 0.04, y, 0}}}, 40 * kMsNs * i);
  }
  return take.rail({}, {.points_per_rail = 100});
}

TEST(Take, ThinsOneThatIsTooLongAndKeepsItsEnd) {
  for (const auto& [noise_m, points] : {std::pair{0.0, 2}, std::pair{0.1, 84}}) {
    const OpenedFile file = long_take(noise_m);
    const auto& rail = std::get<v1::Rail>(file.source);
    EXPECT_EQ(rail.points_size(), points);
    EXPECT_EQ(rail.points().rbegin()->time_s(), 9.96);
    EXPECT_THAT(file.notes, Contains(HasSubstr("thinned")));
  }
}

}  // namespace
}  // namespace camrail
