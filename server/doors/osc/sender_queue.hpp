#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/doors/osc/desk_memory.hpp"
#include "server/doors/osc/local_connection.hpp"
#include "server/doors/osc/requests.hpp"
#include "server/doors/osc/waiting_line.hpp"

namespace camrail::osc {

/// One sender, as a client of the service. For the loop's thread only.
class SenderQueue {
 public:
  using OnRefusal = std::function<void(const Refusal&)>;

  SenderQueue(std::shared_ptr<LocalConnection> link, OnRefusal on_refusal)
      : link_(std::move(link)), on_refusal_(std::move(on_refusal)) {}

  SenderQueue(const SenderQueue&) = delete;
  SenderQueue& operator=(const SenderQueue&) = delete;

  /// Requests take effect in order. Throws `ApiError` at one for which there is no room.
  void submit(Request request);

  /// Whether it has taken control of something and not released it. It may since have been taken over.
  bool claims_control() const noexcept { return !claimed_.empty(); }

 private:
  void go_on();
  void send(const Request& request);
  void send_after_state(Request request);
  void send_nudges(std::vector<Request> nudges);

  std::shared_ptr<LocalConnection> link_;
  OnRefusal on_refusal_;
  DeskMemory memory_;
  WaitingLine waiting_;
  /// Set while a request waits for its playback's state, or a nudge for its answer. So values gather here,
  /// where later ones replace them, and not in the service, where a pause would wait for them all.
  bool held_ = false;
  std::set<std::string> claimed_;
};

}  // namespace camrail::osc
