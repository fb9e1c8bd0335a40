#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "camrail/service/codec.hpp"

namespace camrail {

/// What waits to be written to one client, on any door. Any thread may call it.
class Outbox {
 public:
  /// `wake` asks the door to look at this connection soon, on its own thread. It must not block or call back.
  explicit Outbox(std::function<void()> wake) : wake_(std::move(wake)) {}

  /// Queues a message, without waking the door.
  void add(Outgoing message);

  /// Wakes the door, unless it has yet to answer the last time.
  void wake();

  /// The door calls this when woken, before it looks.
  void woken();

  std::optional<Outgoing> take();

  bool empty() const;
  std::size_t unsent_bytes() const;

  /// The client is gone: drops what is queued, and never wakes the door again.
  void close();

 private:
  mutable std::mutex mutex_;
  std::function<void()> wake_;
  bool waking_ = false;
  std::deque<Outgoing> messages_;
  std::size_t unsent_bytes_ = 0;
};

}  // namespace camrail
