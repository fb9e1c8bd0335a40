#pragma once

#include <string>
#include <string_view>

#include "camrail/v1/error.pb.h"
#include "server/doors/http/target.hpp"
#include "server/memory/account.hpp"

namespace camrail {

struct HttpResponse {
  unsigned status = 200;
  std::string_view content_type = "application/json";
  std::string body{};
  /// In place of `body`: one of the page's files, which need no copy.
  std::string_view file{};
  /// With a 405: the methods that would do.
  std::string allow{};
  /// For the body.
  Charge charge{};
};

HttpResponse error_response(const v1::Error& error);

/// For a request that is no call: the page's files, the health check, or else why there is no such thing.
HttpResponse fixed_response(std::string_view method, const Target& target);

}  // namespace camrail
