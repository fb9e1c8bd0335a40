#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "camrail/v1/camrail.pb.h"

namespace camrail::test {

struct ProxyOptions {
  /// Each way, bytes wait for the delay and a uniform share of the jitter. They keep their order.
  std::chrono::microseconds delay{0};
  std::chrono::microseconds jitter{0};
  std::uint32_t seed = 1;
  /// In front of the TCP door only: sees, and may alter, each message of the daemon. Threads share it.
  std::function<void(v1::ServerMessage&)> rewrite{};
};

/// A slow network between a free loopback port and another loopback port.
class Proxy {
 public:
  explicit Proxy(std::uint16_t target_port, ProxyOptions options = {});
  ~Proxy();

  /// `door` is that of the target, "tcp" or "grpc".
  std::string address(const std::string& door) const;

  /// As a pulled cable: nothing is closed, and nothing more gets through.
  void cut() { ++era_; }
  /// New connections work again. Those from before stay silent.
  void restore() { ++era_; }

 private:
  void accept_all(const std::stop_token& stop);
  void carry(int from, int to, std::uint32_t seed, int era, bool rewriting) const;

  std::uint16_t target_port_;
  ProxyOptions options_;
  int listener_;
  std::uint16_t port_ = 0;
  /// Odd while cut.
  std::atomic<int> era_ = 0;
  std::jthread acceptor_;
};

}  // namespace camrail::test
