#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>

#include "server/api/service.hpp"

// A service's threads and clocks, for a test to run by hand. One thread.

namespace camrail::test {

class JobQueue final : public Executor {
 public:
  void post(std::function<void()> job) override { jobs_.push_back(std::move(job)); }

  std::size_t size() const { return jobs_.size(); }
  void clear() { jobs_.clear(); }

  /// Runs the job at that place in the queue.
  void run(std::size_t index = 0) {
    const std::function<void()> job = std::move(jobs_.at(index));
    jobs_.erase(jobs_.begin() + static_cast<std::ptrdiff_t>(index));
    job();
  }

 private:
  std::deque<std::function<void()>> jobs_;
};

struct JobQueues {
  Executors executors() { return {transport, sequencer, workers}; }

  /// Runs all that can run, unless `held`.
  void settle() {
    while (!held && transport.size() + sequencer.size() + workers.size() > 0) {
      (transport.size() > 0 ? transport : (workers.size() > 0 ? workers : sequencer)).run();
    }
  }

  void clear() {
    for (JobQueue* queue : {&transport, &sequencer, &workers}) queue->clear();
  }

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
  std::int64_t steady_ns() const noexcept override { return now_ns_ - booted_ns_; }
  std::string boot_id() const override { return std::to_string(booted_ns_); }

 private:
  std::int64_t now_ns_ = 1'800'000'000 * kNanosPerSecond;
  std::int64_t step_ns_ = 0;
  std::int64_t booted_ns_ = 0;
};

}  // namespace camrail::test
