#pragma once

#include <chrono>
#include <memory>

#include "server/doors/net/asio.hpp"

namespace camrail {

/// How long a refused client has to read why. Closing on unread input would reset the connection instead.
inline constexpr std::chrono::seconds kFarewellTime{2};

/// A client that has stopped sending may be waiting for its answer, or gone. If the answer takes longer than
/// this, the client is sent something harmless, which one that is gone answers with a reset.
inline constexpr std::chrono::seconds kProbeTime{1};

/// Calls a connection's `overdue()` if a deadline passes. From `start` to `stop` it also keeps the connection
/// alive, even while that neither reads nor writes. To put a deadline off costs no system call.
template <typename Connection>
class Watchdog {
 public:
  Watchdog(Connection& connection, const Socket::executor_type& loop)
      : connection_(connection), timer_(loop) {}

  void start(std::chrono::seconds time) {
    due_ = Time::clock::now() + time;
    running_ = true;
    wait();
  }

  /// Replaces the deadline.
  void allow(std::chrono::seconds time) {
    due_ = Time::clock::now() + time;
    if (running_ && due_ < timer_.expiry()) wait();
  }

  void clear() noexcept { due_ = Time::max(); }
  bool has_deadline() const noexcept { return due_ != Time::max(); }

  void stop() {
    running_ = false;
    timer_.cancel();
  }

 private:
  using Time = asio::steady_timer::time_point;

  void wait() {
    timer_.expires_at(due_);
    timer_.async_wait([this, connection = connection_.shared_from_this()](ErrorCode replaced) {
      if (replaced || !running_) return;
      const bool passed = Time::clock::now() >= due_;
      if (passed) clear();
      wait();
      if (passed) connection->overdue();
    });
  }

  Connection& connection_;
  asio::steady_timer timer_;
  Time due_ = Time::max();
  bool running_ = false;
};

}  // namespace camrail
