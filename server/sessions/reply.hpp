#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/sessions/peer.hpp"

namespace camrail {

class Exchange;
class Session;

/// A change that a cluster may have made, or may yet, or not.
ApiError outcome_unknown(const std::string& cause);

/// Where the answer to a request goes. Any thread may use it, for one answer. Until then, the connection's
/// later requests wait.
class Reply {
 public:
  Reply(std::shared_ptr<Session> session, std::uint64_t id) : session_(std::move(session)), id_(id) {}

  const PeerPtr& peer() const noexcept;

  /// An empty `answer` only lets the later requests go on. Under a `Work` it may be refused instead.
  void send(v1::ServerMessage answer) const;
  void fail(const std::exception& failure) const;

  /// Hands `request` to `handler` on this thread, and sends what comes of it.
  void serve(v1::ClientMessage& request, const std::function<void(Exchange&)>& handler) const;

  /// Lets the later requests go on. The answer must then go through the result, not through this.
  Reply release() const;

 private:
  void finish(const v1::ServerMessage& answer) const;

  std::shared_ptr<Session> session_;
  std::uint64_t id_;
  bool released_ = false;
};

/// One request in the hands of its handler, which fills in `answer`, throws, or takes a `Reply`.
class Exchange {
 public:
  Exchange(Session& session, v1::ClientMessage& asked, v1::ServerMessage& to_fill)
      : request(asked), answer(to_fill), session_(session) {}

  const PeerPtr& peer() const noexcept;
  /// Whose request it is: the peer's own, unless that is a node which passes it on.
  v1::ClientId actor() const { return request.has_on_behalf() ? request.on_behalf() : peer()->id(); }

  /// `answer` is then not sent. If the handler throws after this, it must not have used the result.
  Reply defer();
  bool deferred() const noexcept { return deferred_; }

  v1::ClientMessage& request;
  v1::ServerMessage& answer;

 private:
  Session& session_;
  bool deferred_ = false;
};

}  // namespace camrail
