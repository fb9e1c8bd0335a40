#pragma once

#include <memory>

#include "server/doors/http/site_policy.hpp"
#include "server/doors/net/stream.hpp"

namespace camrail {

class Service;

/// The page, the API as JSON, and the WebSocket. It must outlive every loop's run.
class HttpDoor {
 public:
  HttpDoor(Service& service, SitePolicy policy) : service_(service), policy_(std::move(policy)) {}

  /// On the stream's loop: serves it until either side ends the connection.
  void adopt(Stream stream);

 private:
  Service& service_;
  SitePolicy policy_;
  /// Every open socket holds a copy, so its use count is one more than their number.
  std::shared_ptr<void> slot_ = std::make_shared<char>();
};

}  // namespace camrail
