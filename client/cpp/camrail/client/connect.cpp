#include "camrail/client/connect.hpp"

#include <algorithm>
#include <system_error>

#include "camrail/link/tcp_transport.hpp"
#include "camrail/wire/small_file.hpp"

// After the transport's header, which prepares for Asio.
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>

namespace camrail {
namespace {

namespace asio = boost::asio;

class TlsTransport final : public TcpTransport {
 public:
  TlsTransport(const Address& to, const std::string& trusted, const std::stop_token& stop)
      : TcpTransport(to, stop) {
    asio::ssl::context context(asio::ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    trusted.empty() ? context.set_default_verify_paths()
                    : context.add_certificate_authority(asio::buffer(trusted));
    context.set_verify_mode(asio::ssl::verify_peer);
    // The stream keeps its own reference to the context.
    SSL* const ssl = tls_.emplace(socket(), context).native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), to.host.c_str()) == 1) return;
    if (SSL_set1_host(ssl, to.host.c_str()) != 1) throw cannot_connect(to, "TLS refuses that name");
    SSL_set_tlsext_host_name(ssl, to.host.c_str());
  }

  void shake_hands(Deadline deadline) {
    std::optional<Outcome> outcome;
    tls_->async_handshake(asio::ssl::stream_base::client, [&](const Outcome& result) { outcome = result; });
    const Outcome error = await(outcome, deadline);
    if (!error) return;
    const long verdict = SSL_get_verify_result(tls_->native_handle());
    throw cannot_connect(address(),
                         verdict == X509_V_OK ? error.message() : X509_verify_cert_error_string(verdict));
  }

 private:
  void write_all(asio::const_buffer bytes, Done done) override {
    asio::async_write(*tls_, bytes, std::move(done));
  }
  void read_some(asio::mutable_buffer room, Done done) override {
    tls_->async_read_some(room, std::move(done));
  }
  bool is_clean_end(const Outcome& outcome) const override {
    return TcpTransport::is_clean_end(outcome) || outcome == asio::ssl::error::stream_truncated;
  }

  std::optional<asio::ssl::stream<asio::ip::tcp::socket&>> tls_;
};

std::unique_ptr<Transport> connect_tls(const Address& address, const Credentials& credentials,
                                       Deadline deadline, const std::stop_token& stop) try {
  auto transport = std::make_unique<TlsTransport>(address, trusted_certificates(credentials), stop);
  transport->connect(deadline);
  transport->shake_hands(deadline);
  return transport;
} catch (const boost::system::system_error& failure) {
  throw cannot_connect(address, failure.what());
}

}  // namespace

std::unique_ptr<Transport> connect_door(const Address& address, const Credentials& credentials,
                                        Deadline deadline, const std::stop_token& stop) {
  // gRPC would end the process at anything else in a header.
  if (!std::ranges::all_of(credentials.token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw Refusal::invalid("a token is printable ASCII, with no spaces", "token");
  }
  if (address.door == Address::Door::kGrpc) return connect_grpc(address, credentials, deadline, stop);
  return address.tls ? connect_tls(address, credentials, deadline, stop)
                     : connect_tcp(address, deadline, stop);
}

std::string trusted_certificates(const Credentials& credentials) try {
  if (credentials.ca_file.empty()) return {};
  std::string pem = read_small_file(credentials.ca_file);
  if (pem.find("-----BEGIN CERTIFICATE-----") != std::string::npos) return pem;
  throw Refusal::invalid(in_quotes(credentials.ca_file) + " holds no certificate as PEM", "ca_file");
} catch (const std::system_error& failure) {
  throw Refusal::invalid(failure.what(), "ca_file");
}

}  // namespace camrail
