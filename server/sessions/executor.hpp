#pragma once

#include <functional>

namespace camrail {

/// Where work is sent: threads in the daemon, and in tests a queue that is run by hand, in any order.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Any thread. `job` must not throw.
  virtual void post(std::function<void()> job) = 0;
};

}  // namespace camrail
