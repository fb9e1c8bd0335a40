#pragma once

#include <memory>

#include "camrail/http/beast.hpp"
#include "camrail/net/stream.hpp"
#include "camrail/v1/camrail.pb.h"

namespace camrail {

class Service;

/// Answers the upgrade in `request`, and serves envelopes on the WebSocket until either side ends it.
/// It holds `slot` for that long. `role` is as in `Arrival`.
void serve_websocket(Stream stream, const HttpRequest& request, v1::Role role, Service& service,
                     std::shared_ptr<void> slot);

}  // namespace camrail
