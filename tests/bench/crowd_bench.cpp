// An output and an operator, beside tests/operating/crowd.py. docs/performance.md has the figures.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <future>
#include <set>
#include <thread>

#include "camrail/client/client.hpp"
#include "tests/bench/rig.hpp"
#include "tests/support/messages.hpp"

namespace camrail::test {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<std::int64_t>;

constexpr const char* kControlToken = "control-0123456789abcdef";
constexpr const char* kViewToken = "view-0123456789abcdef";
constexpr std::int64_t kSecondNs = 1'000'000'000;
constexpr std::int64_t kRateHz = 60;
constexpr std::int64_t kSeconds = 60;

struct Arrivals {
  Times lateness_ns;
  /// Ticks after which nothing came before the next.
  double lost = 0;
};

/// Of datagrams that are due `offset_ns` after each tick, for a minute from `from_ns`, a whole second.
Arrivals hear(const Line& stage, std::int64_t from_ns, std::int64_t offset_ns) {
  Arrivals arrivals;
  std::set<std::int64_t> ticks;
  for (std::array<char, 100> packet{};;) {
    const std::int64_t since_ns = stage.receive_stamped(packet).second - from_ns - offset_ns;
    if (since_ns >= kSeconds * kSecondNs) break;
    if (since_ns < 0) continue;
    const std::int64_t tick = since_ns * kRateHz / kSecondNs;
    ticks.insert(tick);
    arrivals.lateness_ns.push_back(since_ns - tick * kSecondNs / kRateHz);
  }
  arrivals.lost = static_cast<double>(kSeconds * kRateHz - std::ssize(ticks));
  return arrivals;
}

Times time_puts(Client& desk, int count) {
  Times times;
  for (int i = 0; i < count; ++i) {
    std::this_thread::sleep_for(100ms);
    const v1::Rail rail = line_rail("small", 1 + i, 3);
    const std::int64_t start_ns = now_ns();
    desk.put(rail);
    times.push_back(now_ns() - start_ns);
  }
  return times;
}

Process start_crowd(const Daemon& daemon) {
  const auto at = [&](const char* door) { return fmt::format("127.0.0.1:{}", daemon.port(door)); };
  return Process(
      {CAMRAIL_PYTHON, "-B", "-m", "tests.operating.crowd", at("tcp"), at("http"), kControlToken, kViewToken},
      {"PYTHONPATH=" CAMRAIL_PYTHON_PATH});
}

void under_a_crowd(benchmark::State& state) {
  const TempFolder keys;
  const Daemon daemon({"--control-token-file", keys.write("control", kControlToken), "--view-token-file",
                       keys.write("view", kViewToken)});
  Client desk(daemon.address("tcp"), {.credentials = {.token = kControlToken}});
  const Times idle_ns = time_puts(desk, 100);
  const Process crowd = start_crowd(daemon);
  if (!eventually([&] { return !crowd.out().empty(); })) throw std::runtime_error(crowd.err());

  const std::array stages{Line::listening(SOCK_DGRAM), Line::listening(SOCK_DGRAM)};
  for (const Line& stage : stages) stage.stamp_arrivals();
  v1::ClientMessage request;
  v1::Output& output = *request.mutable_add_output()->mutable_output();
  output.set_playback("ring");
  output.set_destination(fmt::format("freed://127.0.0.1:{}", stages[0].port()));
  output.mutable_rate()->set_numerator(kRateHz);
  desk.call(request);
  const BareServer bare({"output", std::to_string(stages[1].port()), std::to_string(kRateHz)});

  for ([[maybe_unused]] auto iteration : state) {
    const std::int64_t from_ns = (now_ns() / kSecondNs + 2) * kSecondNs;
    auto ours = std::async(std::launch::async, hear, std::cref(stages[0]), from_ns, 0);
    auto bares = std::async(std::launch::async, hear, std::cref(stages[1]), from_ns, kSecondNs / kRateHz / 2);
    const Times busy_ns = time_puts(desk, 500);
    for (const auto& [name, heard] : {std::pair("", ours.get()), std::pair("bare_", bares.get())}) {
      state.counters[fmt::format("{}p99_us", name)] = percentile_us(heard.lateness_ns, 99);
      state.counters[fmt::format("{}worst_us", name)] = percentile_us(heard.lateness_ns, 100);
      state.counters[fmt::format("{}lost", name)] = heard.lost;
    }
    for (const int percent : {50, 99}) {
      state.counters[fmt::format("put_p{}_us", percent)] = percentile_us(busy_ns, percent);
      state.counters[fmt::format("idle_put_p{}_us", percent)] = percentile_us(idle_ns, percent);
    }
  }
}

BENCHMARK(under_a_crowd)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace camrail::test

BENCHMARK_MAIN();
