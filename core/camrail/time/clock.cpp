#include "camrail/time/clock.hpp"

#include <chrono>

namespace camrail {
namespace {

template <typename StandardClock>
std::int64_t read_ns() noexcept {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(StandardClock::now().time_since_epoch())
      .count();
}

}  // namespace

ServerClock::ServerClock()
    : epoch_ns_(read_ns<std::chrono::system_clock>() - read_ns<std::chrono::steady_clock>()) {}

std::int64_t ServerClock::now_ns() const noexcept { return epoch_ns_ + read_ns<std::chrono::steady_clock>(); }

}  // namespace camrail
