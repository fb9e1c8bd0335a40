#include "server/api/service.hpp"

#include <algorithm>
#include <optional>
#include <random>
#include <thread>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/names.hpp"
#include "server/api/reads.hpp"

namespace camrail {
namespace {

using Request = v1::ClientMessage;

constexpr std::size_t kLongestClientName = 128;

std::uint64_t random_id() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

}  // namespace

Service::Service(Store& store, const Clock& clock, const Limits& limits, OpenOutput open_output,
                 Access access)
    : clock_(clock),
      limits_(limits),
      clock_id_(random_id()),
      access_(std::move(access)),
      connections_(clock, limits_, metrics_),
      revisions_(store, catalog_),
      store_thread_(1),
      saver_(store, store_thread_, metrics_),
      playbacks_(store, revisions_, saver_, connections_, clock, limits_, metrics_),
      changes_(connections_),
      editor_(store, catalog_, playbacks_, changes_, limits_),
      edits_(store, revisions_, editor_, store_thread_, limits_),
      previews_(store, revisions_, changes_, limits_),
      outputs_(store, playbacks_, store_thread_, limits_, std::move(open_output)),
      backups_(store),
      workers_(std::clamp(std::thread::hardware_concurrency(), 3U, 8U)) {}

Service::~Service() { stop(); }

void Service::stop() {
  workers_.stop();
  store_thread_.stop();
  playbacks_.stop();
  saver_.flush();
}

bool Service::answer_urgent(Peer& peer, const Request& request) const {
  if (request.has_acknowledge()) {
    peer.outbox().acknowledge(request.acknowledge().subscription(), request.acknowledge().tick());
    return true;
  }
  if (!request.has_sync_clock()) return false;
  const std::int64_t received_ns = clock_.now_ns();
  v1::ServerMessage answer;
  answer.set_id(request.id());
  v1::SyncClockResponse& stamps = *answer.mutable_sync_clock();
  stamps.set_client_send_ns(request.sync_clock().client_send_ns());
  stamps.set_server_receive_ns(received_ns);
  stamps.set_clock_id(clock_id_);
  stamps.set_server_send_ns(clock_.now_ns());
  peer.outbox().add(answer);
  return true;
}

bool Service::answer_now(Peer& peer, const Request& request, v1::ServerMessage& answer) const {
  if (!request.has_hello()) return answer_quick_read(catalog_, limits_, request, answer);
  *answer.mutable_hello() = hello(peer, request.hello());
  return true;
}

void Service::answer_later(Request request, const Reply& reply) {
  if (Playbacks::takes(request) && !Playbacks::may_block(request)) {
    return reply.attempt([&] { playbacks_.answer(request, reply); });
  }
  if (request.has_watch_rails())
    return reply.attempt([&] { changes_.subscribe(request.watch_rails(), reply); });
  workers_.post([this, request = std::move(request), reply]() mutable {
    reply.attempt([&] { work_on(request, reply); });
  });
}

void Service::work_on(Request& request, const Reply& reply) {
  if (edits_.take(request, reply) || outputs_.take(request, reply)) return;
  if (request.has_command()) return playbacks_.answer(request, reply);
  v1::ServerMessage answer;
  if (request.has_get_status()) {
    *answer.mutable_get_status() = connections_.status();
    outputs_.list(*answer.mutable_get_status()->mutable_outputs());
  } else if (request.has_backup()) {
    *answer.mutable_backup() = backups_.read(*reply.peer(), request.backup());
  } else if (!answer_now(*reply.peer(), request, answer) &&
             !answer_read(revisions_, limits_, request, answer) && !previews_.answer(request, answer)) {
    throw ApiError(reason::kUnknownRequest,
                   "the message holds no request that camrail " CAMRAIL_VERSION " knows");
  }
  reply.send(std::move(answer));
}

void Service::disconnect(const PeerPtr& peer) {
  playbacks_.disconnect(*peer);
  connections_.leave(*peer);
  if (backups_.held_by(*peer)) workers_.post([this, peer] { backups_.release(*peer); });
}

std::string Service::metrics_text() {
  metrics_.set_rails(catalog_.count(DocumentKind::kRail), catalog_.rail_bytes());
  return metrics_.text();
}

void Service::preload(BakedRail rail) {
  const std::string body = rail.source().SerializeAsString();
  const DocumentPtr stored = catalog_.find(rail.name());
  if (stored && stored->rail && stored->rail->source().SerializeAsString() == body) return;
  editor_.put_rail(std::move(rail), body, std::nullopt);
}

void Service::preload(const v1::Sequence& sequence) {
  const DocumentPtr stored = catalog_.find(sequence.name());
  if (stored && stored->sequence && stored->sequence->SerializeAsString() == sequence.SerializeAsString())
    return;
  editor_.put_sequence(sequence, std::nullopt);
}

v1::HelloResponse Service::hello(Peer& peer, const v1::HelloRequest& request) const {
  check_length(request.client_name(), kLongestClientName, "client_name");
  if (!request.client_name().empty()) peer.set_name(request.client_name());
  v1::HelloResponse hello;
  hello.set_version(CAMRAIL_VERSION);
  hello.set_clock_id(clock_id_);
  *hello.mutable_client() = peer.id();
  hello.set_role(peer.role());
  v1::Limits& limits = *hello.mutable_limits();
  limits.set_message_bytes(limits_.message_bytes);
  limits.set_points_per_rail(limits_.points_per_rail);
  limits.set_rails(limits_.rails);
  limits.set_rail_memory_bytes(limits_.rail_memory_bytes);
  limits.set_playheads_per_request(limits_.playheads_per_request);
  limits.set_connections(limits_.connections);
  limits.set_subscriptions_per_connection(limits_.subscriptions_per_connection);
  limits.set_outputs(limits_.outputs);
  limits.set_json_bytes(limits_.json_bytes);
  limits.set_coordinate_m(static_cast<double>(limits_.coordinate_m));
  limits.set_rate_hz(limits_.rate_hz);
  return hello;
}

}  // namespace camrail
