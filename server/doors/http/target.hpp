#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace camrail {

using Query = std::vector<std::pair<std::string, std::string>>;

/// What follows the method in a request line, with its escapes undone.
struct Target {
  /// "/v1/rails/" is {"v1", "rails"}.
  std::vector<std::string> segments;
  /// A key with no value has "true".
  Query query;

  /// Throws `InvalidInput`.
  static Target parse(std::string_view text);
};

/// Of a URL such as "http://LocalHost:7452", in lower case and an IPv6 address in brackets.
/// Empty if it is no http or https URL, or has more than a host and a port.
std::string host_of(std::string_view url);

}  // namespace camrail
