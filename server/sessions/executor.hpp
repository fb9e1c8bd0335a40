#pragma once

#include <cstdint>
#include <functional>

namespace camrail {

struct Job {
  /// It must not throw.
  std::function<void()> run;
  /// A viewer's job waits behind the others.
  bool for_viewer = false;
  /// If not 0, the number of the client whose leaving makes the job needless.
  std::uint64_t owner = 0;
};

/// Where work is sent: threads in the daemon, and in tests a queue that is run by hand, in any order.
/// Any thread may call it.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual void post(Job job) = 0;

  /// Forgets the jobs of that owner that have not begun.
  virtual void drop(std::uint64_t owner) = 0;
};

}  // namespace camrail
