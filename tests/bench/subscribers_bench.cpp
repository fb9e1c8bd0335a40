// Frames from the real daemon, beside a bare timer and bare writes. docs/performance.md has the figures.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <thread>

#include "camrail/client/client.hpp"
#include "camrail/document/framing.hpp"
#include "tests/bench/rig.hpp"
#include "tests/support/messages.hpp"

namespace camrail::test {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<std::int64_t>;

/// About that of a subscriber's frame.
constexpr int kFrameBytes = 320;

/// Sockets that get frames. A frame arrives when the kernel says so, however late this process reads it.
class Audience {
 public:
  /// With a `request`, each socket sends that first.
  Audience(std::uint16_t port, int count, const std::string& request = {}) {
    for (int i = 0; i < count; ++i) {
      const Line& line = seats_.emplace_back(Seat{Line::to(port)}).line;
      line.stamp_arrivals();
      line.send(request);
      epoll_event event{EPOLLIN, {.u32 = static_cast<std::uint32_t>(i)}};
      ::epoll_ctl(poll_.descriptor(), EPOLL_CTL_ADD, line.descriptor(), &event);
    }
  }

  /// Keeps the frames that are due from half a second on, for `time`.
  void listen(std::chrono::nanoseconds time) {
    from_ns_ = now_ns() + 500'000'000;
    until_ns_ = from_ns_ + time.count();
    std::array<epoll_event, 256> events{};
    while (now_ns() < until_ns_ + 100'000'000) {
      const int count = ::epoll_wait(poll_.descriptor(), events.data(), events.size(), 10);
      for (int i = 0; i < count; ++i) read(seats_[events.at(i).data.u32]);
    }
  }

  const Times& lateness_ns() const { return lateness_ns_; }
  /// For each tick, from its time until the last socket had it.
  Times ticks_ns() const {
    Times times;
    for (const auto& tick : last_arrival_ns_) times.push_back(tick.second);
    return times;
  }
  double missed() const { return static_cast<double>(missed_); }

 private:
  struct Seat {
    Line line;
    FrameReader reader{1U << 20U};
    std::optional<std::int64_t> last_tick{};
  };

  void read(Seat& seat) {
    const auto [count, arrival_ns] = seat.line.receive_stamped(seat.reader.room());
    seat.reader.filled(count);
    while (const auto message = seat.reader.next()) {
      message_.ParseFromArray(message->data(), static_cast<int>(message->size()));
      if (message_.has_frame()) keep(seat, message_.frame(), arrival_ns);
    }
  }

  void keep(Seat& seat, const v1::Frame& frame, std::int64_t arrival_ns) {
    const std::int64_t last_tick = std::exchange(seat.last_tick, frame.tick()).value_or(frame.tick() - 1);
    if (frame.server_time_ns() < from_ns_ || frame.server_time_ns() >= until_ns_) return;
    if (arrival_ns == 0) throw std::runtime_error("the kernel did not stamp a frame");
    missed_ += frame.tick() - last_tick - 1;
    std::int64_t& last_ns = last_arrival_ns_[frame.tick()];
    last_ns = std::max(last_ns, lateness_ns_.emplace_back(arrival_ns - frame.server_time_ns()));
  }

  Line poll_{::epoll_create1(EPOLL_CLOEXEC)};
  std::vector<Seat> seats_;
  v1::ServerMessage message_;
  std::int64_t from_ns_ = 0;
  std::int64_t until_ns_ = 0;
  Times lateness_ns_;
  std::map<std::int64_t, std::int64_t> last_arrival_ns_;
  std::int64_t missed_ = 0;
};

v1::ClientMessage watch(const std::string& playback, int rate_hz) {
  v1::ClientMessage request;
  request.set_id(1);
  request.mutable_watch_frames()->set_playback(playback);
  request.mutable_watch_frames()->mutable_rate()->set_numerator(rate_hz);
  return request;
}

BareServer bare_feed(int count, int rate_hz) {
  return BareServer({"feed", std::to_string(count), std::to_string(rate_hz), std::to_string(kFrameBytes)});
}

/// A number from a process's or a thread's status file.
double status_of(const std::filesystem::path& folder, const std::string& key) {
  std::ifstream status(folder / "status");
  for (std::string word; status >> word;) {
    if (double value = 0; word == key && status >> value) return value;
  }
  return 0;  // The thread has ended.
}

std::filesystem::path folder_of(Daemon& daemon) { return "/proc/" + std::to_string(daemon.process().id()); }

void thousand_subscribers(benchmark::State& state) {
  constexpr int kCount = 1000;
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &descriptors);
  PlayingDaemon daemon;
  const double before_kb = status_of(folder_of(daemon), "VmRSS:");
  pin(daemon.process().id(), 1);
  pin(0, 0);
  std::array<Times, 2> ticks;
  const auto hear = [&](Audience audience, Times& times, const char* missed) {
    audience.listen(3s);
    std::ranges::copy(audience.ticks_ns(), std::back_inserter(times));
    state.counters[missed] += audience.missed();
    state.counters["kb_each"] = (status_of(folder_of(daemon), "VmHWM:") - before_kb) / kCount;
  };
  for ([[maybe_unused]] auto iteration : state) {
    for (int turn = 0; turn < 4; ++turn) {
      const BareServer bare = bare_feed(kCount, 60);
      pin(bare.id(), 1);
      hear(Audience(bare.port(), kCount), ticks[0], "bare_missed");
      hear(Audience(daemon.port("tcp"), kCount, framed(watch("winding", 60))), ticks[1], "missed");
    }
  }
  unpin();
  const double bare_us = state.counters["bare_tick_us"] = percentile_us(ticks[0], 50);
  state.counters["ratio"] = (state.counters["tick_us"] = percentile_us(ticks[1], 50)) / bare_us;
}

