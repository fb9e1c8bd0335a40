// The requests about the daemon itself: its outputs, limits, clock, status, cluster and backups.
#include <algorithm>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "server/api/handlers.hpp"

namespace camrail::handlers {
namespace {

void list_with_senders(Service& service, const v1::Cluster& cluster,
                       google::protobuf::RepeatedPtrField<v1::OutputStatus>& outputs) {
  service.show().outputs.list(outputs);
  const auto sender = std::ranges::find_if(cluster.nodes(), &v1::Node::sending);
  if (sender == cluster.nodes().end()) return;
  for (v1::OutputStatus& output : outputs) output.set_sender(sender->name());
}

ClusterNode& node_of(const Service& service) {
  if (service.node() == nullptr) throw InvalidInput("", "this daemon is no node of a cluster");
  return *service.node();
}

}  // namespace

void add_output(Service& service, Exchange& exchange) {
  const v1::AddOutputRequest& request = exchange.request.add_output();
  if (!request.has_output()) throw InvalidInput("output", "is missing");
  const Outputs& outputs = service.show().outputs;
  OpenedOutput opened = outputs.open(request.output());
  // It looks along the whole move, and remembers, which spares the sequencer that.
  outputs.status_of(opened);
  service.submit(exchange, StartOutput{std::move(opened)}, [](Outcome& made, v1::ServerMessage& out) {
    *out.mutable_add_output() = std::get<v1::OutputStatus>(made);
  });
}

void set_output(Service& service, Exchange& exchange) {
  const Outputs& outputs = service.show().outputs;
  OpenedOutput opened = outputs.open(exchange.request.set_output());
  outputs.status_of(opened);
  service.submit(
      exchange, StartOutput{std::move(opened)},
      [](Outcome& made, v1::ServerMessage& out) {
        *out.mutable_set_output() = std::get<v1::OutputStatus>(made);
      },
      Service::IfOvertaken::kServeAgain);
}

void list_outputs(Service& service, Exchange& exchange) {
  list_with_senders(service, service.cluster_status(),
                    *exchange.answer.mutable_list_outputs()->mutable_outputs());
}

void remove_output(Service& service, Exchange& exchange) {
  service.submit(exchange, RemoveOutput{exchange.request.remove_output().name()},
                 [](Outcome&, v1::ServerMessage& out) { out.mutable_remove_output(); });
}

void hello(Service& service, Exchange& exchange) {
  constexpr std::size_t kLongestClientName = 128;
  const std::string& name = exchange.request.hello().client_name();
  Peer& peer = *exchange.peer();
  check_length(name, kLongestClientName, "client_name");
  if (!name.empty()) peer.set_name(name);
  v1::HelloResponse& answer = *exchange.answer.mutable_hello();
  answer.set_version(CAMRAIL_VERSION);
  answer.set_clock_id(service.show().clock.id());
  *answer.mutable_client() = peer.id();
  answer.set_role(peer.role());
  const Limits& own = service.limits();
  v1::Limits& limits = *answer.mutable_limits();
  limits.set_message_bytes(own.message_bytes);
  limits.set_points_per_rail(own.points_per_rail);
  limits.set_rails(own.rails);
  limits.set_rail_memory_bytes(own.rail_memory_bytes);
  limits.set_playheads_per_request(own.playheads_per_request);
  limits.set_connections(own.connections);
  limits.set_subscriptions_per_connection(own.subscriptions_per_connection);
  limits.set_outputs(own.outputs);
  limits.set_json_bytes(own.json_bytes);
  limits.set_coordinate_m(static_cast<double>(own.coordinate_m));
  limits.set_rate_hz(own.rate_hz);
}

void sync_clock(Service& service, Exchange& exchange) {
  const ServerClock& clock = service.show().clock;
  const std::int64_t received_ns = clock.now_ns();
  v1::SyncClockResponse& stamps = *exchange.answer.mutable_sync_clock();
  stamps.set_client_send_ns(exchange.request.sync_clock().client_send_ns());
  stamps.set_server_receive_ns(received_ns);
  stamps.set_clock_id(clock.id());
  if (const v1::SyncClockRequest& probe = exchange.request.sync_clock(); probe.has_follower()) {
    check_name(probe.follower().playback(), "follower.playback");
    exchange.peer()->set_follower(probe.follower());
  }
  stamps.set_server_send_ns(clock.now_ns());
}

void get_status(Service& service, Exchange& exchange) {
  constexpr std::size_t kBytesPerClient = 768;
  checkpoint(service.connections().count() * kBytesPerClient);
  v1::GetStatusResponse& status = *exchange.answer.mutable_get_status() = service.connections().status();
  if (service.node() != nullptr) *status.mutable_cluster() = service.cluster_status();
  list_with_senders(service, status.cluster(), *status.mutable_outputs());
  service.sequencer().report(status);
  if (service.show().house.rate()) *status.mutable_house_time() = service.show().house.now();
  for (v1::RefusedFile& file : service.refused_files()) *status.add_refused_files() = std::move(file);
}

void get_cluster(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_get_cluster() = service.cluster_status();
}

void node_beat(Service& service, Exchange& exchange) {
  exchange.answer.mutable_node_beat()->set_body(node_of(service).beat(exchange.request.node_beat().body()));
}

void watch_node(Service& service, Exchange& exchange) { node_of(service).watch(exchange.defer()); }

void backup(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_backup() = service.backups().read(*exchange.peer(), exchange.request.backup());
}

}  // namespace camrail::handlers
