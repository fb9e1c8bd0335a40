#include "server/doors/tcp/tcp_connection.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>

#include "camrail/document/framing.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/net/event_loop.hpp"
#include "server/doors/net/waker.hpp"
#include "server/doors/net/watchdog.hpp"
#include "server/sessions/refusals.hpp"
#include "server/sessions/session.hpp"

namespace camrail {
namespace {

/// Small answers are gathered up to this size for one write, and a larger one is cut to it.
constexpr std::size_t kWriteBytes = 65536;

class TcpConnection final : public FrameLane, public std::enable_shared_from_this<TcpConnection> {
 public:
  TcpConnection(Stream stream, Service& service)
      : stream_(std::move(stream)),
        socket_(stream_.next_layer()),
        watchdog_(*this, socket_.get_executor()),
        limits_(service.limits()),
        reader_(0) {
    const bool stranger = service.access().needs_token();
    reader_.set_limit(stranger ? limits_.unauthenticated_bytes : limits_.message_bytes,
                      limits_.flag(stranger ? "--max-unauthenticated-bytes" : "--max-message-bytes"));
  }

  ~TcpConnection() {
    if (session_) session_->close();
  }

  void start(Service& service) {
    watchdog_.start(std::chrono::seconds(limits_.greeting_s));
    const std::string address = stream_.peer_address("tcp");
    try {
      session_ = service.open_session({address, envelope_codec(), waker(*this, socket_.get_executor()),
                                       nullptr, EventLoop::of(socket_.get_executor()).index(), this});
    } catch (const ApiError& refusal) {
      service.connections().turn_away(address, refusal.error());
      return refuse(refusal.error());
    }
    pump();
  }

  void overdue() {
    if (!session_) return close();
    if (input_ended_) return probe();
    refuse((greeted_ ? unfinished_message(limits_) : no_greeting(limits_)).error());
  }

  void woken() {
    if (!session_) return;
    if (const auto eviction = session_->outbox().woken()) return refuse(*eviction);
    pump();
  }

  bool is_idle() const noexcept override { return !writing_ && all_sent() && socket_.is_open(); }

