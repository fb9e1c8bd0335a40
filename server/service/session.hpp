#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "camrail/service/codec.hpp"
#include "camrail/service/outbox.hpp"

namespace camrail {

class Service;

/// The service's side of one connection: a TCP socket or a gRPC call.
///
/// Quick requests are answered on the door's thread. A slow one goes to another thread and holds back this
/// connection's later requests, so that they see what it did. Only the door's thread may call a session,
/// except where a method says otherwise.
class Session : public std::enable_shared_from_this<Session> {
 public:
  /// Must be owned by a `shared_ptr`. `wake` is as for `Outbox`. Throws `ApiError` past the limit on
  /// connections.
  Session(Service& service, const Codec& codec, std::function<void()> wake);

  /// Takes one encoded request. Whatever is wrong with it is answered through the outbox.
  void receive(std::string_view bytes);

  /// Goes on with requests that were held back. The door calls it whenever it looks at the connection.
  void resume();

  /// Whether `resume` has something to do, as it may once the outbox has drained.
  bool can_resume() const { return !held_.empty() && may_start(); }

  /// False while too much is held back or unsent. The door then stops reading, which bounds memory.
  bool wants_input() const;

  /// Whether nothing more will be sent unless the client asks.
  bool settled() const;

  /// The client is gone. An edit that has begun still commits.
  void close();

  Outbox& outbox() noexcept { return outbox_; }

  /// Any thread: sends the answer to the slow request, and lets the later ones go on.
  void complete(const v1::ServerMessage& answer);

 private:
  void start(std::string_view bytes);
  void start_large(std::string bytes);
  bool may_start() const;

  Service& service_;
  const Codec& codec_;
  Outbox outbox_;
  std::shared_ptr<void> slot_;
  std::atomic<bool> busy_ = false;
  std::deque<std::string> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace camrail
