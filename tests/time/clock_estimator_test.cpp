#include "camrail/time/clock_estimator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace camrail {
namespace {

constexpr std::int64_t kMs = 1'000'000;
constexpr std::int64_t kSecond = 1000 * kMs;
constexpr std::int64_t kEpochNs = 1'800'000'000 * kSecond;

/// A machine with a drifting clock, probing over a jittery link. `now_ns` is the truth, from `kEpochNs`.
struct Machine {
  Machine(std::uint64_t seed, double drift_ppm, std::int64_t most_jitter_ns)
      : random(seed), drift(drift_ppm * 1e-6), jitter_ns(most_jitter_ns) {}

  std::int64_t local_ns(std::int64_t true_ns) const {
    return boot_ns + true_ns + std::llround(drift * static_cast<double>(true_ns));
  }

  std::int64_t delay_ns() { return kMs / 10 + static_cast<std::int64_t>(random() % (jitter_ns + 1)); }

  /// One probe, and the wait for the next.
  void step() {
    const std::int64_t there_ns = now_ns + delay_ns() + congestion_ns;
    arrived_ns = there_ns + kMs + delay_ns();
    estimator.add({local_ns(now_ns), kEpochNs + there_ns, kEpochNs + there_ns + kMs, local_ns(arrived_ns)});
    now_ns += ClockEstimator::kProbeIntervalNs;
  }

  void run(std::int64_t seconds) {
    for (const std::int64_t end_ns = now_ns + seconds * kSecond; now_ns < end_ns;) step();
  }

  const ClockMap& map() const { return estimator.map().value(); }
  std::int64_t error_ns() const { return map().server_ns(local_ns(now_ns)) - kEpochNs - now_ns; }
  std::int64_t uncertainty_ns() const { return map().uncertainty_ns(local_ns(now_ns)); }

  std::mt19937_64 random;
  double drift;
  std::int64_t jitter_ns;
  std::int64_t congestion_ns = 0;
  std::int64_t boot_ns = 12'345 * kSecond;
  std::int64_t now_ns = 0;
  std::int64_t arrived_ns = 0;
  ClockEstimator estimator;
};

TEST(ClockEstimator, HoldsTwoDriftingFollowersWithinAMillisecondThroughJitter) {
  std::vector<std::int64_t> gaps_ns;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Machine fast(2 * seed, 100, 20 * kMs);
    Machine slow(2 * seed + 1, -100, 20 * kMs);
    fast.run(30);
    slow.run(30);
    for (int i = 0; i < 10; ++i, fast.step(), slow.step()) {
      gaps_ns.push_back(std::abs(fast.error_ns() - slow.error_ns()));
    }
  }
  std::ranges::sort(gaps_ns);
  const std::int64_t gap_ns = gaps_ns[gaps_ns.size() * 99 / 100];
  RecordProperty("p99_gap_ns", static_cast<int>(gap_ns));
  EXPECT_LT(gap_ns, kMs);
}

TEST(ClockEstimator, SlewsWithoutAlteringTimesAlreadyGivenAndStaysWithinItsUncertainty) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Machine machine(seed, seed % 2 == 0 ? 100 : -100, 20 * kMs);
    machine.step();
    for (int i = 0; i < 200; ++i) {
      const ClockMap before = machine.map();
      machine.step();
      const std::int64_t arrived_ns = machine.local_ns(machine.arrived_ns);
      for (std::int64_t ns = arrived_ns; ns < arrived_ns + 200 * kMs; ns += 10 * kMs) {
        const std::int64_t server_ns = machine.map().server_ns(ns);
        ASSERT_TRUE(ns >= arrived_ns + 50 * kMs || server_ns == before.server_ns(ns)) << seed;
        ASSERT_NEAR(machine.map().server_ns(ns + 10 * kMs) - server_ns, 10e6, 0.51e6) << seed;
      }
      ASSERT_LE(std::abs(machine.error_ns()), machine.uncertainty_ns()) << seed << " probe " << i;
    }
    EXPECT_LT(machine.uncertainty_ns(), 2 * kMs);
  }
}

TEST(ClockEstimator, CoastsThroughAnOutageOnItsDriftAndAdmitsTheDoubt) {
  Machine machine(1, 100, kMs / 5);
  machine.run(90);
  EXPECT_LE(machine.estimator.probe_count(), 601);
  EXPECT_NEAR(machine.map().drift(), -100e-6, 0.5e-6);
  const std::int64_t before_ns = machine.uncertainty_ns();
  machine.now_ns += 600 * kSecond;
  EXPECT_LT(std::abs(machine.error_ns()), kMs / 2);
  EXPECT_GT(machine.uncertainty_ns(), before_ns + kMs / 2);
}

TEST(ClockEstimator, IgnoresCongestionInOneDirection) {
  Machine machine(2, -100, kMs);
  machine.run(20);
  machine.congestion_ns = 30 * kMs;
  machine.run(35);
  EXPECT_LT(std::abs(machine.error_ns()), kMs / 5);
}

TEST(ClockEstimator, CatchesUpAfterTheMachineHasSlept) {
  Machine machine(3, 50, kMs);
  machine.run(20);
  machine.now_ns += 3600 * kSecond;
  machine.boot_ns -= 3600 * kSecond;
  machine.run(2);
  EXPECT_LT(std::abs(machine.error_ns()), kMs);
}

TEST(ClockEstimator, WaitsInsteadOfGoingBackWhenItIsFarAhead) {
  Machine machine(4, 0, kMs);
  machine.run(5);
  machine.boot_ns += kSecond;
  for (int i = 0; i < 100; ++i) {
    const std::int64_t before_ns = machine.error_ns();
    machine.step();
    ASSERT_GT(machine.error_ns() - before_ns, -51 * kMs);
  }
  EXPECT_LT(std::abs(machine.error_ns()), kMs);
}

TEST(ClockEstimator, IgnoresAProbeThatRunsBackwards) {
  ClockEstimator estimator;
  estimator.add({100, 1000, 1010, 90});
  estimator.add({100, 1010, 1000, 200});
  EXPECT_FALSE(estimator.map());
  estimator.add({100, 1000, 1020, 200});
  EXPECT_EQ(estimator.map().value().server_ns(200), 1060);
  EXPECT_EQ(estimator.map().value().uncertainty_ns(200), 40);
}

}  // namespace
}  // namespace camrail
