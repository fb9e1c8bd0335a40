#include "server/doors/grpc/grpc_credentials.hpp"

#include <grpc/grpc.h>

#include <utility>

namespace camrail {

RenewableCredentials::RenewableCredentials(TlsIdentity identity)
    : next_(std::move(identity)),
      credentials_(grpc_ssl_server_credentials_create_with_options(
          grpc_ssl_server_credentials_create_options_using_config_fetcher(
              GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, fetch, this))) {}

RenewableCredentials::~RenewableCredentials() { grpc_server_credentials_release(credentials_); }

void RenewableCredentials::renew(TlsIdentity identity) {
  const std::lock_guard lock(mutex_);
  next_ = std::move(identity);
}

int RenewableCredentials::AddPortToServer(const std::string& address, grpc_server* server) {
  return grpc_server_add_http2_port(server, address.c_str(), credentials_);
}

/// gRPC asks when the port is added, and before each handshake.
grpc_ssl_certificate_config_reload_status RenewableCredentials::fetch(
    void* self, grpc_ssl_server_certificate_config** config) {
  auto& credentials = *static_cast<RenewableCredentials*>(self);
  const std::lock_guard lock(credentials.mutex_);
  const std::optional<TlsIdentity> identity = std::exchange(credentials.next_, std::nullopt);
  if (!identity) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
  const grpc_ssl_pem_key_cert_pair pair{identity->key.c_str(), identity->certificates.c_str()};
  // It aborts without authorities for clients, though it never asks a client for a certificate.
  *config = grpc_ssl_server_certificate_config_create(pair.cert_chain, &pair, 1);
  return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
}

}  // namespace camrail