  void write_frame(const Push& frame, std::uint64_t subscription) override {
    static thread_local std::string bytes;
    static thread_local std::string address;
    address.clear();
    append_address(address, subscription, 0);
    bytes.clear();
    append_length(bytes, frame.bytes().size() + address.size());
    bytes.append(frame.bytes()).append(address);
    const ssize_t count =
        stream_.has_tls() ? 0 : ::send(socket_.native_handle(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count == std::ssize(bytes)) return;
    // The usual way meets whatever stopped this.
    unsent_.append(bytes, std::max<ssize_t>(count, 0));
    write();
    if (!writing_) session_->outbox().wake();
  }

 private:
  /// Does what can be done without waiting, then waits for whatever would allow more.
  void pump() {
    bool starved = false;
    try {
      session_->resume();
      starved = feed();
      // The rest has its turn after other connections'.
      if (flush() && (!starved || session_->can_resume())) session_->outbox().wake();
      if (!socket_.is_open() || (input_ended_ && starved && session_->settled() && all_sent()))
        return close();
      if (input_ended_ && session_->busy() && !probed_ && !watchdog_.has_deadline())
        watchdog_.allow(kProbeTime);
      if (!starved || input_ended_) return;
      if ((reader_.mid_message() || long_request_) && !watchdog_.has_deadline()) {
        watchdog_.allow(std::chrono::seconds(limits_.message_s));
      }
      read();
    } catch (const std::exception& refusal) {
      refuse(to_error(refusal));
    }
  }

  /// Gives the session the messages that have come. True if it would take more.
  bool feed() {
    while (session_->wants_input()) {
      if (long_request_) {
        if (long_request_->size() < long_length_) return true;
        session_->receive(std::exchange(long_request_, nullptr));
      } else if (const auto message = reader_.next()) {
        if (!answer_at_once(*message)) session_->receive(*message);
      } else {
        return begin_long_request();
      }
      if (!session_->admitted()) return false;
      if (!std::exchange(greeted_, true))
        reader_.set_limit(limits_.message_bytes, limits_.flag("--max-message-bytes"));
      watchdog_.clear();
    }
    // The client is not to blame while it is not read from.
    if (!input_ended_) watchdog_.clear();
    return false;
  }

  bool begin_long_request() {
    // A read that is under way has its room in the reader.
    if (const auto begun = reading_ ? std::nullopt : reader_.give_up_longer(Session::kLongRequestBytes)) {
      long_request_ = std::make_shared<MessageBuffer>(session_->new_charge());
      long_request_->append(begun->first);
      long_length_ = begun->second;
    }
    return true;
  }

  bool answer_at_once(std::string_view request) {
    if (writing_ || unsent_.size() >= kWriteBytes || !large_.bytes.empty()) return false;
    const std::string_view answer = session_->answer_at_once(request);
    if (!answer.empty()) append_framed(unsent_, answer);
    return !answer.empty();
  }

  /// Sends an envelope with nothing in it, which clients ignore.
  void probe() {
    if (!session_->busy()) return;
    probed_ = true;
    session_->outbox().add({});
    socket_.async_wait(Socket::wait_error, [self = shared_from_this()](ErrorCode) { self->close(); });
    pump();
  }

  /// True if it wrote something and all of it.
  bool flush() {
    bool any = false;
    while (!writing_ && socket_.is_open() && gather()) {
      const bool full = unsent_.size() >= kWriteBytes;
      any = true;
      write();
      // A tick must not wait for megabytes to be copied.
      if (!writing_ && full) asio::post(socket_.get_executor(), write_later());
    }
    return any && !writing_ && all_sent();
  }

  bool all_sent() const { return unsent_.empty() && large_.bytes.empty(); }

  bool gather() {
    while (session_ && large_.bytes.empty() && unsent_.size() < kWriteBytes) {
      auto message = session_->outbox().take();
      if (!message) break;
      if (message->bytes.size() <= kWriteBytes) {
        append_framed(unsent_, message->bytes);
      } else {
        append_length(unsent_, message->bytes.size());
        large_ = std::move(*message);
      }
    }
    if (!large_.bytes.empty() && unsent_.size() < kWriteBytes) gather_large();
    return !unsent_.empty();
  }

  void gather_large() {
    const std::string_view part = std::string_view(large_.bytes).substr(large_gathered_, kWriteBytes);
    unsent_ += part;
    large_gathered_ += part.size();
    if (large_gathered_ < large_.bytes.size()) return;
    std::exchange(large_, {});
    large_gathered_ = 0;
  }

  /// A handler, until which nothing is written.
  std::function<void()> write_later() {
    writing_ = true;
    return [self = shared_from_this()] {
      self->writing_ = false;
      self->go_on();
    };
  }

  void write() {
    if (stream_.has_tls()) return write_tls();
    ErrorCode error;
    const std::size_t count = socket_.write_some(asio::buffer(unsent_) + sent_, error);
    if (error != asio::error::would_block) return wrote(error, count);
    socket_.async_wait(Socket::wait_write, [then = write_later()](ErrorCode) { then(); });
  }

  void write_tls() {
    writing_ = true;
    stream_.async_write_some(asio::buffer(unsent_) + sent_,
                             [self = shared_from_this()](ErrorCode error, std::size_t count) {
                               self->writing_ = false;
                               self->wrote(error, count);
                               self->go_on();
                             });
  }

  void wrote(ErrorCode error, std::size_t count) {
    sent_ += count;
    if (error) {
      socket_.close(error);
    } else if (sent_ == unsent_.size()) {
      unsent_.clear();
      if (unsent_.capacity() > kWriteBytes && large_.bytes.empty()) unsent_.shrink_to_fit();
      sent_ = 0;
    }
  }

  void read() {
    if (reading_) return;
    // No more than has come already, so that a length alone costs nothing.
    const auto room =
        long_request_ ? long_request_->room(std::min({long_length_ - long_request_->size(), kWriteBytes,
                                                      long_request_->size() + Session::kLongRequestBytes}))
                      : reader_.room();
    reading_ = true;
    stream_.async_read_some(
        asio::buffer(room.data(), room.size()),
        [self = shared_from_this(), into = long_request_](ErrorCode error, std::size_t count) {
          self->reading_ = false;
          if (self->session_) into ? into->filled(count) : self->reader_.filled(count);
          self->input_ended_ = error == asio::error::eof;
          if (error && !self->input_ended_) return self->close();
          self->go_on();
        });
  }

  void go_on() {
    if (session_) return pump();
    flush();
    ErrorCode ignored;
    if (all_sent()) socket_.shutdown(Socket::shutdown_send, ignored);
    if (!socket_.is_open() || (input_ended_ && all_sent())) return close();
    if (!input_ended_) read();
  }

  /// Sends the answers that are ready and then `error`, and discards whatever else comes.
  void refuse(const v1::Error& error) {
    long_request_.reset();
    if (session_) {
      while (const auto message = session_->outbox().take()) append_framed(large_.bytes, message->bytes);
      std::exchange(session_, nullptr)->close(error);
    }
    v1::ServerMessage farewell;
    *farewell.mutable_error() = error;
    append_framed(large_.bytes, farewell.SerializeAsString());
    watchdog_.allow(kFarewellTime);
    go_on();
  }

  void close() {
    ErrorCode ignored;
    socket_.close(ignored);
    watchdog_.stop();
    if (session_) std::exchange(session_, nullptr)->close();
  }

  Stream stream_;
  Socket& socket_;
  Watchdog<TcpConnection> watchdog_;
  const Limits& limits_;
  /// Null once the connection is refused or closed.
  std::shared_ptr<Session> session_;
  FrameReader reader_;
  /// While one is coming, which `reader_` then does not see.
  std::shared_ptr<MessageBuffer> long_request_;
  std::size_t long_length_ = 0;
  std::string unsent_;
  std::size_t sent_ = 0;
  /// What must follow `unsent_`, a part at a time: the body of a large answer, or the last words.
  Outgoing large_;
  std::size_t large_gathered_ = 0;
  bool greeted_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool input_ended_ = false;
  bool probed_ = false;
};

}  // namespace

void serve_tcp(Stream stream, Service& service) {
  std::make_shared<TcpConnection>(std::move(stream), service)->start(service);
}

}  // namespace camrail
