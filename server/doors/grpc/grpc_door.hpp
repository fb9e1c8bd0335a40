#pragma once

#include <memory>
#include <optional>

#include "server/doors/net/tls_identity.hpp"

namespace camrail {

class Service;

/// The gRPC server, with reflection and health, on a thread of its own.
///
/// It has no port: it is handed accepted sockets. gRPC's own listener shares a port in silence, hides why a
/// bind failed, and dies for good when descriptors run out.
class GrpcDoor {
 public:
  GrpcDoor(Service& service, const std::optional<TlsIdentity>& identity);

  /// Ends every open call, and waits only briefly for their clients.
  ~GrpcDoor();

  /// For the handshakes to come. Only if it was made with one.
  void renew(const TlsIdentity& identity);

  /// Takes over a connected, non-blocking socket.
  void adopt(int descriptor);

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace camrail
