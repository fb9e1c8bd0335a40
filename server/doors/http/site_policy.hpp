#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/v1/cluster.pb.h"

namespace camrail {

/// Which names the daemon answers to, and whose pages may call it. Without this, any site could drive a local
/// daemon through a visitor's browser: directly, or by pointing a name of its own at loopback.
class SitePolicy {
 public:
  /// Asked only about a name that would otherwise be refused.
  using ClusterNow = std::function<v1::Cluster()>;

  /// Adds to the local names. Throws `std::invalid_argument`, naming the flag, at a malformed entry.
  SitePolicy(const std::vector<std::string>& hosts, const std::vector<std::string>& origins);

  // These throw `ApiError`. `own_host` is the address that the request came to, as a URL has it.
  // In a cluster, a node also answers to the name that it gives for itself, and to every node's page.
  void check_host(std::string_view header, const std::string& own_host, const ClusterNow& cluster) const;
  void check_origin(std::string_view header, const std::string& own_host, const ClusterNow& cluster) const;

 private:
  std::set<std::string> hosts_{"localhost", "127.0.0.1", "[::1]"};
  std::set<std::string> origins_;
};

/// A Content-Security-Policy. The page may call the daemon that it came from, and the nodes of `cluster`.
std::string content_policy(const v1::Cluster& cluster);

}  // namespace camrail
