#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "server/sessions/executor.hpp"

namespace camrail {

/// Threads that run jobs in the order given, viewers' last. A connection has one job at a time, so
/// connections take turns. Of several threads, viewers never get the last.
class WorkerPool final : public Executor {
 public:
  /// Each thread first calls `prepare`.
  WorkerPool(std::size_t threads, const std::function<void()>& prepare);
  ~WorkerPool() override;

  void post(Job job) override;
  void drop(std::uint64_t owner) override;

  /// Waits for the jobs that have begun; no other ever runs.
  void stop();

 private:
  void work();

  const std::size_t most_for_viewers_;
  std::mutex mutex_;
  std::condition_variable posted_;
  /// By `for_viewer`.
  std::array<std::deque<Job>, 2> waiting_;
  std::size_t running_for_viewers_ = 0;
  bool stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace camrail
