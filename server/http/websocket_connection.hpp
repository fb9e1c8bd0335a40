#pragma once

#include <memory>

#include "camrail/http/beast.hpp"

namespace camrail {

class Service;

/// Answers the upgrade in `request`, and serves envelopes on the WebSocket until either side ends it.
/// It holds `slot` for that long.
void serve_websocket(Socket socket, const HttpRequest& request, Service& service, std::shared_ptr<void> slot);

}  // namespace camrail
