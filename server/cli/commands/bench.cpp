#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#include "camrail/time/clock_estimator.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<std::int64_t>;

constexpr Option kSeconds{"--seconds", "N", "For each of the three measurements, up to 60; default 3"};
constexpr Option kSubscribers{"--subscribers", "N", "Connections that watch frames, up to 256; default 1"};
constexpr Option kFps{"--fps", "RATE", "Of those frames; default: the playback's, or else 60"};

constexpr int kDepth = 64;

std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Throws if the daemon refuses, ends a subscription or falls silent.
v1::ServerMessage next_message(Client& client) {
  std::optional<v1::ServerMessage> message = client.receive(10s);
  if (!message) throw ApiError(reason::kTimedOut, "the daemon sent nothing for 10 s");
  if (message->has_error()) throw ApiError(message->error());
  if (message->has_ended()) throw ApiError(message->ended());
  return std::move(*message);
}

struct Report {
  Times pings;
  Times playheads;
  Times frames;
  double pipelined_per_s = 0;
  std::uint64_t missed_frames = 0;
  std::int64_t clock_uncertainty_ns = 0;
};

class Bench {
 public:
  explicit Bench(const Arguments& arguments)
      : arguments_(arguments),
        duration_ns_(arguments.signed_integer(kSeconds, 1, 60).value_or(3) * 1'000'000'000),
        subscribers_(arguments.integer(kSubscribers, 1, 256).value_or(1)),
        watch_(watch_request(arguments)),
        client_(connect(arguments)),
        source_(client_.get_playback(watch_.playback()).source()) {}

  Report run() && {
    time_round_trips();
    time_pipeline();
    time_frames();
    return std::move(report_);
  }

 private:
  static v1::WatchFramesRequest watch_request(const Arguments& arguments) {
    v1::WatchFramesRequest request;
    request.set_playback(rail_name(arguments, kPlayback));
    if (const auto rate = grid_rate(arguments, kFps)) *request.mutable_rate() = *rate;
    return request;
  }

  v1::ClientMessage playhead() {
    constexpr std::size_t kStride = 617;
    v1::ClientMessage request;
    request.mutable_sample()->set_rail(source_);
    request.mutable_sample()->mutable_playhead()->set_fraction(
        static_cast<double>(++asked_ * kStride % 1000) / 1000);
    return request;
  }

  ClockProbe ping() {
    v1::ClientMessage request;
    request.mutable_sync_clock();
    const std::int64_t sent_ns = now_ns();
    const v1::ServerMessage answer = client_.call(std::move(request));
    return {sent_ns, answer.sync_clock().server_receive_ns(), answer.sync_clock().server_send_ns(), now_ns()};
  }

  /// In turns, so that whatever the network does falls on both.
  void time_round_trips() {
    for (const std::int64_t end_ns = now_ns() + duration_ns_; now_ns() < end_ns;) {
      const ClockProbe probe = ping();
      client_.call(playhead());
      report_.playheads.push_back(now_ns() - probe.received_ns);
      report_.pings.push_back(probe.received_ns - probe.sent_ns);
    }
  }

  void time_pipeline() {
    const std::int64_t start_ns = now_ns();
    double answers = 0;
    for (int i = 0; i < kDepth; ++i) client_.send(playhead());
    for (int owed = kDepth; owed > 0; ++answers) {
      next_message(client_);
      if (now_ns() < start_ns + duration_ns_) {
        client_.send(playhead());
      } else {
        --owed;
      }
    }
    report_.pipelined_per_s = answers * 1e9 / static_cast<double>(now_ns() - start_ns);
  }

  /// Gives the estimator the quickest of a few probes, so that it is close from the start.
  void probe_clock() {
    std::array<ClockProbe, 8> probes;
    std::ranges::generate(probes, [&] { return ping(); });
    const std::lock_guard lock(mutex_);
    clock_.add(
        std::ranges::min(probes, {}, [](const ClockProbe& one) { return one.received_ns - one.sent_ns; }));
  }

  ClockMap clock_map() const { return clock_.map().value_or(ClockMap()); }

  void time_frames() {
    std::vector<Client> clients;
    while (clients.size() < subscribers_) clients.push_back(connect(arguments_));
    probe_clock();
    const std::int64_t end_ns = now_ns() + duration_ns_;
    std::vector<std::future<void>> watchers;
    watchers.reserve(clients.size());
    for (Client& client : clients)
      watchers.push_back(std::async(std::launch::async, [&] { watch(client, end_ns); }));
    for (; now_ns() < end_ns; probe_clock()) {
      std::this_thread::sleep_for(std::chrono::nanoseconds(ClockEstimator::kProbeIntervalNs));
    }
    for (std::future<void>& watcher : watchers) watcher.get();
    report_.clock_uncertainty_ns = clock_map().uncertainty_ns(now_ns());
  }

  void watch(Client& client, std::int64_t end_ns) {
    client.watch_frames(watch_);
    for (std::int64_t arrival_ns = 0; arrival_ns < end_ns;) {
      const v1::ServerMessage message = next_message(client);
      arrival_ns = now_ns();
      const std::lock_guard lock(mutex_);
      report_.frames.push_back(clock_map().server_ns(arrival_ns) - message.frame().server_time_ns());
      report_.missed_frames += message.missed_frames();
    }
  }

  const Arguments& arguments_;
  std::int64_t duration_ns_;
  std::size_t subscribers_;
  v1::WatchFramesRequest watch_;
  Client client_;
  std::string source_;
  std::size_t asked_ = 0;
  /// Guards the rest while frames are watched.
  std::mutex mutex_;
  ClockEstimator clock_;
  Report report_;
};

std::string milliseconds(std::int64_t time_ns) { return decimal(static_cast<double>(time_ns) / 1e6); }

/// The name, the count, the median, the 99th percentile and the worst.
std::vector<std::string> row(const char* name, Times times) {
  std::ranges::sort(times);
  return {name, std::to_string(times.size()), milliseconds(times.at(times.size() / 2)),
          milliseconds(times[times.size() * 99 / 100]), milliseconds(times.back())};
}

void bench(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const Report report = Bench(arguments).run();
  Table table{row("ping", report.pings), row("playhead", report.playheads),
              row("frame_lateness", report.frames)};
  const std::string uncertainty = milliseconds(report.clock_uncertainty_ns);
  if (json) {
    print("{");
    for (const auto& cells : table) {
      print(fmt::format(R"("{}":{{"count":{},"median_ms":{},"p99_ms":{},"worst_ms":{}}},)", cells[0],
                        cells[1], cells[2], cells[3], cells[4]));
    }
    return print_line(
        fmt::format(R"("missed_frames":{},"clock_uncertainty_ms":{},"pipelined_per_s":{:.0f}}})",
                    report.missed_frames, uncertainty, report.pipelined_per_s));
  }
  table.insert(table.begin(), {"MEASURE", "COUNT", "MEDIAN_MS", "P99_MS", "WORST_MS"});
  print_table(std::move(table));
  print_line(fmt::format("\n{} frames missed; their lateness is known to within {} ms", report.missed_frames,
                         uncertainty));
  print_line(
      fmt::format("{:.0f} playheads a second on one connection, {} deep", report.pipelined_per_s, kDepth));
}

}  // namespace

Command bench_command() {
  return {
      "bench",
      "Measure a daemon and the network to it: round trips, throughput and frames' lateness",
      {kPlayback, kSeconds, kSubscribers, kFps, kTextOrJson, kServer},
      R"(It changes nothing, so a view token will do, but it loads the daemon: do not run it during a take.
A ping is the least that the daemon can answer, so it shows the network's share.

Examples:
  camrail bench flythrough
  camrail bench canyon --server grpc://stage.local:7451 --subscribers 16 --fps 240)",
      bench};
}

}  // namespace camrail::cli
