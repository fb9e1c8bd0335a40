// Playheads through the real daemon, beside servers that do nothing. docs/performance.md has the figures.

#include <benchmark/benchmark.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/support/sync_stream.h>

#include <boost/endian/conversion.hpp>
#include <functional>
#include <random>
#include <thread>

#include "tests/bench/rig.hpp"
#include "tests/support/messages.hpp"

namespace camrail::test {
namespace {

using Times = std::vector<std::int64_t>;

/// Requests at random distances. The ids take one size, as do the requests.
std::vector<v1::ClientMessage> playheads(std::size_t count) {
  std::mt19937 engine(1);
  std::uniform_real_distribution distance(1.0, 637.0);
  std::vector<v1::ClientMessage> requests;
  requests.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    requests.push_back(sample_request("winding", at_distance(distance(engine)), 1000 + i));
  }
  return requests;
}

void require_frame(std::string_view bytes) {
  v1::ServerMessage answer;
  if (!answer.ParseFromString(std::string(bytes)) || !answer.has_sample())
    throw std::runtime_error("no frame came");
}

/// Client and servers are pinned, as the scheduler's choice of CPU alone changes a round trip severalfold.
class Pinning {
 public:
  Pinning(int server_cpu, std::initializer_list<pid_t> servers) {
    for (const pid_t server : servers) pin(server, server_cpu);
    pin(0, 0);
  }
  Pinning(const Pinning&) = delete;
  ~Pinning() { unpin(); }
};

/// Runs the two in turns, so that whatever else the machine does falls on both.
void compare(benchmark::State& state, int turns, int calls, const std::function<void(int)>& bare,
             const std::function<void(int)>& daemon) {
  std::array<Times, 2> times;
  for ([[maybe_unused]] auto iteration : state) {
    for (int turn = 0; turn < 2 * turns; ++turn) {
      for (int call = 0; call < calls; ++call) {
        const std::int64_t start_ns = now_ns();
        (turn % 2 == 0 ? bare : daemon)(turn * calls + call);
        times.at(turn % 2).push_back(now_ns() - start_ns);
      }
    }
  }
  for (const int percent : {50, 99}) {
    const std::string name = percent == 50 ? "p50" : "p99";
    const double floor_us = state.counters["bare_" + name + "_us"] = percentile_us(times[0], percent);
    state.counters[name + "_ratio"] =
        (state.counters[name + "_us"] = percentile_us(times[1], percent)) / floor_us;
  }
}

void tcp_round_trip(benchmark::State& state) {
  PlayingDaemon daemon;
  const BareServer echo({"echo"});
  const Line to_daemon = Line::to(daemon.port("tcp"));
  const Line to_echo = Line::to(echo.port());
  std::vector<std::string> requests;
  for (const v1::ClientMessage& request : playheads(4096)) requests.push_back(framed(request));
  const auto call = [&](const Line& line, int index) {
    line.send(requests[index % requests.size()]);
    return line.receive();
  };
  require_frame(call(to_daemon, 0).substr(4));
  const Pinning pinning(static_cast<int>(state.range(0)), {daemon.process().id(), echo.id()});
  compare(
      state, 300, 200, [&](int index) { call(to_echo, index); }, [&](int index) { call(to_daemon, index); });
}

class GrpcStream {
 public:
  explicit GrpcStream(std::uint16_t port) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    channel_ = grpc::CreateCustomChannel("127.0.0.1:" + std::to_string(port),
                                         grpc::InsecureChannelCredentials(), arguments);
    // What a generated stub does, with no parsing.
    stream_.reset(grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
        channel_.get(), {"/camrail.v1.Camrail/Connect", grpc::internal::RpcMethod::BIDI_STREAMING},
        &context_));
  }

  std::string call(const std::string& request) {
    const grpc::Slice slice(request);
    grpc::ByteBuffer answer;
    grpc::Slice bytes;
    if (!stream_->Write(grpc::ByteBuffer(&slice, 1)) || !stream_->Read(&answer) ||
        !answer.DumpToSingleSlice(&bytes).ok())
      throw std::runtime_error("the stream ended");
    return {bytes.begin(), bytes.end()};
  }

 private:
  std::shared_ptr<grpc::Channel> channel_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream_;
};

void grpc_round_trip(benchmark::State& state) {
  PlayingDaemon daemon;
  const BareServer empty({"grpc"});
  GrpcStream to_daemon(daemon.port("grpc"));
  GrpcStream to_empty(empty.port());
  std::vector<std::string> requests;
  for (const v1::ClientMessage& request : playheads(4096)) requests.push_back(request.SerializeAsString());
  require_frame(to_daemon.call(requests[0]));
  to_empty.call("");
  const Pinning pinning(static_cast<int>(state.range(0)), {daemon.process().id(), empty.id()});
  compare(
      state, 150, 200, [&](int) { to_empty.call(""); },
      [&](int index) { to_daemon.call(requests[index % requests.size()]); });
}

