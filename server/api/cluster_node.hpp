#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "camrail/v1/camrail.pb.h"
#include "server/sessions/reply.hpp"

namespace camrail {

/// What the service needs of the cluster that it is in. Any thread may call it, and no call waits.
class ClusterNode {
 public:
  /// 0 unless this node leads.
  virtual std::uint64_t term() const noexcept = 0;
  /// Whether that change is to be made here.
  virtual bool takes(const v1::ClientMessage& request) const noexcept = 0;
  virtual bool is_cut_off() const noexcept = 0;

  /// Asks etcd whether this node still leads, and tells `then` on another thread.
  virtual void confirm(std::function<void(bool)> then) = 0;
  /// Has the leader make the change, and answers.
  virtual void pass_on(const Reply& reply, std::shared_ptr<v1::ClientMessage> request) = 0;

  // For other nodes.
  virtual std::string beat(const std::string& request) = 0;
  virtual void watch(const Reply& reply) = 0;

  virtual v1::Cluster status() const = 0;

 protected:
  ~ClusterNode() = default;
};

inline ApiError no_leader() {
  return {reason::kNoQuorum,
          "the cluster has no quorum, or no leader that this node can reach, so nothing was changed. All "
          "that plays goes "
          "on; `camrail status` shows the nodes"};
}

inline ApiError cut_off_error() {
  return {reason::kNoQuorum,
          "this node is cut off from the cluster, so its camera may not be the show's; use another"};
}

/// For a node that has passed a change on, which may safely try again.
inline ApiError not_leader() { return {reason::kNoQuorum, "this node does not lead", "on_behalf"}; }

inline bool is_not_leader(const v1::Error& error) {
  return error.reason() == reason::kNoQuorum.word && error.field() == "on_behalf";
}

}  // namespace camrail
