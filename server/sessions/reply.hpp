#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include "server/sessions/peer.hpp"
#include "server/sessions/worker_pool.hpp"

namespace camrail {

class Session;

/// Where the answer to a request goes. Any thread may use it, for one answer. Until then, the connection's
/// later requests wait.
class Reply {
 public:
  Reply(std::shared_ptr<Session> session, std::uint64_t id) : session_(std::move(session)), id_(id) {}

  const PeerPtr& peer() const noexcept;

  void send(v1::ServerMessage answer) const;
  void fail(const std::exception& failure) const;

  /// Lets the later requests go on. The answer must then go through the result, not through this.
  Reply release() const;

  /// Runs one step of the work; if it throws, that is the answer.
  template <typename Step>
  void attempt(const Step& step) const {
    try {
      step();
    } catch (const std::exception& failure) {
      fail(failure);
    }
  }

 private:
  std::shared_ptr<Session> session_;
  std::uint64_t id_;
  bool released_ = false;
};

/// Has `pool` do `work`, which fills in the answer or throws.
void answer_on(WorkerPool& pool, const Reply& reply, std::function<void(v1::ServerMessage&)> work);

}  // namespace camrail
