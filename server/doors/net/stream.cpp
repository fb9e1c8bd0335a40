#include "server/doors/net/stream.hpp"

#include <algorithm>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/ssl/stream.hpp>

#include "server/doors/net/listener.hpp"

namespace camrail {

struct Stream::Tls {
  Tls(Socket& socket, asio::ssl::context& context) : stream(socket, context) {}

  asio::ssl::stream<Socket&> stream;
  std::string record;
};

Stream::Stream(Socket socket) : socket_(std::make_unique<Socket>(std::move(socket))) {}
Stream::Stream(Stream&& other) noexcept = default;
Stream::~Stream() = default;

void Stream::use_tls(asio::ssl::context& context) { tls_ = std::make_unique<Tls>(*socket_, context); }

void Stream::shake_hands(asio::io_context& loop, std::function<void(ErrorCode)> done) {
  tls_->stream.async_handshake(asio::ssl::stream_base::server, asio::bind_executor(loop, std::move(done)));
}

std::string Stream::peer_address(const std::string& door) const {
  ErrorCode gone;
  return door + "://" + address_text(socket_->remote_endpoint(gone));
}

void Stream::read_tls(asio::mutable_buffer room, Done done) {
  tls_->stream.async_read_some(room, [done = std::move(done)](ErrorCode error, std::size_t count) {
    // Every message has a length, so an end that TLS did not announce cannot cut one short unnoticed.
    done(error == asio::ssl::error::stream_truncated ? asio::error::eof : error, count);
  });
}

asio::mutable_buffer Stream::next_record(std::size_t wanted_bytes) {
  tls_->record.resize(std::min<std::size_t>(wanted_bytes, SSL3_RT_MAX_PLAIN_LENGTH));
  return asio::buffer(tls_->record);
}

void Stream::write_record(Done done) {
  tls_->stream.async_write_some(asio::buffer(tls_->record), std::move(done));
}

}  // namespace camrail
