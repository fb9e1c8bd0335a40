#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "server/doors/osc/local_connection.hpp"
#include "server/doors/osc/requests.hpp"

namespace camrail::osc {

/// One sender, as a client of the service. For the loop's thread only.
class SenderQueue {
 public:
  using OnRefusal = std::function<void(const Refusal&)>;

  SenderQueue(std::shared_ptr<LocalConnection> link, OnRefusal on_refusal)
      : link_(std::move(link)), on_refusal_(std::move(on_refusal)) {}

  SenderQueue(const SenderQueue&) = delete;
  SenderQueue& operator=(const SenderQueue&) = delete;

  /// Requests take effect in order. One that finds too many waiting is refused.
  void submit(Request request);

  /// Whether it has taken control of something and not released it. It may since have been taken over.
  bool claims_control() const noexcept { return !claimed_.empty(); }

 private:
  void go_on();
  void send(const Request& request);
  void send_fader(Request request);

  std::shared_ptr<LocalConnection> link_;
  OnRefusal on_refusal_;
  std::deque<Request> waiting_;
  /// Set while a fader waits to learn its playback's range.
  bool held_ = false;
  std::set<std::string> claimed_;
};

}  // namespace camrail::osc
