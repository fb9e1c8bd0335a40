#include "camrail/net/listener.hpp"

#include <chrono>
#include <stdexcept>

#include "camrail/service/log.hpp"

namespace camrail {

std::string address_text(const Endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host, endpoint.port());
}

Listener::Listener(asio::io_context& loop, const Endpoint& endpoint, const std::string& port_flag,
                   std::function<void(Socket)> on_accept)
    : acceptor_(loop), retry_(loop), on_accept_(std::move(on_accept)) {
  try {
    acceptor_ = asio::ip::tcp::acceptor(loop, endpoint);
  } catch (const boost::system::system_error& failure) {
    const bool in_use = failure.code() == asio::error::address_in_use;
    throw std::runtime_error(fmt::format(
        "cannot listen on {}: {}", address_text(endpoint),
        in_use ? fmt::format("the port is in use; stop what holds it, or choose another with {}", port_flag)
               : failure.code().message()));
  }
  accept();
}

std::string Listener::address() const { return address_text(acceptor_.local_endpoint()); }

void Listener::accept() {
  acceptor_.async_accept([this](ErrorCode error, Socket socket) {
    if (error == asio::error::operation_aborted) return;
    if (error) {
      log_warning("cannot accept a connection on {}: {}", address(), error.message());
      retry_.expires_after(std::chrono::milliseconds(250));
      return retry_.async_wait([this](ErrorCode cancelled) {
        if (!cancelled) accept();
      });
    }
    socket.set_option(asio::ip::tcp::no_delay(true), error);
    if (!error) socket.non_blocking(true, error);
    if (!error) on_accept_(std::move(socket));
    accept();
  });
}

}  // namespace camrail
