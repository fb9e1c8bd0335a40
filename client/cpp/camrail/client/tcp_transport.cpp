// Boost 1.74's Asio needs <utility> first.
#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <functional>
#include <optional>

#include "camrail/client/transport.hpp"
#include "camrail/wire/framing.hpp"
#include "camrail/wire/limits.hpp"

namespace camrail {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Handlers run only within this object's own calls, so none outlives it.
class TcpTransport final : public Transport {
 public:
  TcpTransport(Address address, const Credentials& credentials, Deadline deadline,
               const std::stop_token& stop)
      : address_(std::move(address)), on_stop_(stop, [this] { io_.stop(); }) {
    if (address_.tls) prepare_tls(trusted_certificates(credentials));
    connect(deadline);
  }

  void start_write(std::string_view message) override {
    outgoing_.clear();
    append_framed(outgoing_, message);
    writing_ = true;
    const auto done = [this](const error_code& error, std::size_t) { writing_ = error.failed(); };
    tls_ ? asio::async_write(*tls_, asio::buffer(outgoing_), done)
         : asio::async_write(socket_, asio::buffer(outgoing_), done);
  }

  bool writing() const noexcept override { return writing_; }

  bool advance(Deadline deadline, std::vector<std::string>& messages) override {
    if (io_.stopped()) throw connection_lost(address_, "it was stopped");
    if (!reading_) start_read();
    if (!run_one(deadline)) return false;
    if (read_error_) throw connection_lost(address_, cause_of_end());
    if (!reading_) cut_messages(messages);
    return true;
  }

 private:
  bool run_one(Deadline deadline) { return io_.run_one_until(deadline) > 0 || io_.poll_one() > 0; }

  std::string cause_of_end() const {
    const bool closed = read_error_ == asio::error::eof || read_error_ == asio::ssl::error::stream_truncated;
    const std::string cause = closed ? "the daemon closed it" : read_error_.message();
    return heard_ || tls_ ? cause : cause + " (if it uses TLS, its address starts with tls://)";
  }

  void prepare_tls(const std::string& trusted) {
    asio::ssl::context context(asio::ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    trusted.empty() ? context.set_default_verify_paths()
                    : context.add_certificate_authority(asio::buffer(trusted));
    context.set_verify_mode(asio::ssl::verify_peer);
    // The stream keeps its own reference to the context.
    SSL* const ssl = tls_.emplace(socket_, context).native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), address_.host.c_str()) == 1) return;
    if (SSL_set1_host(ssl, address_.host.c_str()) != 1)
      throw cannot_connect(address_, "TLS refuses that name");
    SSL_set_tlsext_host_name(ssl, address_.host.c_str());
  }

  error_code await(std::optional<error_code>& outcome, Deadline deadline) {
    while (!outcome) {
      if (!run_one(deadline)) throw connect_timed_out(address_);
    }
    return *std::exchange(outcome, std::nullopt);
  }

  void connect(Deadline deadline) {
    std::optional<error_code> outcome;
    tcp::resolver resolver(io_);
    resolver.async_resolve(address_.host, std::to_string(address_.port), tcp::resolver::numeric_service,
                           [&](const error_code& unresolved, const tcp::resolver::results_type& endpoints) {
                             if (unresolved) {
                               outcome = unresolved;
                               return;
                             }
                             asio::async_connect(
                                 socket_, endpoints,
                                 [&](const error_code& result, const tcp::endpoint&) { outcome = result; });
                           });
    error_code error = await(outcome, deadline);
    if (!error) socket_.set_option(tcp::no_delay(true), error);
    if (error) throw cannot_connect(address_, error.message());
    if (!tls_) return;
    tls_->async_handshake(asio::ssl::stream_base::client,
                          [&](const error_code& result) { outcome = result; });
    error = await(outcome, deadline);
    if (!error) return;
    const long verdict = SSL_get_verify_result(tls_->native_handle());
    throw cannot_connect(address_,
                         verdict == X509_V_OK ? error.message() : X509_verify_cert_error_string(verdict));
  }

  void start_read() {
    const std::span<char> room = reader_.room();
    const auto buffer = asio::buffer(room.data(), room.size());
    const auto done = [this](const error_code& error, std::size_t count) {
      reading_ = false;
      heard_ = heard_ || count > 0;
      read_error_ = error;
      reader_.filled(count);
    };
    reading_ = true;
    tls_ ? tls_->async_read_some(buffer, done) : socket_.async_read_some(buffer, done);
  }

  void cut_messages(std::vector<std::string>& messages) {
    try {
      while (const auto message = reader_.next()) messages.emplace_back(*message);
    } catch (const ApiError&) {
      throw connection_lost(address_, "what answers there is not a camrail TCP door");
    }
  }

  Address address_;
  FrameReader reader_{Limits{}.message_bytes};
  std::string outgoing_;
  bool writing_ = false;
  bool reading_ = false;
  bool heard_ = false;
  error_code read_error_;
  asio::io_context io_{1};
  asio::executor_work_guard<asio::io_context::executor_type> never_idle_{io_.get_executor()};
  tcp::socket socket_{io_};
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

std::unique_ptr<Transport> connect_tcp(const Address& address, const Credentials& credentials,
                                       Deadline deadline, const std::stop_token& stop) {
  try {
    return std::make_unique<TcpTransport>(address, credentials, deadline, stop);
  } catch (const boost::system::system_error& failure) {
    throw cannot_connect(address, failure.what());
  }
}

}  // namespace camrail
