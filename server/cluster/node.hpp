#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "camrail/time/timecode.hpp"
#include "server/cluster/options.hpp"

namespace camrail {

namespace cluster {
class ClusterStore;
class Etcd;
}  // namespace cluster

class Service;
class SqliteStore;
class Store;

/// Makes a daemon one node of a cluster. See docs/architecture.md.
class Node {
 public:
  /// Joins, as `ClusterStore` does. `token` gives the control token to show other nodes, on any thread.
  Node(SqliteStore& cache, const ClusterOptions& options, std::function<std::string()> token);
  ~Node();

  /// For the service.
  Store& store();

  /// Its doors, as others reach them.
  struct Doors {
    std::string tcp;
    std::string grpc;
    std::string http;
  };

  /// Before the service has any client. Returns once it has the show and its clock, or has waited a while for
  /// them. `house` is for a show that has no house time. Throws if another node has its name.
  void start(Service& service, const Doors& doors, const std::optional<Timecode>& house);

  /// While frames still go out: has another node take over the outputs and the lead.
  void hand_over();
  /// Before the service's threads stop.
  void stop();
  /// Once they have, and before the service goes.
  void detach();

 private:
  class Parts;
  std::unique_ptr<cluster::Etcd> etcd_;
  std::unique_ptr<cluster::ClusterStore> store_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camrail
