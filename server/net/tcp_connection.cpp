#include "camrail/net/tcp_connection.hpp"

#include <chrono>
#include <memory>
#include <string>

#include "camrail/net/listener.hpp"
#include "camrail/net/waker.hpp"
#include "camrail/service/service.hpp"
#include "camrail/service/session.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/framing.hpp"

namespace camrail {
namespace {

/// Small answers are gathered up to this size for one write.
constexpr std::size_t kWriteBytes = 65536;
/// How long a refused client has to read why. Closing on unread input would reset the connection instead.
constexpr std::chrono::seconds kFarewellTime{2};

class TcpConnection : public std::enable_shared_from_this<TcpConnection> {
 public:
  TcpConnection(Socket socket, Service& service)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        reader_(service.limits().message_bytes) {}

  ~TcpConnection() {
    if (session_) session_->close();
  }

  void start(Service& service) {
    try {
      ErrorCode gone;
      const std::string address = "tcp://" + address_text(socket_.remote_endpoint(gone));
      session_ = std::make_shared<Session>(
          service, Arrival{address, envelope_codec(), waker(*this, socket_.get_executor())});
    } catch (const ApiError& refusal) {
      return refuse(refusal.error());
    }
    close_at(asio::steady_timer::time_point::max());
    pump();
  }

  void woken() {
    if (!session_) return;
    if (const auto eviction = session_->outbox().woken()) return refuse(*eviction);
    pump();
  }

 private:
  /// Does all that can be done without waiting, then waits for whatever would allow more.
  void pump() {
    bool starved = false;
    try {
      do {
        session_->resume();
        starved = feed();
      } while (flush() && (!starved || session_->can_resume()));
    } catch (const ApiError& refusal) {
      return refuse(refusal.error());
    }
    if (!socket_.is_open() || (input_ended_ && starved && session_->settled() && unsent_.empty()))
      return close();
    if (starved && !input_ended_) read();
  }

  /// Gives the session the messages that have come. True if it would take more.
  bool feed() {
    while (session_->wants_input()) {
      const auto message = reader_.next();
      if (!message) return true;
      session_->receive(*message);
    }
    return false;
  }

  /// True if it wrote something and all of it.
  bool flush() {
    bool wrote = false;
    while (!writing_ && socket_.is_open() && gather()) {
      wrote = true;
      write();
    }
    return wrote && unsent_.empty();
  }

  bool gather() {
    while (session_ && unsent_.size() < kWriteBytes) {
      const auto message = session_->outbox().take();
      if (!message) break;
      append_framed(unsent_, message->bytes);
    }
    return !unsent_.empty();
  }

  void write() {
    ErrorCode error;
    sent_ += socket_.write_some(asio::buffer(unsent_) + sent_, error);
    if (error && error != asio::error::would_block) {
      socket_.close(error);
    } else if (sent_ == unsent_.size()) {
      unsent_.clear();
      if (unsent_.capacity() > kWriteBytes) unsent_.shrink_to_fit();
      sent_ = 0;
    } else if (error) {
      writing_ = true;
      socket_.async_wait(Socket::wait_write, [self = shared_from_this()](ErrorCode) {
        self->writing_ = false;
        self->go_on();
      });
    }
  }

  void read() {
    if (std::exchange(reading_, true)) return;
    const auto room = reader_.room();
    socket_.async_read_some(asio::buffer(room.data(), room.size()),
                            [self = shared_from_this()](ErrorCode error, std::size_t count) {
                              self->reading_ = false;
                              if (self->session_) self->reader_.filled(count);
                              self->input_ended_ = error == asio::error::eof;
                              if (error && !self->input_ended_) return self->close();
                              self->go_on();
                            });
  }

  void go_on() {
    if (session_) return pump();
    flush();
    ErrorCode ignored;
    if (unsent_.empty()) socket_.shutdown(Socket::shutdown_send, ignored);
    if (!socket_.is_open() || (input_ended_ && unsent_.empty())) return close();
    if (!input_ended_) read();
  }

  /// Sends the answers that are ready and then `error`, and discards whatever else comes.
  void refuse(const v1::Error& error) {
    if (session_) {
      while (const auto message = session_->outbox().take()) append_framed(unsent_, message->bytes);
      std::exchange(session_, nullptr)->close();
    }
    v1::ServerMessage farewell;
    *farewell.mutable_error() = error;
    append_framed(unsent_, farewell.SerializeAsString());
    close_at(std::chrono::steady_clock::now() + kFarewellTime);
    go_on();
  }

  /// The wait also keeps the connection alive while it is neither reading nor writing.
  void close_at(asio::steady_timer::time_point deadline) {
    deadline_.expires_at(deadline);
    deadline_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled) self->close();
    });
  }

  void close() {
    ErrorCode ignored;
    socket_.close(ignored);
    deadline_.cancel();
    if (session_) std::exchange(session_, nullptr)->close();
  }

  Socket socket_;
  asio::steady_timer deadline_;
  /// Null once the connection is refused or closed.
  std::shared_ptr<Session> session_;
  FrameReader reader_;
  std::string unsent_;
  std::size_t sent_ = 0;
  bool reading_ = false;
  bool writing_ = false;
  bool input_ended_ = false;
};

}  // namespace

void serve_tcp(Socket socket, Service& service) {
  std::make_shared<TcpConnection>(std::move(socket), service)->start(service);
}

}  // namespace camrail
