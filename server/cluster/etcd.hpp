#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "server/cluster/etcd.pb.h"
#include "server/cluster/options.hpp"
#include "server/store/store.hpp"

namespace grpc {
class Channel;
class ChannelCredentials;
}  // namespace grpc

namespace camrail::cluster {

/// A client of etcd. A call tries the members in turn until its time is up, so each must be safe to make
/// twice. Any thread may call it. Failures throw `NoQuorum`, or `StoreError` if etcd itself refuses.
class Etcd {
 public:
  /// Throws if a file of the options cannot be read.
  explicit Etcd(const ClusterOptions& options);

  /// The time for one member, and for all.
  struct Patience {
    std::int64_t attempt_ns;
    std::int64_t whole_ns;
  };

  etcd::Outcome run(const etcd::Transaction& transaction, Patience patience);
  etcd::Lease grant(std::int64_t ttl_s, Patience patience);
  etcd::Lease keep_alive(std::int64_t lease, Patience patience);
  void revoke(std::int64_t lease, Patience patience);
  void compact(std::int64_t revision, Patience patience);

  /// Hands on the events under a prefix, from a revision, until `take` returns false or the watch breaks. In
  /// a quiet spell it hands on none, ten times a second.
  void watch(const std::string& prefix, std::int64_t revision,
             const std::function<bool(etcd::Events&)>& take);

  /// From now on no call is tried twice.
  void give_up() noexcept { given_up_ = true; }

 private:
  struct Line {
    std::shared_ptr<grpc::Channel> channel;
    /// Raised by each change of member.
    std::size_t turn = 0;
  };

  Line line();
  void move_on(const Line& failed);
  void call(const char* method, const google::protobuf::Message& request, Patience patience,
            google::protobuf::Message& answer);

  std::vector<std::string> members_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::mutex mutex_;
  Line line_;
  std::atomic<bool> given_up_ = false;
};

// Parts of a transaction.
void require_unchanged(etcd::Transaction& transaction, const std::string& key, std::int64_t revision);
etcd::Operation put_key(std::string key, std::string value, std::int64_t lease = 0);
/// With no end, one key.
etcd::Operation get_keys(std::string key, std::string end = {});
etcd::Operation delete_keys(std::string key, std::string end = {});
/// The end of the keys that start with a prefix, which ends in '/'.
std::string end_of(std::string prefix);

}  // namespace camrail::cluster
