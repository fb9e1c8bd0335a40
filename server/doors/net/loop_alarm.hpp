#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "camrail/time/clock.hpp"
#include "server/doors/net/asio.hpp"

namespace camrail {

/// Calls `ring` on the loop at a server time. It may also ring once when nothing is due.
class LoopAlarm {
 public:
  LoopAlarm(asio::io_context& loop, const Clock& clock, std::function<void()> ring)
      : clock_(clock), ring_(std::move(ring)), timer_(loop) {}

  /// Any thread. Replaces the time set before.
  void set(std::int64_t server_ns) {
    asio::post(timer_.get_executor(), [this, server_ns] {
      timer_.expires_after(std::chrono::nanoseconds(server_ns - clock_.now_ns()));
      timer_.async_wait([this](ErrorCode replaced) {
        if (!replaced) ring_();
      });
    });
  }

 private:
  const Clock& clock_;
  std::function<void()> ring_;
  asio::steady_timer timer_;
};

}  // namespace camrail
