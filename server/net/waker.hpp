#pragma once

#include <functional>

#include "camrail/net/asio.hpp"

namespace camrail {

/// An outbox's way to wake a connection on the event loop: it calls `woken()` there, if the connection still
/// lives.
template <typename Connection>
std::function<void()> waker(Connection& connection, const Socket::executor_type& loop) {
  return [weak = connection.weak_from_this(), loop] {
    asio::post(loop, [weak] {
      if (const auto self = weak.lock()) self->woken();
    });
  };
}

}  // namespace camrail
