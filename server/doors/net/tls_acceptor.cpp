#include "server/doors/net/tls_acceptor.hpp"

#include <chrono>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/net/tls_context.hpp"
#include "server/sessions/refusals.hpp"

namespace camrail {
namespace {

struct Handshake {
  explicit Handshake(Socket socket) : stream(std::move(socket)), deadline(stream.get_executor()) {}

  Stream stream;
  asio::steady_timer deadline;
  bool over = false;
};

}  // namespace

TlsAcceptor::TlsAcceptor(Service& service, const std::optional<TlsIdentity>& identity)
    : service_(service),
      context_(identity ? std::make_unique<asio::ssl::context>(server_context(*identity)) : nullptr) {}

TlsAcceptor::~TlsAcceptor() = default;

// OpenSSL counts a context's users, so those who have the old one keep it.
void TlsAcceptor::renew(const TlsIdentity& identity) { *context_ = server_context(identity); }

void TlsAcceptor::open(Socket socket, const std::string& door, std::function<void(Stream)> then) {
  if (!context_) return then(Stream(std::move(socket)));
  const auto handshake = std::make_shared<Handshake>(std::move(socket));
  const std::string address = handshake->stream.peer_address(door);
  if (handshakes_ >= service_.limits().connections) {
    return service_.connections().turn_away(address, too_many_connections(service_.limits()).error());
  }
  ++handshakes_;
  handshake->deadline.expires_after(std::chrono::seconds(service_.limits().greeting_s));
  handshake->deadline.async_wait([handshake](ErrorCode) {
    ErrorCode ignored;
    if (!std::exchange(handshake->over, true)) handshake->stream.next_layer().close(ignored);
  });
  handshake->stream.start_tls(*context_, [this, handshake, address, then = std::move(then)](ErrorCode error) {
    --handshakes_;
    handshake->deadline.cancel();
    if (std::exchange(handshake->over, true)) {
      service_.connections().turn_away(address, no_greeting(service_.limits()).error());
    } else if (error) {
      service_.connections().turn_away(
          address, ApiError(reason::kTlsFailed, "TLS failed: " + error.message()).error());
    } else {
      then(std::move(handshake->stream));
    }
  });
}

}  // namespace camrail
