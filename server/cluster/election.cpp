#include "server/cluster/election.hpp"

#include <algorithm>
#include <utility>

#include "server/telemetry/log.hpp"

namespace camrail::cluster {
namespace {

/// The shortest that etcd grants with its default timing.
constexpr std::int64_t kLeaseS = 2;
constexpr std::int64_t kRenewNs = 250 * kMs;
/// A node counts its lease as gone this long before etcd can.
constexpr std::int64_t kLeaseMarginNs = 200 * kMs;
constexpr Etcd::Patience kBriefly{350 * kMs, 1000 * kMs};
/// How long the others leave a vacant lead to the node whose playbacks are the show's.
constexpr std::int64_t kDeferenceNs = 700 * kMs;
/// One that holds the key and cannot lead, as with a full disk, gives it up after this long.
constexpr std::int64_t kUselessNs = 2000 * kMs;
/// History is kept for between one and two of these, unless this much is written sooner.
constexpr std::int64_t kCompactNs = 30'000 * kMs;
constexpr std::uint64_t kCompactBytes = 64 << 20;
constexpr std::int64_t kForgetNodeNs = 600'000 * kMs;

}  // namespace

void Election::start(v1::Node self) {
  self_ = std::move(self);
  started_ns_ = filled_ns_ = useful_ns_ = steady_ns();
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::string fault;
      try {
        step();
      } catch (const std::exception& failure) {
        fault = failure.what();
      }
      std::unique_lock lock(mutex_);
      if (fault.empty() != fault_.empty())
        fault.empty() ? log_info("etcd answers again") : log_warning("{}", fault);
      fault_ = fault;
      bell_.wait_for(lock, stop, std::chrono::milliseconds(fault.empty() ? 50 : 100),
                     [&] { return std::exchange(woken_, false) && fault.empty(); });
    }
  });
}

void Election::wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  bell_.notify_all();
}

void Election::stop() { thread_ = {}; }

std::int64_t Election::quorum_for_ns() const noexcept {
  const std::int64_t now_ns = steady_ns();
  return now_ns < quorum_until_ns_ ? std::max<std::int64_t>(now_ns - quorum_since_ns_, 1) : 0;
}

std::string Election::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

void Election::step() {
  if (lease_ == 0 || steady_ns() - renewed_ns_ >= kRenewNs) keep_lease();
  const Mirror::View view = mirror_.view();
  const Overview& overview = view.overview;
  const std::uint64_t term = store_.term();
  if (std::cmp_greater_equal(overview.revision, term) && std::cmp_not_equal(overview.leader_revision, term))
    store_.end_term(term);
  const bool blocks_others = store_.term() == 0 && overview.leader.run() == store_.run();
  if (!blocks_others) useful_ns_ = steady_ns();
  if (steady_ns() - useful_ns_ > kUselessNs) {
    useful_ns_ = steady_ns();
    return etcd_.revoke(std::exchange(lease_, 0), kBriefly);
  }
  if (!view.in_step) return;
  enter(overview);
  if (store_.term() != 0) return tidy(overview);
  if (is_vacant(overview) && listener_.may_lead()) campaign(overview);
}

void Election::keep_lease() {
  const std::int64_t asked_ns = steady_ns();
  etcd::Lease lease;
  if (lease_ != 0) lease = etcd_.keep_alive(lease_, kBriefly);
  if (lease.ttl_s() <= 0) {
    store_.end_term(store_.term());
    lease = etcd_.grant(kLeaseS, kBriefly);
  }
  lease_ = lease.id();
  renewed_ns_ = asked_ns;
  if (quorum_for_ns() == 0) quorum_since_ns_ = steady_ns();
  quorum_until_ns_ = asked_ns + lease.ttl_s() * 1000 * kMs - kLeaseMarginNs;
}

