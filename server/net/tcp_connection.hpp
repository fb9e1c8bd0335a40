#pragma once

#include "camrail/net/asio.hpp"

namespace camrail {

class Service;

/// Serves length-prefixed envelopes on `socket`, on its loop, until either side ends the connection.
void serve_tcp(Socket socket, Service& service);

}  // namespace camrail
