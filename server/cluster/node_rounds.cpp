// What a node does by itself: whether it sends, its clock, its account of itself, and control that is left
// behind.
#include <algorithm>
#include <utility>

#include "server/cluster/node_parts.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

/// A judgement holds for this long, so a node that was frozen sends nothing until it has made another.
constexpr std::int64_t kJudgementNs = 1000 * cluster::kMs;
constexpr std::int64_t kOverlapNs = 30 * cluster::kMs;
/// A client's control outlasts its node's silence by this long.
constexpr std::int64_t kNodeGoneNs = 3000 * cluster::kMs;

}  // namespace

void Node::Parts::make_round() {
  const std::int64_t now_ns = cluster::steady_ns();
  cluster::Mirror::View view = mirror_->view();
  view.overview.nodes.erase(options_.node);
  // Nodes for viewers have no need of each other.
  std::erase_if(view.overview.nodes,
                [&](const auto& node) { return options_.viewers_only && node.second.viewers_only(); });
  peers_.set_nodes(view.overview.nodes);
  const std::vector<cluster::PeerState> peers = peers_.states();
  const auto leads = [&](const cluster::PeerState& peer) { return peer.is_up(now_ns) && peer.beat->leads(); };
  if (term() != 0 || std::ranges::any_of(peers, leads)) led_ns_ = now_ns;
  {
    const std::lock_guard lock(judge_mutex_);
    const std::uint64_t run = view.in_step ? view.overview.leader.run() : 0;
    if (std::exchange(leader_run_, run) != run) leader_since_ns_ = now_ns;
  }
  if (view.in_step || now_ns - began_ns_ > cluster::kDownNs) follow_clock(peers, now_ns);
  judge();
  describe_self(view, peers, now_ns);
  release_the_departed(peers, now_ns);
  round_ns_ = now_ns;
  const bool cut_off = cut_off_;
  if (std::exchange(was_cut_off_, cut_off) == cut_off) return;
  if (!cut_off) return log_info("this node is no longer cut off");
  log_warning("this node is cut off, and sends no output");
  for (const PeerPtr& client : service_->connections().all()) {
    if (!client->is_node() && client->outbox().subscriptions() != 0)
      service_->connections().evict(*client, cut_off_error().error());
  }
}

void Node::Parts::judge() {
  const std::lock_guard lock(judge_mutex_);
  const std::int64_t now_ns = cluster::steady_ns();
  const bool may_send = ready_ && !options_.viewers_only && service_->sequencer().fault().empty();
  const bool was_away = now_ns - std::exchange(judged_ns_, now_ns) > kJudgementNs || cut_off_;
  cluster::Standing standing = cluster::judge_standing(
      {own_beat(), may_send, leader_run_, leader_since_ns_, was_away, election_->quorum_until_ns()},
      peers_.states(), now_ns);
  // The other may have begun just after a tick that this node has yet to send.
  const bool yields = is_sending() && standing.sends_from_ns > now_ns && service_->sequencer().term() == 0;
  if (!yields) unopposed_ns_ = now_ns;
  if (yields && now_ns - unopposed_ns_ < kOverlapNs) standing.sends_from_ns = 0;
  cut_off_ = standing.cut_off && ready_;
  sends_from_ns_ = standing.sends_from_ns.value_or(kNever);
  const std::int64_t server_ns = service_->show().clock.now_ns();
  service_->show().tickers[0].send_outputs_between(
      !standing.sends_from_ns ? kNever
                              : server_ns + std::max(*standing.sends_from_ns - now_ns, -kJudgementNs),
      server_ns + kJudgementNs);
}

bool Node::Parts::is_sending() const noexcept { return cluster::steady_ns() >= sends_from_ns_; }

