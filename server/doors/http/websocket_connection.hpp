#pragma once

#include <memory>

#include "camrail/v1/camrail.pb.h"
#include "server/doors/http/beast.hpp"
#include "server/doors/net/stream.hpp"
#include "server/sessions/access.hpp"

namespace camrail {

class Service;

/// Answers the upgrade in `request`, and serves envelopes on the WebSocket until either side ends it.
/// It holds `slot` for that long. `grant` is as in `Arrival`.
void serve_websocket(Stream stream, const HttpRequest& request, const GrantPtr& grant, Service& service,
                     std::shared_ptr<void> slot);

}  // namespace camrail
