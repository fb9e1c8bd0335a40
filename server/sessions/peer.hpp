#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "server/sessions/outbox.hpp"

namespace camrail {

/// What a door tells the service about a new connection.
struct Arrival {
  /// Such as "tcp://10.0.0.7:51234".
  std::string address;
  CodecPtr codec;
  /// As for `Outbox`.
  std::function<void()> wake;
  /// What a token in its headers allows. Unspecified leaves that to its first message.
  v1::Role role = v1::ROLE_UNSPECIFIED;
};

/// A connected client: who it is, and the way to it. Any thread may use it.
class Peer {
 public:
  Peer(Arrival arrival, std::uint64_t number, std::int64_t connected_ns)
      : outbox_(std::move(arrival.codec), std::move(arrival.wake)),
        number_(number),
        connected_ns_(connected_ns),
        role_(arrival.role) {
    id_.set_number(number);
    id_.set_address(std::move(arrival.address));
  }

  Outbox& outbox() noexcept { return outbox_; }
  std::uint64_t number() const noexcept { return number_; }
  std::int64_t connected_ns() const noexcept { return connected_ns_; }

  /// Unspecified until it has shown a token.
  v1::Role role() const noexcept { return role_; }
  void set_role(v1::Role role) noexcept { role_ = role; }

  v1::ClientId id() const {
    const std::lock_guard lock(mutex_);
    return id_;
  }

  void set_name(const std::string& name) {
    const std::lock_guard lock(mutex_);
    id_.set_name(name);
  }

 private:
  Outbox outbox_;
  std::uint64_t number_;
  std::int64_t connected_ns_;
  std::atomic<v1::Role> role_;
  mutable std::mutex mutex_;
  v1::ClientId id_;
};

using PeerPtr = std::shared_ptr<Peer>;

/// One subscription of one client.
struct Subscriber {
  PeerPtr peer;
  std::uint64_t subscription = 0;

  /// `number` 0 stands for any subscription of that client.
  bool is(const Peer& client, std::uint64_t number) const noexcept {
    return peer.get() == &client && (number == 0 || number == subscription);
  }
};

}  // namespace camrail
