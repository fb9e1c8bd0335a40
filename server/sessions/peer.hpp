#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "server/sessions/access.hpp"
#include "server/sessions/executor.hpp"
#include "server/sessions/outbox.hpp"

namespace camrail {

/// A door's short way for a frame, which only its own thread may take.
class FrameLane {
 public:
  /// Whether all that it was given has been written.
  virtual bool is_idle() const noexcept = 0;
  /// It must not end the session before it returns.
  virtual void write_frame(const Push& frame, std::uint64_t subscription) = 0;

 protected:
  ~FrameLane() = default;
};

/// What a door tells the service about a new connection.
struct Arrival {
  /// Such as "tcp://10.0.0.7:51234".
  std::string address;
  CodecPtr codec;
  /// As for `Outbox`.
  std::function<void()> wake;
  /// What a token in its headers allows. Null leaves that to its first message.
  GrantPtr grant{};
  /// The event loop that is to tick its frames, from 0. With a `writer`, it must be the door's own.
  std::size_t loop = 0;
  FrameLane* writer = nullptr;
};

/// A connected client: who it is, and the way to it. Any thread may use it.
class Peer {
 public:
  Peer(Arrival arrival, std::uint64_t number, std::int64_t connected_ns, std::shared_ptr<void> count)
      : writer_(arrival.writer),
        outbox_(std::move(arrival.codec), std::move(arrival.wake)),
        number_(number),
        connected_ns_(connected_ns),
        loop_(arrival.loop),
        count_(std::move(count)) {
    id_.set_number(number);
    id_.set_address(std::move(arrival.address));
  }

  Outbox& outbox() noexcept { return outbox_; }
  std::uint64_t number() const noexcept { return number_; }
  std::int64_t connected_ns() const noexcept { return connected_ns_; }

  std::size_t loop() const noexcept { return loop_; }

  /// For its loop's thread. Null if it has none, and once it has closed.
  FrameLane* writer() const noexcept { return outbox_.closed() ? nullptr : writer_; }

  bool is_viewer() const noexcept { return role_ != v1::ROLE_CONTROL; }
  Use message_use() const noexcept { return is_viewer() ? Use::kViewersMessages : Use::kMessages; }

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

  /// Where its latest request went, if it left the door's thread.
  Executor* executor() const noexcept { return executor_; }
  void set_executor(Executor* executor) noexcept { executor_.store(executor, std::memory_order_release); }

  /// Whether it has had anything to do with playbacks.
  bool used_transport() const noexcept { return used_transport_; }
  void set_used_transport() noexcept { used_transport_ = true; }

  /// Whether it is another node of the cluster.
  bool is_node() const noexcept { return is_node_; }
  void set_is_node() noexcept { is_node_ = true; }

  v1::ClientId id() const {
    const std::lock_guard lock(mutex_);
    return id_;
  }

  void set_name(const std::string& name) {
    const std::lock_guard lock(mutex_);
    id_.set_name(name);
  }

  /// Empty unless it has said that it is one.
  std::optional<v1::FollowerReport> follower() const {
    const std::lock_guard lock(mutex_);
    return follower_;
  }

  void set_follower(v1::FollowerReport report) {
    report.DiscardUnknownFields();
    const std::lock_guard lock(mutex_);
    follower_ = std::move(report);
  }

  /// The entry that it has selected, or 0, if it has that name open.
  std::optional<std::uint64_t> selection_in(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    return name == open_name_ ? std::optional(selected_) : std::nullopt;
  }

  void select(const std::string& name, std::uint64_t id) {
    const std::lock_guard lock(mutex_);
    open_name_ = name;
    selected_ = id;
  }

 private:
  FrameLane* writer_;
  Outbox outbox_;
  std::uint64_t number_;
  std::int64_t connected_ns_;
  std::size_t loop_;
  std::shared_ptr<void> count_;
  std::atomic<v1::Role> role_ = v1::ROLE_UNSPECIFIED;
  std::atomic<Executor*> executor_ = nullptr;
  std::atomic<bool> used_transport_ = false;
  std::atomic<bool> is_node_ = false;
  mutable std::mutex mutex_;
  GrantPtr grant_;
  v1::ClientId id_;
  std::optional<v1::FollowerReport> follower_;
  std::string open_name_;
  std::uint64_t selected_ = 0;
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
