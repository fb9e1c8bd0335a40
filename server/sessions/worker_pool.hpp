#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace camrail {

/// Threads for slow work. They run at a lower priority, so that they never hold up a frame.
/// With one thread, jobs run in the order given.
class WorkerPool {
 public:
  explicit WorkerPool(std::size_t threads);
  ~WorkerPool();

  /// Any thread. `job` must not throw.
  void post(std::function<void()> job);

  /// Waits for the jobs that have begun; the rest never run.
  void stop();

 private:
  struct Threads;
  std::unique_ptr<Threads> threads_;
};

}  // namespace camrail
