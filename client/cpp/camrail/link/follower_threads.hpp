#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "camrail/follow/follower_core.hpp"
#include "camrail/link/transport.hpp"

namespace camrail {

/// The local clock of a follower that these run.
inline std::int64_t local_ns(
    std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now()) noexcept {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

/// Runs a follower for as long as this lives: one thread keeps its connection, and one bakes.
class FollowerThreads {
 public:
  using Connect = std::function<std::unique_ptr<Transport>(const Address&, Deadline, const std::stop_token&)>;

  /// It takes `addresses`, of which there is at least one, in turn.
  FollowerThreads(FollowerCore& core, std::vector<Address> addresses, Connect connect)
      : core_(core), addresses_(std::move(addresses)), connect_(std::move(connect)) {}
  ~FollowerThreads() { core_.abandon_work(); }

 private:
  void keep_linked(const std::stop_token& stop);
  /// Ends only by throwing the cause.
  [[noreturn]] void carry(Transport& transport);
  void keep_baked(const std::stop_token& stop);

  FollowerCore& core_;
  std::vector<Address> addresses_;
  Connect connect_;
  std::mutex mutex_;
  std::condition_variable_any fetched_;
  std::jthread baker_{[this](const std::stop_token& stop) { keep_baked(stop); }};
  std::jthread link_{[this](const std::stop_token& stop) { keep_linked(stop); }};
};

}  // namespace camrail
