#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <utility>

#include "server/api/service.hpp"

// A service's threads and clocks, for a test to run by hand. One thread.

namespace camrail::test {

class JobQueue final : public Executor {
 public:
  void post(Job job) override { jobs_.push_back(std::move(job)); }
  void drop(std::uint64_t owner) override {
    std::erase_if(jobs_, [&](const Job& job) { return job.owner == owner; });
  }

  std::size_t size() const { return jobs_.size(); }
  void clear() { jobs_.clear(); }

  /// Runs the job at that place in the queue.
  void run(std::size_t index = 0) {
    const Job job = std::move(jobs_.at(index));
    jobs_.erase(jobs_.begin() + static_cast<std::ptrdiff_t>(index));
    job.run();
  }

 private:
  std::deque<Job> jobs_;
};

struct JobQueues {
  Executors executors() { return {transport, sequencer, workers, workers, workers}; }

  /// Takes the place of the threads that send that service's frames.
  void tick_for(Service& service) {
    for (Ticker& ticker : service.show().tickers)
      ticker.set_waker([this, &ticker] { ticks.post({[&ticker] { ticker.run(); }}); });
  }

  /// Runs all that can run, unless `held`.
  void settle() {
    const auto queues = all();
    while (!held) {
      const auto* const next = std::ranges::find_if(queues, [](JobQueue* one) { return one->size() > 0; });
      if (next == queues.end()) return;
      (*next)->run();
    }
  }

  void clear() {
    for (JobQueue* queue : all()) queue->clear();
  }

  std::array<JobQueue*, 4> all() { return {&ticks, &transport, &workers, &sequencer}; }

  JobQueue ticks;
  JobQueue transport;
  JobQueue sequencer;
  JobQueue workers;
  bool held = false;
};

/// Those of the service under test.
inline JobQueues& jobs() {
  static JobQueues queues;
  return queues;
}

/// Until it is stepped or rebooted, server time on it is `now_ns`.
class FakeClock final : public HostClock {
 public:
  std::int64_t now_ns() const noexcept { return now_ns_; }
  void set(std::int64_t now_ns) { now_ns_ = now_ns; }
  void step_unix_time(std::int64_t by_ns) { step_ns_ += by_ns; }
  void reboot() { booted_ns_ = now_ns_; }

  std::int64_t unix_ns() const noexcept override { return now_ns_ + step_ns_; }
  std::int64_t zone_ns() const noexcept override { return 0; }
  std::int64_t steady_ns() const noexcept override { return now_ns_ - booted_ns_; }
  std::string boot_id() const override { return std::to_string(booted_ns_); }

 private:
  std::int64_t now_ns_ = 1'800'000'000 * kNanosPerSecond;
  std::int64_t step_ns_ = 0;
  std::int64_t booted_ns_ = 0;
};

}  // namespace camrail::test