/// The bare timer runs first on the idle machine, and then beside the daemon, under the same load.
void lateness_under(benchmark::State& state, const v1::ClientMessage& load) {
  constexpr int kCount = 16;
  constexpr int kRateHz = 240;
  const PlayingDaemon daemon;
  const auto time_bare = [](std::chrono::seconds time) {
    const BareServer bare = bare_feed(kCount, kRateHz);
    Audience audience(bare.port(), kCount);
    audience.listen(time);
    return percentile_us(audience.lateness_ns(), 99);
  };
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["idle_bare_p99_us"] = time_bare(5s);
    Audience audience(daemon.port("tcp"), kCount, framed(watch("winding", kRateHz)));
    double bare_us = 0;
    double calls = 0;
    {
      const std::jthread loader([&](const std::stop_token& stop) {
        for (Client client(daemon.address("tcp")); !stop.stop_requested(); ++calls) client.call(load);
      });
      const std::jthread beside([&] { bare_us = time_bare(15s); });
      audience.listen(15s);
    }
    state.counters["bare_p99_us"] = bare_us;
    state.counters["p99_us"] = percentile_us(audience.lateness_ns(), 99);
    state.counters["worst_us"] = percentile_us(audience.lateness_ns(), 100);
    state.counters["missed"] = audience.missed();
    state.counters["load_calls"] = calls;
  }
}

void lateness_under_uploads(benchmark::State& state) {
  lateness_under(state, put_request(winding_rail("big", 100'000)));
}
void lateness_under_batches(benchmark::State& state) {
  lateness_under(state, batch_request("winding", 4096));
}

std::int64_t time_sync_ns(const std::filesystem::path& path, const std::string& bytes) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  const std::int64_t start_ns = now_ns();
  const bool synced =
      ::write(file, bytes.data(), bytes.size()) == std::ssize(bytes) && ::fdatasync(file) == 0;
  const std::int64_t time_ns = now_ns() - start_ns;
  ::close(file);
  if (!synced) throw std::runtime_error("cannot write " + path.string());
  return time_ns;
}

void point_edit(benchmark::State& state) {
  const PlayingDaemon daemon;
  Client editor(daemon.address("tcp"));
  Client viewer(daemon.address("tcp"));
  const v1::Rail rail = winding_rail("long", 1000);
  std::uint64_t revision = editor.put(rail).revision();
  viewer.call(watch("long", 60));
  Times edits;
  Times syncs;
  double stale = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (int index = 5; index < 1000; index += 10) {
      v1::ClientMessage request;
      request.mutable_edit_rail()->set_name("long");
      request.mutable_edit_rail()->set_expected_revision(revision);
      v1::PointEdit& edit = *request.mutable_edit_rail()->add_edits();
      edit.set_index(index);
      *edit.mutable_replace() = rail.points(index);
      edit.mutable_replace()->mutable_position()->set_z(9);
      const std::int64_t start_ns = now_ns();
      revision = editor.call(request).edit_rail().info().revision();
      const std::int64_t answered_ns = now_ns();
      edits.push_back(answered_ns - start_ns);
      v1::Frame next;
      while (next.server_time_ns() <= answered_ns)
        next = viewer.receive(kPatience).value_or(v1::ServerMessage()).frame();
      if (next.revision() != revision) ++stale;
      syncs.push_back(time_sync_ns(daemon.data() / "bare", rail.SerializeAsString()));
    }
  }
  state.counters["p50_us"] = percentile_us(edits, 50);
  state.counters["p90_us"] = percentile_us(edits, 90);
  state.counters["sync_p50_us"] = percentile_us(syncs, 50);
  state.counters["not_on_next_tick"] = stale;
}

/// How often the threads of each name have gone to sleep.
std::map<std::string, double> sleeps_of(const std::filesystem::path& process) {
  std::map<std::string, double> sleeps;
  for (const auto& task : std::filesystem::directory_iterator(process / "task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    sleeps[name] += status_of(task, "voluntary_ctxt_switches:");
  }
  return sleeps;
}

/// With a playback playing and a quiet client on TCP.
void idle(benchmark::State& state) {
  PlayingDaemon daemon;
  const Client quiet(daemon.address("tcp"));
  // Until the deadlines for greetings have passed.
  std::this_thread::sleep_for(11s);
  for ([[maybe_unused]] auto iteration : state) {
    auto before = sleeps_of(folder_of(daemon));
    std::this_thread::sleep_for(10s);
    for (const auto& [name, sleeps] : sleeps_of(folder_of(daemon)))
      state.counters["wakes_" + name] = sleeps - before[name];
  }
  state.counters["resident_mb"] = status_of(folder_of(daemon), "VmRSS:") * 1024 / 1e6;
}

BENCHMARK(thousand_subscribers)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(lateness_under_uploads)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(lateness_under_batches)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(point_edit)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(idle)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace camrail::test

BENCHMARK_MAIN();
