#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/sessions/session.hpp"

namespace boost::asio {
class io_context;
}

namespace camrail {
class Service;
}

namespace camrail::osc {

/// A connection to the service from inside the daemon. For the loop's thread only. Handlers run later, on the
/// loop, and never once the link has been dropped.
class LocalConnection : public std::enable_shared_from_this<LocalConnection> {
 public:
  using Handler = std::function<void(const v1::ServerMessage&)>;

  /// `on_push` gets what subscriptions send. Throws `ApiError` past the limit on connections.
  static std::shared_ptr<LocalConnection> open(boost::asio::io_context& loop, Service& service,
                                               std::string address, Handler on_push = nullptr);

  /// Its subscriptions and its control end.
  ~LocalConnection();

  /// Requests take effect in the order of these calls. The caller bounds how many are unanswered.
  void ask(v1::ClientMessage request, Handler on_answer = nullptr);

  std::size_t unanswered() const noexcept { return handlers_.size(); }

  /// Whether the service has dropped it, after which nothing is answered.
  bool evicted() const noexcept { return evicted_; }

  /// For `waker`.
  void woken();

 private:
  std::shared_ptr<Session> session_;
  Handler on_push_;
  std::map<std::uint64_t, Handler> handlers_;
  std::uint64_t last_id_ = 0;
  bool evicted_ = false;
};

}  // namespace camrail::osc
