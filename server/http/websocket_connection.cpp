#include "camrail/http/websocket_connection.hpp"

#include <fmt/format.h>

#include <boost/beast/websocket/stream.hpp>
#include <chrono>

#include "camrail/http/json_codec.hpp"
#include "camrail/net/listener.hpp"
#include "camrail/net/waker.hpp"
#include "camrail/service/service.hpp"
#include "camrail/service/session.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

namespace websocket = beast::websocket;

/// For the opening and closing handshakes, and for a client to send anything. It is pinged halfway.
constexpr std::chrono::seconds kHandshakeTime{10};
constexpr std::chrono::seconds kSilenceTime{20};
/// A buffer that a large message has grown beyond this is given back.
constexpr std::size_t kIdleBufferBytes = 16384;

class WebSocketConnection : public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(Socket socket, Service& service, std::shared_ptr<void> slot)
      : stream_(std::move(socket)),
        lifeline_(stream_.get_executor()),
        service_(service),
        slot_(std::move(slot)) {
    stream_.set_option(
        websocket::stream_base::timeout{kHandshakeTime, kSilenceTime, /*keep_alive_pings=*/true});
    stream_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(http::field::server, "camrail"); }));
    stream_.read_message_max(service.limits().json_bytes);
    stream_.auto_fragment(false);
  }

  ~WebSocketConnection() {
    if (session_) session_->close();
  }

  void start(const HttpRequest& request) {
    // This wait keeps the connection alive while it is neither reading nor writing.
    lifeline_.expires_at(asio::steady_timer::time_point::max());
    lifeline_.async_wait([self = shared_from_this()](ErrorCode) {});
    stream_.async_accept(
        request, [self = shared_from_this()](ErrorCode error) { error ? self->close() : self->read(); });
  }

  void woken() {
    if (!session_) return;
    if (const auto eviction = session_->outbox().woken()) return refuse(*eviction);
    pump();
  }

 private:
  void read() {
    if (std::exchange(reading_, true)) return;
    stream_.async_read(input_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      self->reading_ = false;
      if (error) return self->close();
      if (!self->ending_) self->receive();
    });
  }

  void receive() {
    const std::string_view bytes(static_cast<const char*>(input_.data().data()), input_.size());
    try {
      if (!session_) open_session();
      if (stream_.got_binary() && bytes.size() > service_.limits().message_bytes) {
        throw ApiError(reason::kMessageTooLarge, fmt::format("a message of {} bytes is over the limit of {}",
                                                             bytes.size(), service_.limits().message_bytes));
      }
    } catch (const ApiError& refusal) {
      return refuse(refusal.error());
    }
    session_->receive(bytes);
    input_.clear();
    if (input_.capacity() > kIdleBufferBytes) input_.shrink_to_fit();
    pump();
  }

  void open_session() {
    stream_.text(stream_.got_text());
    ErrorCode gone;
    const std::string address = "ws://" + address_text(stream_.next_layer().remote_endpoint(gone));
    session_ =
        std::make_shared<Session>(service_, Arrival{address, codec(), waker(*this, stream_.get_executor())});
  }

  const CodecPtr& codec() const { return stream_.text() ? json_codec() : envelope_codec(); }

  void pump() {
    if (!session_) return;
    session_->resume();
    if (!writing_) {
      if (auto message = session_->outbox().take()) write(std::move(message->bytes));
    }
    if (session_->wants_input()) read();
  }

  void write(std::string bytes) {
    writing_ = true;
    output_ = std::move(bytes);
    stream_.async_write(asio::buffer(output_), [self = shared_from_this()](ErrorCode error, std::size_t) {
      self->writing_ = false;
      std::string().swap(self->output_);
      if (error) return self->close();
      if (!self->ending_) return self->pump();
      self->stream_.async_close(websocket::close_code::policy_error, [self](ErrorCode) { self->close(); });
    });
  }

  /// Says why, unless a write is stuck in the way, and closes.
  void refuse(const v1::Error& error) {
    if (writing_) return close();
    end_session();
    v1::ServerMessage farewell;
    *farewell.mutable_error() = error;
    lifeline_.expires_after(kHandshakeTime);
    lifeline_.async_wait([self = shared_from_this()](ErrorCode) { self->close(); });
    write(codec()->encode(farewell).bytes);
  }

  void end_session() {
    ending_ = true;
    if (session_) std::exchange(session_, nullptr)->close();
  }

  void close() {
    end_session();
    ErrorCode ignored;
    stream_.next_layer().close(ignored);
    lifeline_.cancel();
  }

  websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  asio::steady_timer lifeline_;
  Service& service_;
  std::shared_ptr<void> slot_;
  /// From the first message, which settles the encoding, until the connection is ending.
  std::shared_ptr<Session> session_;
  beast::flat_buffer input_;
  std::string output_;
  bool reading_ = false;
  bool writing_ = false;
  bool ending_ = false;
};

}  // namespace

void serve_websocket(Socket socket, const HttpRequest& request, Service& service,
                     std::shared_ptr<void> slot) {
  std::make_shared<WebSocketConnection>(std::move(socket), service, std::move(slot))->start(request);
}

}  // namespace camrail
