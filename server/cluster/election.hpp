#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "server/cluster/mirror.hpp"
#include "server/cluster/peers.hpp"

namespace camrail::cluster {

/// A node's dealings with etcd besides the rows, on a thread of its own: its lease, its entry among the
/// nodes, taking the lead, and as leader keeping etcd small.
class Election {
 public:
  struct Listener {
    /// Whether it is fit to lead.
    std::function<bool()> may_lead;
    /// The leader's key is this node's. It must begin the term, or throw.
    std::function<void(std::uint64_t term)> on_elected;
  };

  Election(Etcd& etcd, ClusterStore& store, const Mirror& mirror, const Peers& peers, Listener listener)
      : etcd_(etcd), store_(store), mirror_(mirror), peers_(peers), listener_(std::move(listener)) {}

  void start(v1::Node self);
  /// Has it look again now.
  void wake();
  void stop();
  /// Once stopped: gives up the lease, and with it any lead, and its place among the nodes.
  void resign();

  /// For how long its lease has held without a break; 0 if it may have run out.
  std::int64_t quorum_for_ns() const noexcept;
  std::int64_t quorum_until_ns() const noexcept { return quorum_until_ns_; }
  /// Why it has no lease.
  std::string fault() const;

  /// Whether etcd says, now, that this node leads. If not, its term is over.
  bool confirm(std::int64_t within_ns);

 private:
  void step();
  void keep_lease();
  void enter(const Overview& overview);
  bool is_vacant(const Overview& overview);
  void campaign(const Overview& overview);
  void tidy(const Overview& overview);

  Etcd& etcd_;
  ClusterStore& store_;
  const Mirror& mirror_;
  const Peers& peers_;
  Listener listener_;
  v1::Node self_;

  std::int64_t lease_ = 0;
  std::int64_t renewed_ns_ = 0;
  std::atomic<std::int64_t> quorum_since_ns_ = 0;
  std::atomic<std::int64_t> quorum_until_ns_ = 0;
  /// When the leader's key last had a holder; and when this node last led, or did not hold it.
  std::int64_t filled_ns_ = 0;
  std::int64_t useful_ns_ = 0;
  /// The last leader that it took for dead. A firewall may refuse as a dead node's machine does, so once is
  /// enough.
  std::uint64_t ousted_run_ = 0;
  std::int64_t started_ns_ = 0;
  /// What it will compact up to next, and when it chose that.
  std::int64_t compact_revision_ = 0;
  std::int64_t compact_chosen_ns_ = 0;
  std::uint64_t compact_bytes_ = 0;

  mutable std::mutex mutex_;
  std::string fault_;
  bool woken_ = false;
  std::condition_variable_any bell_;
  std::jthread thread_;
};

}  // namespace camrail::cluster
