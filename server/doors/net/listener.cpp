#include "server/doors/net/listener.hpp"

#include <netinet/tcp.h>

#include <chrono>
#include <stdexcept>

#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

void tune(int socket, std::chrono::milliseconds patience) {
  const auto set = [socket](int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  // Frames should wait in the outbox, where a newer one can replace them, and not in the kernel.
  set(IPPROTO_TCP, TCP_NOTSENT_LOWAT, 16384);
  // A client that vanishes, or takes no byte of what waits for it, is closed after `patience`.
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, static_cast<int>(patience.count() / 2000));
  set(IPPROTO_TCP, TCP_KEEPINTVL, 1);
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, static_cast<int>(patience.count()));
}

}  // namespace

std::string address_text(const Endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host, endpoint.port());
}

std::runtime_error cannot_listen(const std::string& address, const std::string& port_flag, ErrorCode cause) {
  const bool in_use = cause == asio::error::address_in_use;
  return std::runtime_error(fmt::format(
      "cannot listen on {}: {}", address,
      in_use ? fmt::format("the port is in use; stop what holds it, or choose another with {}", port_flag)
             : cause.message()));
}

Listener::Listener(asio::io_context& loop, const Endpoint& endpoint, const std::string& port_flag,
                   const Limits& limits, std::function<asio::io_context&()> next_loop,
                   std::function<void(Socket)> on_accept)
    : acceptor_(loop),
      retry_(loop),
      patience_(2 * limits.stuck_s),
      next_loop_(std::move(next_loop)),
      on_accept_(std::move(on_accept)) {
  try {
    acceptor_ = asio::ip::tcp::acceptor(loop, endpoint);
  } catch (const boost::system::system_error& failure) {
    throw cannot_listen(address_text(endpoint), port_flag, failure.code());
  }
  accept();
}

std::string Listener::address() const { return address_text(acceptor_.local_endpoint()); }

void Listener::accept() {
  acceptor_.async_accept(Socket::executor_type(next_loop_().get_executor()),
                         [this](ErrorCode error, Socket socket) {
                           if (error == asio::error::operation_aborted) return;
                           if (error) {
                             log_warning("cannot accept a connection on {}: {}", address(), error.message());
                             retry_.expires_after(std::chrono::milliseconds(250));
                             return retry_.async_wait([this](ErrorCode cancelled) {
                               if (!cancelled) accept();
                             });
                           }
                           tune(socket.native_handle(), patience_);
                           socket.non_blocking(true, error);
                           if (!error) on_accept_(std::move(socket));
                           accept();
                         });
}

}  // namespace camrail
