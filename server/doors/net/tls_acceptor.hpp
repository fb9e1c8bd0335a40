#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/doors/net/stream.hpp"
#include "server/doors/net/tls_identity.hpp"

namespace camrail {

class Service;

/// Makes a stream of each new socket: at once, or with an identity after the TLS handshake. For the
/// listeners' thread only; it must outlive every loop's run.
class TlsAcceptor {
 public:
  /// Handshakes are done by `handshakes`, whose thread sends no frames.
  TlsAcceptor(Service& service, asio::io_context& handshakes, const std::optional<TlsIdentity>& identity);
  ~TlsAcceptor();

  /// For the handshakes to come. Only if it was made with one.
  void renew(const TlsIdentity& identity);

  /// `then` is called on the socket's own loop, but not if the handshake fails or is too slow.
  void open(Socket socket, const std::string& door, std::function<void(Stream)> then);

 private:
  Service& service_;
  asio::io_context& loop_;
  /// Null without TLS.
  std::unique_ptr<asio::ssl::context> context_;
  std::atomic<std::size_t> handshakes_ = 0;
};

}  // namespace camrail
