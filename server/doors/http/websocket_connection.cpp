#include "server/doors/http/websocket_connection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/websocket/stream.hpp>
#include <chrono>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/http/json_codec.hpp"
#include "server/doors/net/event_loop.hpp"
#include "server/doors/net/waker.hpp"
#include "server/doors/net/watchdog.hpp"
#include "server/sessions/refusals.hpp"
#include "server/sessions/session.hpp"

namespace camrail {

/// Beast calls this to end a WebSocket's stream.
template <typename Handler>
void async_teardown(beast::role_type role, Stream& stream, Handler&& handler) {
  beast::websocket::async_teardown(role, stream.next_layer(), std::forward<Handler>(handler));
}

namespace {

namespace websocket = beast::websocket;

using std::chrono::seconds;

constexpr std::size_t kMostReadBytes = 65536;

class WebSocketConnection : public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(Stream stream, const GrantPtr& grant, Service& service, std::shared_ptr<void> slot)
      : stream_(std::move(stream)),
        watchdog_(*this, stream_.get_executor()),
        address_(stream_.next_layer().peer_address("ws")),
        grant_(grant),
        service_(service),
        limits_(service.limits()),
        slot_(std::move(slot)) {
    if (!service.access().needs_token()) grant_ = open_grant();
    // A client that sends nothing is pinged halfway through the second time.
    stream_.set_option(websocket::stream_base::timeout{seconds(limits_.greeting_s),
                                                       seconds(2 * limits_.stuck_s),
                                                       /*keep_alive_pings=*/true});
    stream_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(http::field::server, "camrail"); }));
    const bool stranger = !grant && service.access().needs_token();
    stream_.read_message_max(stranger ? limits_.unauthenticated_bytes : longest_message());
    stream_.auto_fragment(false);
  }

  ~WebSocketConnection() {
    if (session_) session_->close();
  }

  void start(const HttpRequest& request) {
    watchdog_.start(seconds(limits_.greeting_s));
    stream_.async_accept(
        request, [self = shared_from_this()](ErrorCode error) { error ? self->close() : self->read(); });
  }

  void woken() {
    if (!session_) return;
    if (const auto eviction = session_->outbox().woken()) return refuse(*eviction);
    pump();
  }

  void overdue() {
    if (ending_) return close();
    refuse((session_ ? unfinished_message(limits_) : no_greeting(limits_)).error());
  }

 private:
  std::size_t longest_message() const { return std::max(limits_.json_bytes, limits_.message_bytes); }

  /// A part at a time, so that memory follows the bytes that have come, and a slow message can be timed.
  void read() {
    if (std::exchange(reading_, true)) return;
    // A short one is read into the same room each time.
    if (!input_) {
      const bool viewer = !grant_ || grant_->role != v1::ROLE_CONTROL;
      input_ = std::make_shared<MessageBuffer>(
          session_ ? session_->new_charge()
                   : Charge(service_.show().account, viewer ? Use::kViewersMessages : Use::kMessages));
    }
    std::span<char> room;
    try {
      room = input_->room(std::clamp(input_->size(), Session::kLongRequestBytes, kMostReadBytes));
    } catch (const std::exception& refusal) {
      input_.reset();
      return refuse(to_error(refusal));
    }
    stream_.async_read_some(asio::buffer(room.data(), room.size()),
                            [self = shared_from_this()](ErrorCode error, std::size_t count) {
                              self->reading_ = false;
                              self->input_->filled(count);
                              if (self->ending_ && !error) return;
                              error ? self->fail(error) : self->on_part();
                            });
  }

  /// At a message that is too long, Beast has already told the client, with the close code 1009.
  void fail(ErrorCode error) {
    if (error == websocket::error::message_too_big) {
      end_session(
          ApiError(reason::kMessageTooLarge,
                   fmt::format("a message is over the limit of {} bytes ({})", stream_.read_message_max(),
                               stream_.read_message_max() == limits_.unauthenticated_bytes
                                   ? "--max-unauthenticated-bytes"
                                   : "--max-json-bytes"))
              .error());
    } else if (error == beast::error::timeout) {
      end_session(ApiError(reason::kSilentClient, "it did not answer a ping").error());
    }
    close();
  }

  void on_part() {
    if (stream_.is_message_done()) return receive();
    if (!watchdog_.has_deadline()) watchdog_.allow(seconds(limits_.message_s));
    read();
  }

  void receive() {
    const std::string_view bytes = input_->bytes();
    try {
      if (!session_) open_session();
      const std::size_t limit = stream_.got_binary() ? limits_.message_bytes : limits_.json_bytes;
      if (bytes.size() > limit) {
        throw ApiError(reason::kMessageTooLarge,
                       fmt::format("a message of {} bytes is over the limit of {} ({})", bytes.size(), limit,
                                   stream_.got_binary() ? "--max-message-bytes" : "--max-json-bytes"));
      }
    } catch (const ApiError& refusal) {
      return refuse(refusal.error());
    }
    if (bytes.size() > Session::kLongRequestBytes) {
      session_->receive(std::move(input_));
    } else {
      session_->receive(bytes);
      input_->clear();
    }
    if (!session_->admitted()) return;
    watchdog_.clear();
    stream_.read_message_max(longest_message());
    pump();
  }

  void open_session() {
    stream_.text(stream_.got_text());
    session_ = service_.open_session({address_, codec(), waker(*this, stream_.get_executor()), grant_,
                                      EventLoop::of(stream_.get_executor()).index()});
  }

  const CodecPtr& codec() const { return stream_.text() ? json_codec() : envelope_codec(); }

  void pump() {
    if (!session_) return;
    session_->resume();
    if (!writing_) {
      if (auto message = session_->outbox().take()) write(std::move(*message));
    }
    if (session_ && session_->wants_input()) read();
  }

  void write(Outgoing message) {
    writing_ = true;
    output_ = std::move(message);
    stream_.async_write(asio::buffer(output_.bytes), [self = shared_from_this()](ErrorCode error,
                                                                                 std::size_t) {
      self->writing_ = false;
      std::exchange(self->output_, {});
      if (error) return self->close();
      if (!self->ending_) return self->pump();
      self->stream_.async_close(websocket::close_code::policy_error, [self](ErrorCode) { self->close(); });
    });
  }

  /// Says why, unless a write is stuck in the way, and closes.
  void refuse(const v1::Error& error) {
    end_session(error);
    if (writing_ || !stream_.is_open()) return close();
    v1::ServerMessage farewell;
    *farewell.mutable_error() = error;
    watchdog_.allow(kFarewellTime);
    write(codec()->encode(farewell));
  }

  void end_session(const v1::Error& cause) {
    if (std::exchange(ending_, true)) return;
    if (!session_) return service_.connections().turn_away(address_, cause);
    std::exchange(session_, nullptr)->close(cause);
  }

  void close() {
    ending_ = true;
    if (session_) std::exchange(session_, nullptr)->close();
    ErrorCode ignored;
    beast::get_lowest_layer(stream_).close(ignored);
    watchdog_.stop();
  }

  websocket::stream<Stream, /*deflateSupported=*/false> stream_;
  Watchdog<WebSocketConnection> watchdog_;
  std::string address_;
  GrantPtr grant_;
  Service& service_;
  const Limits& limits_;
  std::shared_ptr<void> slot_;
  /// From the first message, which settles the encoding, until the connection is ending.
  std::shared_ptr<Session> session_;
  std::shared_ptr<MessageBuffer> input_;
  Outgoing output_;
  bool reading_ = false;
  bool writing_ = false;
  bool ending_ = false;
};

}  // namespace

void serve_websocket(Stream stream, const HttpRequest& request, const GrantPtr& grant, Service& service,
                     std::shared_ptr<void> slot) {
  std::make_shared<WebSocketConnection>(std::move(stream), grant, service, std::move(slot))->start(request);
}

}  // namespace camrail