void Election::enter(const Overview& overview) {
  const auto entry = overview.nodes.find(self_.name());
  const std::string wanted = self_.SerializeAsString();
  if (entry != overview.nodes.end() && entry->second.SerializeAsString() == wanted) return;
  etcd::Transaction put;
  *put.add_success() = put_key(store_.ledger().keys().nodes + self_.name(), wanted);
  etcd_.run(put, kBriefly);
}

/// Taking the lead is always safe, since it fences the last leader's commits. Waiting for a lease to run out
/// only gives that one the time to fall silent, which a dead one has no need of.
bool Election::is_vacant(const Overview& overview) {
  const std::int64_t now_ns = steady_ns();
  const Leader& leader = overview.leader;
  const std::vector<PeerState> peers = peers_.states();
  if (overview.leader_revision == 0) {
    const bool another_led = std::ranges::any_of(peers, [&](const PeerState& peer) {
      return peer.is_up(now_ns) && peer.beat->term() != 0 && !peer.beat->leaving();
    });
    return !another_led || now_ns - filled_ns_ > kDeferenceNs;
  }
  filled_ns_ = now_ns;
  if (leader.node() == self_.name()) return true;
  return leader.run() != ousted_run_ && std::ranges::any_of(peers, [&](const PeerState& peer) {
           return peer.refused && peer.beat && peer.beat->run() == leader.run();
         });
}

void Election::campaign(const Overview& overview) {
  const Keys& keys = store_.ledger().keys();
  Leader self;
  self.set_node(self_.name());
  self.set_run(store_.run());
  etcd::Transaction claim;
  require_unchanged(claim, keys.leader, overview.leader_revision);
  // Only a node that has every commit may lead.
  require_unchanged(claim, keys.head, store_.member().head_revision());
  *claim.add_success() = put_key(keys.leader, self.SerializeAsString(), lease_);
  const etcd::Outcome outcome = etcd_.run(claim, kBriefly);
  if (!outcome.succeeded()) return;
  ousted_run_ = overview.leader.run();
  listener_.on_elected(outcome.header().revision());
}

void Election::tidy(const Overview& overview) {
  const std::int64_t now_ns = steady_ns();
  const std::uint64_t bytes = store_.ledger().written_bytes();
  if (now_ns - compact_chosen_ns_ < kCompactNs && bytes - compact_bytes_ < kCompactBytes) return;
  compact_chosen_ns_ = now_ns;
  compact_bytes_ = bytes;
  const std::int64_t revision = std::exchange(compact_revision_, store_.member().head_revision());
  try {
    if (revision != 0) etcd_.compact(revision, kBriefly);
  } catch (const StoreError& failure) {
    // Another show's leader, or etcd itself, may have got there first.
    log_debug("{}", failure.what());
  }
  for (const PeerState& peer : peers_.states()) {
    if (now_ns - std::max(peer.heard_ns, started_ns_) < kForgetNodeNs ||
        !overview.nodes.contains(peer.node.name()))
      continue;
    etcd::Transaction removal;
    *removal.add_success() = delete_keys(store_.ledger().keys().nodes + peer.node.name());
    etcd_.run(removal, kBriefly);
  }
}

bool Election::confirm(std::int64_t within_ns) {
  const std::uint64_t term = store_.term();
  etcd::Transaction check;
  require_unchanged(check, store_.ledger().keys().leader, static_cast<std::int64_t>(term));
  try {
    if (term != 0 && etcd_.run(check, {kBriefly.attempt_ns, within_ns}).succeeded()) return true;
  } catch (const StoreError& failure) {
    log_debug("{}", failure.what());
  }
  store_.end_term(term);
  return false;
}

void Election::resign() try {
  constexpr Etcd::Patience kInPassing{150 * kMs, 300 * kMs};
  store_.end_term(store_.term());
  if (quorum_for_ns() == 0) return;
  etcd_.revoke(lease_, kInPassing);
  etcd::Transaction removal;
  *removal.add_success() = delete_keys(store_.ledger().keys().nodes + self_.name());
  etcd_.run(removal, kInPassing);
} catch (const StoreError& failure) {
  log_debug("{}", failure.what());
}

}  // namespace camrail::cluster
