#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "server/sessions/access.hpp"
#include "server/sessions/outbox.hpp"

namespace camrail {

/// What a door tells the service about a new connection.
struct Arrival {
  /// Such as "tcp://10.0.0.7:51234".
  std::string address;
  CodecPtr codec;
  /// As for `Outbox`.
  std::function<void()> wake;
  /// What a token in its headers allows. Null leaves that to its first message.
  GrantPtr grant{};
};

/// A connected client: who it is, and the way to it. Any thread may use it.
class Peer {
 public:
  Peer(Arrival arrival, std::uint64_t number, std::int64_t connected_ns)
      : outbox_(std::move(arrival.codec), std::move(arrival.wake)),
        number_(number),
        connected_ns_(connected_ns) {
    id_.set_number(number);
    id_.set_address(std::move(arrival.address));
  }

  Outbox& outbox() noexcept { return outbox_; }
  std::uint64_t number() const noexcept { return number_; }
  std::int64_t connected_ns() const noexcept { return connected_ns_; }

  /// Unspecified until it has shown a token.
  v1::Role role() const noexcept { return role_; }

  void set_grant(GrantPtr grant) {
    const std::lock_guard lock(mutex_);
    role_ = grant->role;
    grant_ = std::move(grant);
  }

  bool token_withdrawn() const {
    const std::lock_guard lock(mutex_);
    return grant_ && grant_->withdrawn;
  }

  /// Whether its latest request went to the playbacks' thread, and whether any has.
  bool in_transport() const noexcept { return in_transport_; }
  bool used_transport() const noexcept { return used_transport_; }
  void set_in_transport(bool there) noexcept {
    in_transport_.store(there, std::memory_order_relaxed);
    if (there) used_transport_ = true;
  }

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
  std::atomic<v1::Role> role_ = v1::ROLE_UNSPECIFIED;
  std::atomic<bool> in_transport_ = false;
  std::atomic<bool> used_transport_ = false;
  mutable std::mutex mutex_;
  GrantPtr grant_;
  v1::ClientId id_;
};

using PeerPtr = std::shared_ptr<Peer>;

/// One subscription of one client.
struct Subscriber {
  PeerPtr peer;
  std::uint64_t subscription = 0;

  /// `number` 0 stands for any subscription of that client.
  bool is(std::uint64_t client, std::uint64_t number) const noexcept {
    return peer->number() == client && (number == 0 || number == subscription);
  }
};

}  // namespace camrail
