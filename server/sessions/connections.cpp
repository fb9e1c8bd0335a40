#include "server/sessions/connections.hpp"

#include <utility>
#include <vector>

#include "camrail/wire/api_error.hpp"
#include "server/sessions/refusals.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

std::string door_of(const std::string& address) { return address.substr(0, address.find(':')); }

}  // namespace

std::string describe(const v1::ClientId& client) {
  if (client.number() == 0) return client.address();
  if (client.name().empty()) return fmt::format("client {} ({})", client.number(), client.address());
  return fmt::format("{} (client {}, {})", in_quotes(client.name()), client.number(), client.address());
}

void end_subscription(const Subscriber& subscriber, const v1::Error& cause) {
  v1::ServerMessage message;
  message.set_subscription(subscriber.subscription);
  *message.mutable_ended() = cause;
  subscriber.peer->outbox().unsubscribe(subscriber.subscription, &message);
}

PeerPtr Connections::admit(Arrival arrival) {
  const std::lock_guard lock(mutex_);
  constexpr std::size_t kMostDeparted = 4096;
  if (peers_.size() >= limits_.connections ||
      std::cmp_greater(count_.use_count(), peers_.size() + kMostDeparted)) {
    throw too_many_connections(limits_);
  }
  metrics_.count_clients(door_of(arrival.address), 1);
  auto peer = std::make_shared<Peer>(std::move(arrival), ++last_number_, clock_.now_ns(), count_);
  peers_.emplace(peer->number(), peer);
  log_debug("{} came", describe(peer->id()));
  return peer;
}

void Connections::leave(Peer& peer) {
  const bool evicted = peer.outbox().evicted();
  const std::lock_guard lock(mutex_);
  if (peers_.erase(peer.number()) == 0) return;
  metrics_.count_clients(door_of(peer.id().address()), -1);
  if (evicted) return;
  metrics_.count_closure("CLIENT_LEFT");
  log_debug("{} left", describe(peer.id()));
}

bool Connections::contains(std::uint64_t number) const {
  const std::lock_guard lock(mutex_);
  return peers_.contains(number);
}

void Connections::turn_away(const std::string& address, const v1::Error& cause) {
  v1::ClientId client;
  client.set_address(address);
  record(client, cause);
}

Subscriber Connections::subscribe(const Reply& reply, std::size_t window, std::size_t rate_hz, Ticket view) {
  Outbox& outbox = reply.peer()->outbox();
  if (outbox.subscriptions() >= limits_.subscriptions_per_connection) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("this connection has its limit of {} subscriptions (--max-subscriptions)",
                               limits_.subscriptions_per_connection));
  }
  Ticket sent = sent_frames_.take(rate_hz, reply.peer()->is_viewer());
  Subscriber subscriber{reply.peer(), outbox.subscribe({window, {std::move(sent), std::move(view)}})};
  v1::ServerMessage answer;
  answer.mutable_subscribed();
  answer.set_subscription(subscriber.subscription);
  reply.send(std::move(answer));
  return subscriber;
}

void Connections::push(const Subscriber& subscriber, const PushPtr& message) {
  Outbox& outbox = subscriber.peer->outbox();
  outbox.push(subscriber.subscription, message);
  const std::size_t unsent = outbox.unsent_bytes();
  // When memory is short, those who are behind make room. The newest state alone does not count as that.
  const bool short_of_memory = unsent > message->bytes().size() + MemoryAccount::kSmallBytes &&
                               !account_.has_room(subscriber.peer->message_use(), 0);
  if (unsent <= limits_.backlog_bytes && !short_of_memory) return;
  const ApiError cause(
      reason::kSlowClient,
      short_of_memory
          ? fmt::format("it left {} bytes unread while memory was short (--max-rail-memory-bytes)", unsent)
          : fmt::format("it left over {} bytes of changes unread (--max-backlog-bytes)",
                        limits_.backlog_bytes));
  evict(*subscriber.peer, cause.error());
}

void Connections::evict(Peer& peer, const v1::Error& cause) {
  if (peer.outbox().evict(cause)) record(peer.id(), cause);
}

void Connections::evict(const Subscriber& subscriber, const v1::Error& cause) {
  end_subscription(subscriber, cause);
  record(subscriber.peer->id(), cause);
}

void Connections::check_token(Peer& peer) {
  if (peer.token_withdrawn())
    evict(peer, ApiError(reason::kBadToken, "its token has been withdrawn").error());
}

void Connections::check_tokens() {
  for (const PeerPtr& peer : all()) check_token(*peer);
}

std::size_t Connections::count() const {
  const std::lock_guard lock(mutex_);
  return peers_.size();
}

std::vector<PeerPtr> Connections::all() const {
  std::vector<PeerPtr> peers;
  const std::lock_guard lock(mutex_);
  peers.reserve(peers_.size());
  for (const auto& entry : peers_) peers.push_back(entry.second);
  return peers;
}

void Connections::record(const v1::ClientId& client, const v1::Error& cause) {
  constexpr std::size_t kClosuresKept = 100;
  log_warning("dropped {}: {}", describe(client), cause.message());
  metrics_.count_closure(cause.reason());
  const std::lock_guard lock(mutex_);
  v1::Closure& closure = closures_.emplace_back();
  *closure.mutable_client() = client;
  closure.set_server_time_ns(clock_.now_ns());
  *closure.mutable_cause() = cause;
  if (closures_.size() > kClosuresKept) closures_.pop_front();
}

v1::GetStatusResponse Connections::status() const {
  v1::GetStatusResponse status;
  status.set_server_time_ns(clock_.now_ns());
  status.set_started_ns(started_ns_);
  {
    const std::lock_guard lock(mutex_);
    status.mutable_closures()->Add(closures_.begin(), closures_.end());
  }
  for (const PeerPtr& peer : all()) {
    v1::ClientStatus& client = *status.add_clients();
    *client.mutable_client() = peer->id();
    client.set_connected_ns(peer->connected_ns());
    client.set_subscriptions(peer->outbox().subscriptions());
    client.set_missed_frames(peer->outbox().missed_frames());
    if (auto report = peer->follower()) *client.mutable_follower() = std::move(*report);
  }
  return status;
}

}  // namespace camrail
