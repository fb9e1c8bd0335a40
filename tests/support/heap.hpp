#pragma once

#include <cstddef>
#include <cstdint>

// A program that links heap.cpp has its `operator new` counted, for each thread.

namespace camrail::test {

struct Heap {
  std::size_t allocations = 0;
  std::int64_t bytes = 0;
  /// The most that `bytes` has been, less whatever `allowed` gave at that moment.
  std::int64_t peak_bytes = 0;
  std::int64_t (*allowed)() = [] { return std::int64_t{0}; };
};

/// Assign `{}` to count afresh.
Heap& heap() noexcept;

}  // namespace camrail::test
