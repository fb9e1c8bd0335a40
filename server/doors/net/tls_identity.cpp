#include "server/doors/net/tls_identity.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "camrail/wire/small_file.hpp"
#include "server/doors/net/tls_context.hpp"

namespace camrail {

TlsIdentity TlsIdentity::read(const std::filesystem::path& certificate_file,
                              const std::filesystem::path& key_file) {
  TlsIdentity identity{read_small_file(certificate_file), read_small_file(key_file)};
  server_context(identity);
  return identity;
}

asio::ssl::context server_context(const TlsIdentity& identity) {
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  // OpenSSL would ask for a passphrase at the terminal.
  context.set_password_callback(
      [](std::size_t, asio::ssl::context::password_purpose) { return std::string(); });
  ErrorCode error;
  if (context.use_certificate_chain(asio::buffer(identity.certificates), error)) {
    throw std::runtime_error(fmt::format("--tls-cert must hold a certificate as PEM: {}", error.message()));
  }
  if (context.use_private_key(asio::buffer(identity.key), asio::ssl::context::pem, error) ||
      SSL_CTX_check_private_key(context.native_handle()) != 1) {
    throw std::runtime_error("--tls-key must hold the key of that certificate, as PEM with no passphrase");
  }
  return context;
}

}  // namespace camrail
