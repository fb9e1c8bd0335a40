#include "server/doors/net/tls_acceptor.hpp"

#include <chrono>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/net/tls_context.hpp"
#include "server/sessions/refusals.hpp"

// After the project's own Asio header, which prepares for it.
#include <boost/asio/ssl/error.hpp>

namespace camrail {
namespace {

struct Handshake {
  Handshake(Socket socket, asio::io_context& loop) : stream(std::move(socket)), deadline(loop) {}

  Stream stream;
  asio::steady_timer deadline;
  bool over = false;
};

void hand_over(Stream stream, std::function<void(Stream)> then) {
  const auto loop = stream.get_executor();
  asio::post(loop,
             [stream = std::move(stream), then = std::move(then)]() mutable { then(std::move(stream)); });
}

/// OpenSSL tells a plain HTTP request from noise.
void answer_plain_http(Socket& socket, ErrorCode cause) {
  if (cause.category() != asio::error::get_ssl_category() ||
      ERR_GET_REASON(cause.value()) != SSL_R_HTTP_REQUEST)
    return;
  constexpr std::string_view kAnswer =
      "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\nContent-Length: "
      "40\r\n\r\n"
      "This port takes only TLS: use https://.\n";
  ErrorCode ignored;
  socket.write_some(asio::buffer(kAnswer), ignored);
  socket.shutdown(Socket::shutdown_send, ignored);
}

}  // namespace

TlsAcceptor::TlsAcceptor(Service& service, asio::io_context& handshakes,
                         const std::optional<TlsIdentity>& identity)
    : service_(service),
      loop_(handshakes),
      context_(identity ? std::make_unique<asio::ssl::context>(server_context(*identity)) : nullptr) {}

TlsAcceptor::~TlsAcceptor() = default;

// OpenSSL counts a context's users, so those who have the old one keep it.
void TlsAcceptor::renew(const TlsIdentity& identity) { *context_ = server_context(identity); }

void TlsAcceptor::open(Socket socket, const std::string& door, std::function<void(Stream)> then) {
  if (!context_) return hand_over(Stream(std::move(socket)), std::move(then));
  const auto handshake = std::make_shared<Handshake>(std::move(socket), loop_);
  const std::string address = handshake->stream.peer_address(door);
  if (handshakes_ >= service_.limits().connections) {
    return service_.connections().turn_away(address, too_many_connections(service_.limits()).error());
  }
  ++handshakes_;
  handshake->stream.use_tls(*context_);
  const auto done = [this, handshake, door, address, then = std::move(then)](ErrorCode error) {
    --handshakes_;
    handshake->deadline.cancel();
    if (std::exchange(handshake->over, true)) {
      service_.connections().turn_away(address, no_greeting(service_.limits()).error());
    } else if (error) {
      if (door == "http") answer_plain_http(handshake->stream.next_layer(), error);
      service_.connections().turn_away(
          address, ApiError(reason::kTlsFailed, "TLS failed: " + error.message()).error());
    } else {
      hand_over(std::move(handshake->stream), then);
    }
  };
  asio::post(loop_, [this, handshake, done] {
    handshake->deadline.expires_after(std::chrono::seconds(service_.limits().greeting_s));
    handshake->deadline.async_wait([handshake](ErrorCode) {
      ErrorCode ignored;
      if (!std::exchange(handshake->over, true)) handshake->stream.next_layer().close(ignored);
    });
    handshake->stream.shake_hands(loop_, done);
  });
}

}  // namespace camrail
