#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/doors/net/stream.hpp"
#include "server/doors/net/tls_identity.hpp"

namespace camrail {

class Service;

/// Makes a stream of each new socket: at once, or with an identity after the TLS handshake. For the loop's
/// thread only; it must outlive the loop's run.
class TlsAcceptor {
 public:
  TlsAcceptor(Service& service, const std::optional<TlsIdentity>& identity);
  ~TlsAcceptor();

  /// For the handshakes to come. Only if it was made with one.
  void renew(const TlsIdentity& identity);

  /// `then` is not called if the handshake fails or is too slow.
  void open(Socket socket, const std::string& door, std::function<void(Stream)> then);

 private:
  Service& service_;
  /// Null without TLS.
  std::unique_ptr<asio::ssl::context> context_;
  std::size_t handshakes_ = 0;
};

}  // namespace camrail
