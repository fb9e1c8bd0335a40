#pragma once

#include <atomic>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <optional>
#include <thread>

#include "server/api/cluster_node.hpp"
#include "server/cluster/election.hpp"
#include "server/cluster/herald.hpp"
#include "server/cluster/node.hpp"
#include "server/cluster/relay.hpp"
#include "server/sessions/worker_pool.hpp"

namespace camrail {

class Node::Parts final : public ClusterNode {
 public:
  // Starting and stopping, in node.cpp.
  Parts(cluster::Etcd& etcd, cluster::ClusterStore& store, const ClusterOptions& options,
        std::function<std::string()> token);
  ~Parts() { stop(); }
  void start(Service& service, const Doors& doors, const std::optional<Timecode>& house);
  void hand_over();
  void stop();

  // What the service asks of it, in node_requests.cpp.
  std::uint64_t term() const noexcept override;
  bool takes(const v1::ClientMessage& request) const noexcept override;
  bool is_cut_off() const noexcept override { return cut_off_; }
  void confirm(std::function<void(bool)> then) override;
  void pass_on(const Reply& reply, std::shared_ptr<v1::ClientMessage> request) override;
  std::string beat(const std::string& request) override;
  void watch(const Reply& reply) override;
  v1::Cluster status() const override;

 private:
  Client dial(const std::string& address, const std::stop_token& stop) const;
  void check_name_free() const;
  void on_elected(std::uint64_t term);
  void on_news(cluster::News news);
  void on_peer_change(const cluster::Beat* whole);

  cluster::Beat own_beat() const;
  std::string destination(const v1::ClientMessage& request) const;
  bool is_up(const std::string& address) const;
  bool await_commit(std::uint64_t commit);
  std::int64_t give_up_ns() const noexcept;

  // What it does by itself, twenty times a second, in node_rounds.cpp.
  void make_round();
  void judge();
  bool is_sending() const noexcept;
  void follow_clock(const std::vector<cluster::PeerState>& peers, std::int64_t now_ns);
  void describe_self(const cluster::Mirror::View& view, const std::vector<cluster::PeerState>& peers,
                     std::int64_t now_ns);
  void release_the_departed(const std::vector<cluster::PeerState>& peers, std::int64_t now_ns);

  const ClusterOptions options_;
  const std::function<std::string()> token_;
  cluster::Etcd& etcd_;
  cluster::ClusterStore& store_;
  /// Its clients are numbered from this, so that no two in the cluster are likely to share a number.
  const std::uint64_t first_client_;
  Service* service_ = nullptr;
  std::optional<Timecode> house_;
  v1::Node entry_;
  std::int64_t began_ns_ = 0;
  std::int64_t started_server_ns_ = 0;

  std::atomic<bool> ready_ = false;
  std::atomic<bool> leaving_ = false;
  std::atomic<bool> cut_off_ = false;
  std::atomic<bool> has_clock_ = false;
  std::atomic<bool> releasing_ = false;
  std::atomic<std::int64_t> sends_from_ns_ = kNever;
  std::atomic<std::int64_t> led_ns_ = 0;
  static constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

  /// Orders the judgements of whether it sends.
  std::mutex judge_mutex_;
  std::uint64_t leader_run_ = 0;
  std::int64_t leader_since_ns_ = 0;
  std::int64_t unopposed_ns_ = 0;
  std::int64_t judged_ns_ = 0;
  /// What a whole beat adds, as of the last round.
  mutable std::mutex self_mutex_;
  cluster::Beat whole_;
  std::mutex commit_mutex_;
  std::condition_variable committed_;
  // For the rounds' thread.
  std::int64_t round_ns_ = 0;
  std::int64_t clock_error_ns_ = 0;
  /// A commit that it lacked, and since when.
  std::uint64_t lacked_commit_ = 0;
  std::int64_t lacked_ns_ = 0;
  bool was_cut_off_ = false;

  std::optional<cluster::Herald> herald_;
  std::optional<cluster::Mirror> mirror_;
  cluster::Peers peers_;
  std::optional<cluster::Election> election_;
  cluster::Relay relay_;
  /// A command must not wait behind a bake.
  WorkerPool quick_relays_;
  WorkerPool slow_relays_;
  std::jthread rounds_;
};

}  // namespace camrail
