// What the service asks of a node.
#include <algorithm>
#include <utility>

#include "server/cluster/node_parts.hpp"

namespace camrail {
namespace {

/// A change waits this long for a leader, unless there has been none for some time.
constexpr std::int64_t kAwaitLeaderNs = 1400 * cluster::kMs;
constexpr std::int64_t kLongLeaderlessNs = 5000 * cluster::kMs;

}  // namespace

std::uint64_t Node::Parts::term() const noexcept {
  const std::uint64_t term = store_.term();
  return election_->quorum_for_ns() > 0 && term == service_->sequencer().term() ? term : 0;
}

/// House time goes on with no quorum, as all that plays does.
bool Node::Parts::takes(const v1::ClientMessage& request) const noexcept {
  return !leaving_ &&
         (term() != 0 || (request.has_report_timecode() && service_->sequencer().term() != 0 && !cut_off_));
}

std::int64_t Node::Parts::give_up_ns() const noexcept {
  const std::int64_t now_ns = cluster::steady_ns();
  return now_ns - led_ns_ > kLongLeaderlessNs ? now_ns : now_ns + kAwaitLeaderNs;
}

void Node::Parts::confirm(std::function<void(bool)> then) {
  quick_relays_.post({[this, then = std::move(then), end_ns = cluster::steady_ns() + kAwaitLeaderNs] {
    then(election_->confirm(std::max(end_ns - cluster::steady_ns(), 100 * cluster::kMs)));
  }});
}

void Node::Parts::pass_on(const Reply& reply, std::shared_ptr<v1::ClientMessage> request) {
  const bool quick = find_call(*request)->place == ThreadKind::kTransport;
  const auto charge = std::make_shared<Charge>(service_->show().account, reply.peer()->message_use());
  charge->force(request->SpaceUsedLong());
  const auto run = [this, reply, request = std::move(request), charge, end_ns = give_up_ns()] {
    try {
      reply.send(relay_.pass_on(*request, end_ns));
    } catch (const std::exception& failure) {
      reply.fail(failure);
    }
  };
  (quick ? quick_relays_ : slow_relays_).post({run, reply.peer()->is_viewer()});
}

std::string Node::Parts::destination(const v1::ClientMessage& request) const {
  if (takes(request)) return entry_.tcp();
  const std::int64_t now_ns = cluster::steady_ns();
  std::uint64_t latest = 0;
  std::string address;
  for (const cluster::PeerState& peer : peers_.states()) {
    if (!peer.is_up(now_ns) || peer.beat->term() <= latest) continue;
    latest = peer.beat->term();
    address = peer.beat->leads() || request.has_report_timecode() ? peer.node.tcp() : "";
  }
  return address;
}

bool Node::Parts::is_up(const std::string& address) const {
  const std::vector<cluster::PeerState> peers = peers_.states();
  return address == entry_.tcp() || std::ranges::any_of(peers, [&](const cluster::PeerState& peer) {
           return peer.node.tcp() == address && peer.is_up(cluster::steady_ns());
         });
}

bool Node::Parts::await_commit(std::uint64_t commit) {
  std::unique_lock lock(commit_mutex_);
  // One that cannot reach etcd will not have it soon.
  return committed_.wait_for(lock, std::chrono::milliseconds(50), [&] {
    return mirror_->shown_commit() >= commit || election_->quorum_for_ns() == 0;
  });
}

cluster::Beat Node::Parts::own_beat() const {
  cluster::Beat beat;
  beat.set_run(store_.run());
  beat.set_term(service_->sequencer().term());
  beat.set_started_ns(started_server_ns_);
  beat.set_leads(term() != 0 && !leaving_);
  beat.set_sending(is_sending());
  beat.set_leaving(leaving_);
  beat.set_commit(mirror_->shown_commit());
  beat.set_quorum_for_ns(election_->quorum_for_ns());
  beat.set_first_client(first_client_);
  return beat;
}

std::string Node::Parts::beat(const std::string& request) {
  cluster::BeatRequest asked;
  asked.ParseFromString(request);
  cluster::Beat beat = own_beat();
  beat.set_sent_ns(asked.sent_ns());
  if (asked.whole()) {
    const std::lock_guard lock(self_mutex_);
    beat.MergeFrom(whole_);
  }
  beat.set_server_ns(service_->show().clock.now_ns());
  return beat.SerializeAsString();
}

void Node::Parts::watch(const Reply& reply) {
  Show& show = service_->show();
  reply.peer()->set_is_node();
  herald_->add(show.connections.subscribe(reply));
  if (service_->sequencer().term() == 0) return;
  show.house.tell_herald();
  show.playbacks.tell_herald();
}

v1::Cluster Node::Parts::status() const {
  const std::int64_t now_ns = cluster::steady_ns();
  std::vector<cluster::PeerState> states = peers_.states();
  cluster::PeerState& self = states.emplace_back(cluster::PeerState{.beat = own_beat(), .linked = true});
  self.beat->set_sent_ns(now_ns);
  {
    const std::lock_guard lock(self_mutex_);
    self.node = whole_.node();
  }
  self.node.set_state(cut_off_ ? v1::NODE_STATE_CUT_OFF : v1::NODE_STATE_UP);
  std::ranges::sort(states, {}, [](const cluster::PeerState& one) { return one.node.name(); });
  std::uint64_t newest = 0;
  for (const cluster::PeerState& one : states) newest = std::max(newest, one.beat ? one.beat->commit() : 0);
  v1::Cluster cluster;
  cluster.set_show(options_.show);
  cluster.set_node(options_.node);
  std::uint64_t latest = 0;
  for (const cluster::PeerState& one : states) {
    v1::Node& node = *cluster.add_nodes() = one.node;
    const bool up = one.is_up(now_ns);
    if (!up) node.set_state(v1::NODE_STATE_DOWN);
    node.set_leader(up && one.beat->leads());
    node.set_sending(up && one.beat->sending());
    node.set_has_quorum(up && one.beat->quorum_for_ns() > 0);
    node.set_commit(one.beat ? one.beat->commit() : 0);
    // One that is up knows its own lag better than its last beat does.
    if (!up) node.set_lag_commits(newest - node.commit());
    if (!node.leader() || one.beat->term() < latest) continue;
    latest = one.beat->term();
    cluster.set_leader(node.name());
  }
  return cluster;
}

}  // namespace camrail
