#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "server/api/service.hpp"
#include "server/sessions/session.hpp"
#include "tests/support/process.hpp"

namespace camrail::test {

/// A door with no socket: it hands requests straight to a session.
class LocalClient {
 public:
  explicit LocalClient(Service& service)
      : session_(std::make_shared<Session>(service, Arrival{"local", envelope_codec(), [] {}})) {}
  ~LocalClient() { session_->close(); }

  LocalClient(const LocalClient&) = delete;
  LocalClient& operator=(const LocalClient&) = delete;

  void send(const v1::ClientMessage& request) { session_->receive(request.SerializeAsString()); }

  v1::ServerMessage receive() {
    std::optional<Outgoing> bytes;
    const bool came = eventually([&] {
      session_->resume();
      return (bytes = session_->outbox().take()).has_value();
    });
    v1::ServerMessage message;
    if (!came || !message.ParseFromString(bytes->bytes)) throw std::runtime_error("no answer came");
    return message;
  }

  v1::ServerMessage call(const v1::ClientMessage& request) {
    send(request);
    return receive();
  }

  /// All that is waiting now.
  std::vector<v1::ServerMessage> drain() {
    std::vector<v1::ServerMessage> messages;
    while (const auto next = session_->outbox().take()) messages.emplace_back().ParseFromString(next->bytes);
    return messages;
  }

  Session& session() { return *session_; }

 private:
  std::shared_ptr<Session> session_;
};

}  // namespace camrail::test
