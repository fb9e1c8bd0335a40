#pragma once

#include <functional>
#include <memory>
#include <string>

#include "server/doors/net/asio.hpp"

// After the project's own Asio header, which prepares for it.
#include <boost/beast/core/buffers_prefix.hpp>

namespace boost::asio::ssl {
class context;
}

namespace camrail {

/// A client's socket, with or without TLS, as a stream for Asio and Beast. For the loop's thread only.
///
/// TLS is behind a pointer and takes plain functions as handlers, so that each door is compiled once.
class Stream {
 public:
  using executor_type = Socket::executor_type;
  using Done = std::function<void(ErrorCode, std::size_t)>;

  explicit Stream(Socket socket);
  Stream(Stream&& other) noexcept;
  ~Stream();

  /// From the handshake on, reads and writes are encrypted.
  void use_tls(asio::ssl::context& context);
  /// On the thread of `loop`, which does the handshake's arithmetic and calls `done`.
  void shake_hands(asio::io_context& loop, std::function<void(ErrorCode)> done);
  bool has_tls() const noexcept { return tls_ != nullptr; }

  /// To read or write it directly would break TLS.
  Socket& next_layer() const noexcept { return *socket_; }
  executor_type get_executor() const noexcept { return socket_->get_executor(); }

  /// Such as "tcp://10.0.0.7:51234".
  std::string peer_address(const std::string& door) const;

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (!tls_) return socket_->async_read_some(buffers, std::forward<Handler>(handler));
    asio::mutable_buffer room;
    for (auto next = asio::buffer_sequence_begin(buffers);
         next != asio::buffer_sequence_end(buffers) && room.size() == 0; ++next) {
      room = *next;
    }
    read_tls(room, copyable(std::forward<Handler>(handler)));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (!tls_)
      return socket_->async_write_some(boost::beast::buffers_prefix(kMostWriteBytes, buffers),
                                       std::forward<Handler>(handler));
    asio::buffer_copy(next_record(asio::buffer_size(buffers)), buffers);
    write_record(copyable(std::forward<Handler>(handler)));
  }

 private:
  struct Tls;

  /// A tick must not wait for megabytes to be copied.
  static constexpr std::size_t kMostWriteBytes = 65536;

  template <typename Handler>
  static Done copyable(Handler&& handler) {
    return [shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               ErrorCode error, std::size_t count) { (*shared)(error, count); };
  }

  void read_tls(asio::mutable_buffer room, Done done);
  /// Room for as much of a write as one TLS record holds, so that a header and its payload go together.
  asio::mutable_buffer next_record(std::size_t wanted_bytes);
  void write_record(Done done);

  /// Behind a pointer, as `tls_` refers to it.
  std::unique_ptr<Socket> socket_;
  std::unique_ptr<Tls> tls_;
};

}  // namespace camrail
