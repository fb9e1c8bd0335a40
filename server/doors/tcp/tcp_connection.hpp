#pragma once

#include "server/doors/net/stream.hpp"

namespace camrail {

class Service;

/// Serves length-prefixed envelopes on `stream`, on its loop, until either side ends the connection.
void serve_tcp(Stream stream, Service& service);

}  // namespace camrail
