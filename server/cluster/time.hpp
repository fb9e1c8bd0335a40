#pragma once

#include <chrono>
#include <cstdint>

// A node judges leases and silences by the host's steady clock, since its server time is steered.

namespace camrail::cluster {

inline constexpr std::int64_t kMs = 1'000'000;

inline std::int64_t steady_ns() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace camrail::cluster
