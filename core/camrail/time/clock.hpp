#pragma once

#include <cstdint>

namespace camrail {

inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;

/// A source of time that never goes back. Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual std::int64_t now_ns() const noexcept = 0;
};

}  // namespace camrail
