#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "server/api/service.hpp"
#include "server/cluster/cluster_store.hpp"

namespace camrail::cluster {

/// Keeps a node's copy, and its show, up to date with etcd, on a thread of its own.
class Mirror {
 public:
  /// `on_news` is called whenever `view` or the copy has changed.
  Mirror(Etcd& etcd, ClusterStore& store, Service& service, std::function<void()> on_news);

  struct View {
    /// Its head is not kept up to date.
    Overview overview{};
    /// Whether the copy had caught up, and is being kept so.
    bool in_step = false;
    std::string fault{};
  };
  View view() const;

  /// The last commit that is in force here. The copy has a commit before its rails are baked.
  std::uint64_t shown_commit() const noexcept {
    return store_.term() != 0 ? store_.commit_number() : shown_commit_.load();
  }

  void start();
  void stop();

 private:
  void follow(const std::stop_token& stop);
  void catch_up(const Overview& overview);
  bool take(const etcd::Event& event);
  bool take_head(const etcd::KeyValue& put);
  bool absorb(const Batch& batch, std::uint64_t from_commit);
  void change_view(const std::function<void(View&)>& change);

  Etcd& etcd_;
  ClusterStore& store_;
  Service& service_;
  std::function<void()> on_news_;
  /// The keys of rows that have been put since the last head.
  std::map<std::string, std::string> seen_;
  std::atomic<std::uint64_t> shown_commit_ = store_.commit_number();
  mutable std::mutex mutex_;
  View view_;
  std::jthread thread_;
};

}  // namespace camrail::cluster