void grpc_after_quiet(benchmark::State& state) {
  const PlayingDaemon daemon;
  const BareServer empty({"grpc"});
  std::array streams{GrpcStream(empty.port()), GrpcStream(daemon.port("grpc"))};
  const std::array requests{std::string(), playheads(1)[0].SerializeAsString()};
  streams[0].call(requests[0]);
  require_frame(streams[1].call(requests[1]));
  std::array<Times, 2> times;
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t turn = 0; turn < 20; ++turn) {
      // Each stream has then been quiet for 1.03 s.
      std::this_thread::sleep_for(std::chrono::milliseconds(515));
      const std::int64_t start_ns = now_ns();
      streams.at(turn % 2).call(requests.at(turn % 2));
      times.at(turn % 2).push_back(now_ns() - start_ns);
    }
  }
  state.counters["bare_worst_us"] = percentile_us(times[0], 100);
  state.counters["worst_us"] = percentile_us(times[1], 100);
}

constexpr std::size_t kDepth = 64;

/// Four connections, each of which is sent 64 requests again as soon as it has answered 64, as by
/// redis-benchmark.
class Pipelines {
 public:
  /// `await_burst` returns once a line has answered a burst.
  Pipelines(std::uint16_t port, std::vector<std::string> bursts, std::function<void(const Line&)> await_burst)
      : bursts_(std::move(bursts)), await_burst_(std::move(await_burst)) {
    for (int i = 0; i < 4; ++i) lines_.push_back(Line::to(port));
  }

  /// In requests a second.
  double rate() {
    constexpr std::size_t kRounds = 200;
    const std::int64_t start_ns = now_ns();
    for (std::size_t round = 0; round <= kRounds; ++round) {
      for (const Line& line : lines_) {
        if (round > 0) await_burst_(line);
        if (round < kRounds) line.send(bursts_[next_++ % bursts_.size()]);
      }
    }
    return static_cast<double>(kRounds * lines_.size() * kDepth) * 1e9 /
           static_cast<double>(now_ns() - start_ns);
  }

 private:
  std::vector<std::string> bursts_;
  std::function<void(const Line&)> await_burst_;
  std::vector<Line> lines_;
  std::size_t next_ = 0;
};

void await_frames(const Line& line) {
  static std::string bytes;
  bytes.clear();
  std::size_t place = 0;
  for (std::size_t answer = 0; answer < kDepth; ++answer) {
    while (bytes.size() < place + 4) bytes += line.receive();
    const std::size_t length =
        boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&bytes[place]));
    if (length < 200) throw std::runtime_error("an answer is too short for a frame");
    place += 4 + length;
  }
  while (bytes.size() < place) bytes += line.receive();
}

void pipelined(benchmark::State& state) {
  PlayingDaemon daemon;
  const std::uint16_t redis_port = Line::listening().port();
  const Process redis(
      {"redis-server", "--bind", "127.0.0.1", "--port", std::to_string(redis_port), "--save", ""});
  if (!eventually([&] { return redis.out().find("Ready to accept") != std::string::npos; }))
    return state.SkipWithError("redis-server did not start");
  const Line setup = Line::to(redis_port);
  const std::string value(state.range(0), 'x');
  setup.send("SET key " + value + "\r\n");
  setup.receive();

  std::string gets;
  for (std::size_t i = 0; i < kDepth; ++i) gets += "*2\r\n$3\r\nGET\r\n$3\r\nkey\r\n";
  std::vector<std::string> bursts(kDepth);
  for (const v1::ClientMessage& request : playheads(kDepth * kDepth))
    bursts[request.id() % kDepth] += framed(request);
  const std::size_t burst_bytes =
      kDepth * (value.size() + std::to_string(value.size()).size() + sizeof "$\r\n\r\n" - 1);
  Pipelines to_redis(redis_port, {gets}, [&](const Line& line) {
    for (std::size_t bytes = 0; bytes < burst_bytes;) bytes += line.receive().size();
  });
  Pipelines to_daemon(daemon.port("tcp"), bursts, await_frames);

  const Pinning pinning(1, {daemon.process().id(), redis.id()});
  std::array<std::vector<double>, 2> rates;
  for ([[maybe_unused]] auto iteration : state) {
    for (int turn = 0; turn < 41; ++turn) {
      rates[0].push_back(to_redis.rate());
      rates[1].push_back(to_daemon.rate());
    }
  }
  for (auto& some : rates) std::ranges::sort(some);
  const double redis_rate = state.counters["redis_per_s"] = rates[0][20];
  state.counters["ratio"] = (state.counters["per_s"] = rates[1][20]) / redis_rate;
}

BENCHMARK(tcp_round_trip)->ArgName("server_cpu")->Arg(1)->Arg(0)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(grpc_round_trip)->ArgName("server_cpu")->Arg(1)->Arg(0)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(grpc_after_quiet)->Iterations(1)->Unit(benchmark::kSecond);
// The first is redis-benchmark's size, and the second a frame's.
BENCHMARK(pipelined)->ArgName("value_bytes")->Arg(3)->Arg(340)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace camrail::test

BENCHMARK_MAIN();
