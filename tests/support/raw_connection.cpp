#include "tests/support/raw_connection.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>

#include "tests/support/process.hpp"

namespace camrail::test {

RawConnection::RawConnection(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect");
  }
  const timeval second{1, 0};
  const timeval patience{kPatience.count(), 0};
  ::setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &second, sizeof second);
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

RawConnection::~RawConnection() { ::close(socket_); }

bool RawConnection::send_bytes(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool RawConnection::send(const v1::ClientMessage& request) const {
  std::string framed;
  append_framed(framed, request.SerializeAsString());
  return send_bytes(framed);
}

void RawConnection::end_input() const { ::shutdown(socket_, SHUT_WR); }

std::optional<v1::ServerMessage> RawConnection::receive() {
  std::optional<std::string_view> bytes;
  while (!(bytes = reader_.next())) {
    const auto room = reader_.room();
    const ssize_t count = ::recv(socket_, room.data(), room.size(), 0);
    if (count < 0 && errno == EAGAIN) throw std::runtime_error("the daemon did not answer");
    if (count <= 0) return std::nullopt;
    reader_.filled(count);
  }
  v1::ServerMessage message;
  if (!message.ParseFromString(std::string(*bytes))) throw std::runtime_error("the answer does not parse");
  return message;
}

}  // namespace camrail::test
