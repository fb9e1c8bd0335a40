#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "tests/support/by_hand.hpp"

namespace camrail::test {

/// A door with no socket: it hands requests straight to a session.
class LocalClient {
 public:
  explicit LocalClient(Service& service, const std::string& address = "local")
      : session_(service.open_session({address, envelope_codec(), [] {}})) {}
  ~LocalClient() {
    session_->close();
    jobs().settle();
  }

  LocalClient(const LocalClient&) = delete;
  LocalClient& operator=(const LocalClient&) = delete;

  void send(const v1::ClientMessage& request) {
    session_->receive(request.SerializeAsString());
    jobs().settle();
  }

  v1::ServerMessage receive() {
    std::optional<Outgoing> bytes = session_->outbox().take();
    while (!bytes && session_->can_resume()) {
      session_->resume();
      jobs().settle();
      bytes = session_->outbox().take();
    }
    v1::ServerMessage message;
    if (!bytes || !message.ParseFromString(bytes->bytes)) throw std::runtime_error("no answer came");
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
