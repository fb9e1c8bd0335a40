#include "camrail/link/tcp_transport.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>

namespace camrail {

namespace asio = boost::asio;

TcpTransport::TcpTransport(Address address, const std::stop_token& stop)
    : address_(std::move(address)), on_stop_(stop, [this] { io_.stop(); }) {}

void TcpTransport::connect(Deadline deadline) {
  using asio::ip::tcp;
  std::optional<Outcome> outcome;
  tcp::resolver resolver(io_);
  resolver.async_resolve(address_.host, std::to_string(address_.port), tcp::resolver::numeric_service,
                         [&](const Outcome& unresolved, const tcp::resolver::results_type& endpoints) {
                           if (unresolved) {
                             outcome = unresolved;
                             return;
                           }
                           asio::async_connect(
                               socket_, endpoints,
                               [&](const Outcome& result, const tcp::endpoint&) { outcome = result; });
                         });
  Outcome error = await(outcome, deadline);
  if (!error) socket_.set_option(tcp::no_delay(true), error);
  if (error) throw cannot_connect(address_, error.message());
}

void TcpTransport::start_write(std::string_view message) {
  outgoing_.clear();
  append_framed(outgoing_, message);
  writing_ = true;
  write_all(asio::buffer(outgoing_),
            [this](const Outcome& error, std::size_t) { writing_ = error.failed(); });
}

bool TcpTransport::advance(Deadline deadline, std::vector<std::string>& messages) {
  if (io_.stopped()) throw connection_lost(address_, "it was stopped");
  if (!reading_) start_read();
  if (!run_one(deadline)) return false;
  if (read_error_) {
    const std::string cause = is_clean_end(read_error_) ? "the daemon closed it" : read_error_.message();
    throw connection_lost(address_, heard_ || address_.tls
                                        ? cause
                                        : cause + " (if it uses TLS, its address starts with tls://)");
  }
  if (reading_) return true;
  try {
    while (const auto message = next_answer(reader_)) messages.emplace_back(*message);
  } catch (const Refusal& refusal) {
    throw connection_lost(address_, refusal.what());
  }
  return true;
}

void TcpTransport::write_all(asio::const_buffer bytes, Done done) {
  asio::async_write(socket_, bytes, std::move(done));
}

void TcpTransport::read_some(asio::mutable_buffer room, Done done) {
  socket_.async_read_some(room, std::move(done));
}

bool TcpTransport::is_clean_end(const Outcome& outcome) const { return outcome == asio::error::eof; }

TcpTransport::Outcome TcpTransport::await(std::optional<Outcome>& outcome, Deadline deadline) {
  while (!outcome) {
    if (!run_one(deadline)) throw connect_timed_out(address_);
  }
  return *std::exchange(outcome, std::nullopt);
}

bool TcpTransport::run_one(Deadline deadline) {
  return io_.run_one_until(deadline) > 0 || io_.poll_one() > 0;
}

void TcpTransport::start_read() {
  const std::span<char> room = reader_.room();
  reading_ = true;
  read_some(asio::buffer(room.data(), room.size()), [this](const Outcome& error, std::size_t count) {
    reading_ = false;
    heard_ = heard_ || count > 0;
    read_error_ = error;
    reader_.filled(count);
  });
}

std::unique_ptr<Transport> connect_tcp(const Address& address, Deadline deadline,
                                       const std::stop_token& stop) try {
  auto transport = std::make_unique<TcpTransport>(address, stop);
  transport->connect(deadline);
  return transport;
} catch (const boost::system::system_error& failure) {
  throw cannot_connect(address, failure.what());
}

}  // namespace camrail