/// It follows the most senior node that it hears, unless that is itself.
void Node::Parts::follow_clock(const std::vector<cluster::PeerState>& peers, std::int64_t now_ns) {
  // As a follower does: it slews, but from far off it steps forward, or runs at half speed.
  constexpr std::int64_t kFarNs = 250 * cluster::kMs;
  cluster::Beat senior = own_beat();
  std::string name;
  for (const cluster::PeerState& peer : peers) {
    if (!peer.is_up(now_ns) || !cluster::is_senior(*peer.beat, senior)) continue;
    senior = *peer.beat;
    name = peer.node.name();
  }
  const std::optional<ClockMap> theirs = peers_.clock_of(name);
  const bool has_looked = std::ranges::all_of(peers, &cluster::PeerState::tried);
  if (theirs || (name.empty() && has_looked) || now_ns - began_ns_ > 2 * cluster::kDownNs) has_clock_ = true;
  ServerClock& clock = service_->show().clock;
  clock_error_ns_ = theirs ? clock.error_ns(*theirs) : 0;
  if (clock_error_ns_ == 0) return;
  const std::int64_t most_ns = std::min(now_ns - round_ns_, kFarNs) / (clock_error_ns_ > kFarNs ? 2 : 100);
  if (!ready_ || clock_error_ns_ <= -kFarNs) return clock.step(-clock_error_ns_);
  clock.steer(-std::clamp(clock_error_ns_, -most_ns, most_ns));
}

void Node::Parts::describe_self(const cluster::Mirror::View& view,
                                const std::vector<cluster::PeerState>& peers, std::int64_t now_ns) {
  Show& show = service_->show();
  const std::uint64_t commit = mirror_->shown_commit();
  std::uint64_t newest = commit;
  for (const cluster::PeerState& peer : peers)
    newest = std::max(newest, peer.is_up(now_ns) ? peer.beat->commit() : 0);
  if (commit >= lacked_commit_) {
    lacked_commit_ = newest;
    lacked_ns_ = now_ns;
  }
  cluster::Beat whole;
  v1::Node& node = *whole.mutable_node() = entry_;
  node.set_state(cut_off_ ? v1::NODE_STATE_CUT_OFF : v1::NODE_STATE_UP);
  node.set_lag_commits(newest - commit);
  node.set_lag_s(static_cast<double>(now_ns - lacked_ns_) / 1e9);
  node.set_clock_error_ns(clock_error_ns_);
  node.set_clients(show.connections.count());
  for (const std::string& fault : {election_->fault(), view.fault, service_->sequencer().fault()}) {
    if (!fault.empty()) node.set_fault(fault);
  }
  *whole.mutable_house() = show.house.now();
  for (const auto& [name, progress] : show.outputs.progress()) {
    cluster::Progress& output = *whole.add_outputs();
    output.set_name(name);
    output.set_sent(progress.sent);
    output.set_missed(progress.missed);
    output.set_clamped(progress.clamped);
    for (int axis = 0; axis < 3; ++axis) output.add_angles_rad(progress.angles_rad[axis]);
  }
  const std::lock_guard lock(self_mutex_);
  whole_ = std::move(whole);
}

/// A client's own node knows that it has left, and the leader that its node has.
void Node::Parts::release_the_departed(const std::vector<cluster::PeerState>& peers, std::int64_t now_ns) {
  for (const auto& [playback, client] : service_->show().playbacks.holders()) {
    const std::uint64_t first = client.number() - client.number() % Connections::kNumbersPerNode;
    const auto is_its_node = [&](const cluster::PeerState& peer) {
      return peer.beat && peer.beat->first_client() == first && !peer.refused &&
             now_ns - peer.heard_ns < kNodeGoneNs;
    };
    const bool gone = first == first_client_ ? !service_->connections().contains(client.number())
                                             : term() != 0 && std::ranges::none_of(peers, is_its_node);
    if (!gone || releasing_.exchange(true)) continue;
    v1::ClientMessage request;
    request.mutable_release_control()->set_playback(playback);
    *request.mutable_on_behalf() = client;
    quick_relays_.post({[this, request] {
      try {
        relay_.pass_on(request, 0);
      } catch (const ApiError& failure) {
        log_debug("control stays with a client that has left, for now: {}", failure.what());
      }
      releasing_ = false;
    }});
  }
}

}  // namespace camrail
