// Boost 1.74's Asio needs <utility> first.
#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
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
  TcpTransport(Address address, Deadline deadline, const std::stop_token& stop)
      : address_(std::move(address)), on_stop_(stop, [this] { io_.stop(); }) {
    connect(deadline);
  }

  void start_write(std::string_view message) override {
    outgoing_.clear();
    append_framed(outgoing_, message);
    writing_ = true;
    asio::async_write(socket_, asio::buffer(outgoing_),
                      [this](const error_code& error, std::size_t) { writing_ = error.failed(); });
  }

  bool writing() const noexcept override { return writing_; }

  bool advance(Deadline deadline, std::vector<std::string>& messages) override {
    if (io_.stopped()) throw connection_lost(address_, "it was stopped");
    if (!reading_) start_read();
    if (!run_one(deadline)) return false;
    if (read_error_) {
      throw connection_lost(address_,
                            read_error_ == asio::error::eof ? "the daemon closed it" : read_error_.message());
    }
    if (!reading_) cut_messages(messages);
    return true;
  }

 private:
  bool run_one(Deadline deadline) { return io_.run_one_until(deadline) > 0 || io_.poll_one() > 0; }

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
                                 [&](const error_code& error, const tcp::endpoint&) { outcome = error; });
                           });
    while (!outcome) {
      if (!run_one(deadline)) throw connect_timed_out(address_);
    }
    if (!*outcome) socket_.set_option(tcp::no_delay(true), *outcome);
    if (*outcome) throw cannot_connect(address_, outcome->message());
  }

  void start_read() {
    const std::span<char> room = reader_.room();
    reading_ = true;
    socket_.async_read_some(asio::buffer(room.data(), room.size()),
                            [this](const error_code& error, std::size_t count) {
                              reading_ = false;
                              read_error_ = error;
                              reader_.filled(count);
                            });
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
  error_code read_error_;
  asio::io_context io_{1};
  asio::executor_work_guard<asio::io_context::executor_type> never_idle_{io_.get_executor()};
  tcp::socket socket_{io_};
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

std::unique_ptr<Transport> connect_tcp(const Address& address, Deadline deadline,
                                       const std::stop_token& stop) {
  try {
    return std::make_unique<TcpTransport>(address, deadline, stop);
  } catch (const boost::system::system_error& failure) {
    throw cannot_connect(address, failure.what());
  }
}

}  // namespace camrail
