#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "camrail/time/clock.hpp"
#include "server/sessions/reply.hpp"
#include "server/telemetry/metrics.hpp"

namespace camrail {

/// A client for messages and the log: `"tablet" (client 3, tcp://10.0.0.7:51234)`.
std::string describe(const v1::ClientId& client);

/// Tells a subscriber why its subscription is over.
void end_subscription(const Subscriber& subscriber, const v1::Error& cause);

/// Who is connected, and who was dropped and why. Any thread may call it.
class Connections {
 public:
  Connections(const Clock& clock, const Limits& limits, Metrics& metrics, MemoryAccount& account)
      : clock_(clock), limits_(limits), metrics_(metrics), account_(account) {}

  /// Once the clock is set.
  void note_start() { started_ns_ = clock_.now_ns(); }

  /// In a cluster, each node numbers its clients from another multiple of this.
  static constexpr std::uint64_t kNumbersPerNode = 1'000'000'000;
  /// Before there are any.
  void number_from(std::uint64_t first) { last_number_ = first; }

  /// Throws `ApiError` past the limit on connections.
  PeerPtr admit(Arrival arrival);
  void leave(Peer& peer);

  /// Records why a door ended a connection that it had not yet brought here.
  void turn_away(const std::string& address, const v1::Error& cause);

  /// Opens a subscription and sends the answer that says so. Past the limit it throws, and leaves `reply`
  /// unused.
  Subscriber subscribe(const Reply& reply, std::size_t window = 0, std::size_t rate_hz = 0, Ticket view = {});

  FrameBudget& distinct_frames() noexcept { return distinct_frames_; }
  const FrameBudget& sent_frames() const noexcept { return sent_frames_; }

  PushPtr make_push(const v1::ServerMessage& message) const {
    return std::make_shared<const Push>(message, account_);
  }

  /// Sends what must not be dropped. A client that has left too much unread is evicted instead.
  void push(const Subscriber& subscriber, const PushPtr& message);

  /// Ends a connection, or one subscription, and records why.
  void evict(Peer& peer, const v1::Error& cause);
  void evict(const Subscriber& subscriber, const v1::Error& cause);

  /// Ends the connection if its token has been withdrawn; or, with no `peer`, every such connection.
  void check_token(Peer& peer);
  void check_tokens();

  bool contains(std::uint64_t number) const;
  std::size_t count() const;
  std::vector<PeerPtr> all() const;
  v1::GetStatusResponse status() const;

 private:
  void record(const v1::ClientId& client, const v1::Error& cause);

  const Clock& clock_;
  const Limits& limits_;
  Metrics& metrics_;
  MemoryAccount& account_;
  FrameBudget distinct_frames_{limits_.distinct_frames, "distinct", "--max-distinct-frames"};
  FrameBudget sent_frames_{limits_.sent_frames, "sent", "--max-sent-frames"};
  /// Every peer holds a copy, even one that has left an edit behind.
  std::shared_ptr<void> count_ = std::make_shared<char>();
  std::int64_t started_ns_ = 0;
  mutable std::mutex mutex_;
  std::uint64_t last_number_ = 0;
  std::map<std::uint64_t, PeerPtr> peers_;
  std::deque<v1::Closure> closures_;
};

}  // namespace camrail
