// How far followers' clocks are from a real daemon's; docs/performance.md gives the method.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <thread>
#include <vector>

#include "camrail/client/client.hpp"
#include "camrail/client/commands.hpp"
#include "camrail/client/follower.hpp"
#include "camrail/time/clock_estimator.hpp"
#include "tests/bench/rig.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/proxy.hpp"

namespace camrail {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr auto kSettle = 30s;
constexpr auto kMeasure = 30s;
constexpr int kFollowersPerPath = 4;

std::int64_t ns_of(Steady::time_point time) { return (time.time_since_epoch()) / 1ns; }

/// The least and the most that server time can be ahead of the steady clock.
struct Offset {
  std::int64_t least_ns = std::numeric_limits<std::int64_t>::min();
  std::int64_t most_ns = std::numeric_limits<std::int64_t>::max();

  std::int64_t middle_ns() const { return least_ns + (most_ns - least_ns) / 2; }
};

/// On one machine the offset is a constant, so every probe can only narrow it.
Offset probe(Client& client, int count) {
  Offset offset;
  for (int i = 0; i < count; ++i) {
    v1::ClientMessage request;
    request.mutable_sync_clock();
    const std::int64_t sent_ns = ns_of(Steady::now());
    const v1::ServerMessage answer = client.call(std::move(request));
    offset.least_ns = std::max(offset.least_ns, answer.sync_clock().server_send_ns() - ns_of(Steady::now()));
    offset.most_ns = std::min(offset.most_ns, answer.sync_clock().server_receive_ns() - sent_ns);
  }
  return offset;
}

/// A follower, and beside it the baseline: a client that probes as often and believes its last exchange.
class Pair {
 public:
  explicit Pair(const std::string& address) : follower_(address, "line"), client_(address) {}

  const Follower& follower() const { return follower_; }
  std::int64_t naive_offset_ns() const { return naive_offset_ns_; }

 private:
  Follower follower_;
  Client client_;
  std::atomic<std::int64_t> naive_offset_ns_ = 0;
  std::jthread prober_{[this](const std::stop_token& stop) {
    for (auto next = Steady::now(); !stop.stop_requested(); std::this_thread::sleep_until(next)) {
      naive_offset_ns_ = probe(client_, 1).middle_ns();
      next += std::chrono::nanoseconds(ClockEstimator::kProbeIntervalNs);
    }
  }};
};

struct Path {
  std::string name;
  std::string address;
  std::vector<std::unique_ptr<Pair>> pairs{};
  std::vector<std::int64_t> errors_ns{};
  std::vector<std::int64_t> naive_errors_ns{};
  std::vector<std::int64_t> uncertainties_ns{};

  void sample(std::int64_t true_offset_ns) {
    for (const auto& pair : pairs) {
      const Steady::time_point now = Steady::now();
      errors_ns.push_back(
          std::abs(pair->follower().server_time_ns(now).value() - ns_of(now) - true_offset_ns));
      naive_errors_ns.push_back(std::abs(pair->naive_offset_ns() - true_offset_ns));
      uncertainties_ns.push_back(pair->follower().status().clock_uncertainty.value().count());
    }
  }
};

void clock_error(benchmark::State& state) {
  const test::Daemon daemon;
  const test::Proxy proxy(daemon.port("tcp"), {.delay = 10ms, .jitter = 20ms});
  Client client(daemon.address("tcp"));
  client.put(test::line_rail("line", 10));
  const Offset truth = probe(client, 20'000);
  state.counters["truth_doubt_us"] = static_cast<double>(truth.most_ns - truth.least_ns) / 2e3;

  std::array paths{Path{"tcp", daemon.address("tcp")}, Path{"grpc", daemon.address("grpc")},
                   Path{"proxy", proxy.address("tcp")}};
  for (Path& path : paths) {
    for (int i = 0; i < kFollowersPerPath; ++i) {
      path.pairs.push_back(std::make_unique<Pair>(path.address));
      // Spreads the probes over their interval, as on separate machines.
      std::this_thread::sleep_for(8ms);
    }
  }
  std::this_thread::sleep_for(kSettle);
  for ([[maybe_unused]] auto iteration : state) {
    for (const auto end = Steady::now() + kMeasure; Steady::now() < end; std::this_thread::sleep_for(20ms)) {
      for (Path& path : paths) path.sample(truth.middle_ns());
    }
  }
  for (const Path& path : paths) {
    for (const int percent : {50, 99}) {
      const std::string suffix = "_p" + std::to_string(percent) + "_us";
      state.counters[path.name + suffix] = test::percentile_us(path.errors_ns, percent);
      state.counters[path.name + "_naive" + suffix] = test::percentile_us(path.naive_errors_ns, percent);
    }
    state.counters[path.name + "_uncertainty_us"] = test::percentile_us(path.uncertainties_ns, 50);
  }
}

/// The most that a follower's playhead strays from the steady clock, from before a crash until after it.
void step_through_a_crash(benchmark::State& state) {
  test::Daemon daemon({"--resume"});
  Client(daemon.address("tcp")).put(test::line_rail("line", 1000));
  Client(daemon.address("tcp")).command("line", {commands::play()});
  const Follower follower(daemon.address("tcp"), "line");
  std::this_thread::sleep_for(2s);
  const auto look = [&] {
    const Steady::time_point now = Steady::now();
    const v1::Frame frame = follower.frame_at(now).value().frame;
    return std::pair(frame.time_s() * 1e6 - static_cast<double>(ns_of(now)) / 1e3, frame.cut());
  };
  const auto [before_us, cut] = look();
  double worst_us = 0;
  for ([[maybe_unused]] auto iteration : state) {
    daemon.restart();
    for (const auto end = Steady::now() + 2s; Steady::now() < end; std::this_thread::sleep_for(1ms))
      worst_us = std::max(worst_us, std::abs(look().first - before_us));
  }
  state.counters["worst_us"] = worst_us;
  state.counters["cuts"] = static_cast<double>(look().second - cut);
}

BENCHMARK(step_through_a_crash)->Iterations(10)->Unit(benchmark::kSecond);
BENCHMARK(clock_error)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace camrail

BENCHMARK_MAIN();
