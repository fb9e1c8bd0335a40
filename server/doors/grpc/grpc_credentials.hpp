#pragma once

#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>

#include <mutex>
#include <optional>
#include <string>

#include "server/doors/net/tls_identity.hpp"

namespace camrail {

/// TLS whose certificate can be replaced while the server runs, which only gRPC's C API offers. It must
/// outlive the server.
class RenewableCredentials final : public grpc::ServerCredentials {
 public:
  explicit RenewableCredentials(TlsIdentity identity);
  ~RenewableCredentials() override;

  /// For the handshakes to come. Any thread.
  void renew(TlsIdentity identity);

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>& /*unused*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override;
  static grpc_ssl_certificate_config_reload_status fetch(void* self,
                                                         grpc_ssl_server_certificate_config** config);

  std::mutex mutex_;
  /// Until gRPC has taken it.
  std::optional<TlsIdentity> next_;
  grpc_server_credentials* credentials_;
};

}  // namespace camrail
