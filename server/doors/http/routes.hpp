#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/doors/http/target.hpp"

namespace camrail {

/// How an HTTP request stands for one of the envelope's. Places within a message are dotted paths of fields,
/// and an empty path is the message itself.
struct Route {
  std::string_view method;
  /// Under "/v1/". "*" is a name, and "a|b" either word.
  std::string_view path;
  /// The field of `ClientMessage`.
  std::string_view call;
  /// Where the name goes.
  std::string_view name = {};
  /// Where the body goes, and any key of the query that the request itself lacks.
  std::string_view body = {};
  /// What to answer with.
  std::string_view answer = {};
  /// A field to set to true.
  std::string_view flag = {};
};

struct RouteMatch {
  Route route;
  std::string name;
  Query query;
};

std::optional<RouteMatch> find_route(std::string_view method, const Target& target);

/// The methods that the target has, such as "PUT, GET"; empty if there is no such path.
std::string methods_of(const Target& target);

}  // namespace camrail
