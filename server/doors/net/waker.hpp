#pragma once

#include <functional>
#include <memory>

#include "server/doors/net/asio.hpp"

namespace camrail {

/// Opens the descriptors that a loop's wakers share, so that no connection has to.
void prepare_wakers(asio::io_context& loop);

/// On the loop's thread: makes the calls that wait, ahead of their turn.
void run_wakers(asio::io_context& loop);

/// Calls `woken(target)` on the event loop, if the target still lives then.
///
/// Asio's own `post` wakes the loop with its lock held. On a busy machine the loop then takes the caller's
/// CPU, finds the lock taken, and waits milliseconds for a worker of low priority to run again.
std::function<void()> waker(std::weak_ptr<void> target, void (*woken)(void*),
                            const Socket::executor_type& loop);

/// An outbox's way to wake a connection: it calls `woken()` on the loop.
template <typename Connection>
std::function<void()> waker(Connection& connection, const Socket::executor_type& loop) {
  return waker(
      connection.weak_from_this(), [](void* self) { static_cast<Connection*>(self)->woken(); }, loop);
}

}  // namespace camrail
