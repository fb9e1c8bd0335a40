#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "server/sessions/executor.hpp"

namespace camrail {

/// Threads that run jobs. With one thread, jobs run in the order given.
class WorkerPool final : public Executor {
 public:
  /// `niceness` lowers their priority.
  WorkerPool(std::size_t threads, int niceness);
  ~WorkerPool() override;

  void post(std::function<void()> job) override;

  /// Waits for the jobs that have begun; the rest never run.
  void stop();

 private:
  struct Threads;
  std::unique_ptr<Threads> threads_;
  int niceness_;
};

}  // namespace camrail
