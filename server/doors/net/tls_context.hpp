#pragma once

#include "server/doors/net/asio.hpp"
#include "server/doors/net/tls_identity.hpp"

// After the project's own Asio header, which prepares for it.
#include <boost/asio/ssl/context.hpp>

namespace camrail {

/// For TLS 1.2 and later. Throws, naming the flag, if OpenSSL will not take `identity`.
asio::ssl::context server_context(const TlsIdentity& identity);

}  // namespace camrail
