#include "server/cluster/standing.hpp"

#include <algorithm>
#include <tuple>

namespace camrail::cluster {
namespace {

/// Nodes notice up to this far apart that etcd has come back, and that it has gone.
constexpr std::int64_t kNoticeBackNs = 2500 * kMs;
constexpr std::int64_t kNoticeGoneNs = 1000 * kMs;
/// A leader whose lease outlasts its beats by this long is alive, and only out of this node's reach.
constexpr std::int64_t kLeaseOutlivedNs = 3500 * kMs;
/// Every node is heard more often than this.
constexpr std::int64_t kUnheardNs = 150 * kMs;

/// With no quorum of its own: whether that node has a show which went on without it.
bool has_gone_on(const Beat& theirs, const Circumstances& self) {
  // As etcd goes, its last commit may reach only some nodes.
  return theirs.commit() > self.own.commit() + (self.was_away ? 0 : 1) ||
         (theirs.leads() && theirs.quorum_for_ns() > kNoticeBackNs &&
          theirs.sent_ns() > self.quorum_until_ns + kNoticeGoneNs);
}

/// With no quorum of its own: whether others may have one.
bool may_be_left_out(const Circumstances& self, std::span<const PeerState> peers, std::int64_t now_ns) {
  int known = 1;
  int all = 1;
  for (const PeerState& peer : peers) {
    if (peer.is_up(now_ns) && has_gone_on(*peer.beat, self)) return true;
    if (peer.node.viewers_only()) continue;
    ++all;
    known += peer.is_up(now_ns) || peer.refused ? 1 : 0;
  }
  return 2 * known <= all;
}

bool has_lost_the_leader(const Circumstances& self, std::span<const PeerState> peers, std::int64_t now_ns) {
  if (self.leader_run == 0 || self.leader_run == self.own.run()) return false;
  std::int64_t heard_ns = self.leader_since_ns;
  for (const PeerState& peer : peers) {
    if (peer.beat && peer.beat->run() == self.leader_run) heard_ns = std::max(heard_ns, peer.heard_ns);
  }
  // While etcd has no leader of its own, no lease runs out.
  return std::min(now_ns - heard_ns, self.own.quorum_for_ns()) > kLeaseOutlivedNs;
}

/// If two nodes fall silent at once and no other is heard, the likelier fault is this one's own cable.
bool has_gone_deaf(std::span<const PeerState> peers, std::int64_t now_ns) {
  std::int64_t last_ns = 0;
  for (const PeerState& peer : peers)
    last_ns = std::max(last_ns, peer.node.viewers_only() ? 0 : peer.heard_ns);
  const auto fell_silent_then = [&](const PeerState& peer) {
    return peer.beat && !peer.refused && !peer.node.viewers_only() && last_ns - peer.heard_ns < kUnheardNs;
  };
  return now_ns - last_ns > kUnheardNs && std::ranges::count_if(peers, fell_silent_then) >= 2;
}

/// Its lease may be back before the changes that it has missed.
bool has_caught_up(const Beat& own, std::span<const PeerState> peers, std::int64_t now_ns) {
  return own.leads() ||
         (own.term() == 0 && std::ranges::any_of(peers, [&](const PeerState& peer) {
            return peer.is_up(now_ns) && peer.beat->leads() && peer.beat->commit() <= own.commit();
          }));
}

}  // namespace

bool is_senior(const Beat& one, const Beat& other) noexcept {
  return std::tuple(one.term(), other.started_ns(), one.run()) >
         std::tuple(other.term(), one.started_ns(), other.run());
}

Standing judge_standing(const Circumstances& self, std::span<const PeerState> peers, std::int64_t now_ns) {
  const bool has_quorum = self.own.quorum_for_ns() > 0;
  Standing standing{has_quorum ? has_lost_the_leader(self, peers, now_ns)
                               : may_be_left_out(self, peers, now_ns)};
  if (has_quorum && self.was_away && !has_caught_up(self.own, peers, now_ns)) standing.cut_off = true;
  if (standing.cut_off || !self.may_send) return standing;
  if (self.own.term() == 0 && has_gone_deaf(peers, now_ns)) return standing;
  standing.sends_from_ns = 0;
  for (const PeerState& peer : peers) {
    if (!peer.linked || !peer.beat || !peer.beat->sending()) continue;
    // One that is leaving goes on sending, so that the two overlap.
    if (!peer.beat->leaving() && is_senior(*peer.beat, self.own))
      standing.sends_from_ns = std::max(*standing.sends_from_ns, peer.heard_ns + kSenderGoneNs);
  }
  return standing;
}

}  // namespace camrail::cluster
