#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "camrail/time/clock.hpp"
#include "server/doors/net/asio.hpp"

namespace camrail {

class Ticker;

/// A thread's share of the connections, and of the subscribers' ticks. A tick goes ahead of whatever else
/// waits.
class EventLoop : public asio::io_context {
 public:
  /// `index` is as `Arrival::loop`. One that only shakes hands has no `ticker`.
  EventLoop(std::size_t index, Ticker* ticker, const Clock& clock);

  /// That of a socket.
  static EventLoop& of(const Socket::executor_type& executor);

  std::size_t index() const noexcept { return index_; }

  /// Runs until stopped.
  void serve();

  /// Drops all that waits on it. Loops' handlers refer to one another, so each must have this before any is
  /// gone.
  using asio::io_context::shutdown;

 private:
  void tick();

  std::size_t index_;
  Ticker* ticker_;
  const Clock& clock_;
  asio::steady_timer timer_{*this};
  std::optional<std::int64_t> due_ns_;
  /// Until then a tick waits its turn, so that even under overload requests get half the time.
  std::int64_t rest_until_ns_ = 0;
  std::shared_ptr<EventLoop> self_{this, [](EventLoop*) {}};
};

}  // namespace camrail
