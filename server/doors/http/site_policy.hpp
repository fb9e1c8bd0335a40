#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace camrail {

/// Which names the daemon answers to, and whose pages may call it. Without this, any site could drive a local
/// daemon through a visitor's browser: directly, or by pointing a name of its own at loopback.
class SitePolicy {
 public:
  /// Adds to the local names. Throws `std::invalid_argument`, naming the flag, at a malformed entry.
  SitePolicy(const std::vector<std::string>& hosts, const std::vector<std::string>& origins);

  // These throw `ApiError`. `own_host` is the address that the request came to, as a URL has it.
  void check_host(std::string_view header, const std::string& own_host) const;
  void check_origin(std::string_view header, const std::string& own_host) const;

 private:
  std::set<std::string> hosts_{"localhost", "127.0.0.1", "[::1]"};
  std::set<std::string> origins_;
};

}  // namespace camrail
