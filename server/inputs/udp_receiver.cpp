#include "server/inputs/udp_receiver.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>
// Boost 1.74's Asio needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/multicast.hpp>
#include <boost/asio/ip/udp.hpp>

namespace camrail {
namespace {

namespace ip = boost::asio::ip;

/// Enough to ride out a stall of seconds, where the system allows so much.
constexpr int kQueueBytes = 4 << 20;

std::string text_of(const ip::udp::endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host, endpoint.port());
}

/// How long a datagram has waited. The system stamps it by the wall clock, which may be set at any time.
std::chrono::nanoseconds age_of(const msghdr& message) {
  const cmsghdr* control = CMSG_FIRSTHDR(&message);
  if (control == nullptr || control->cmsg_type != SCM_TIMESTAMPNS) return {};
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(control), sizeof stamp);
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::seconds(stamp.tv_sec) -
                   std::chrono::nanoseconds(stamp.tv_nsec);
  return std::max<std::chrono::nanoseconds>(age, {});
}

}  // namespace

struct UdpReceiver::State {
  boost::asio::io_context loop;
  ip::udp::socket socket{loop};
  std::array<char, 65536> bytes{};
  Time latest{};
};

UdpReceiver::UdpReceiver(const std::string& host, std::uint16_t port) : state_(std::make_unique<State>()) {
  boost::system::error_code malformed;
  const ip::udp::endpoint endpoint(ip::make_address(host, malformed), port);
  if (malformed) throw std::invalid_argument("not an IP address");
  const bool group = endpoint.address().is_multicast();
  ip::udp::socket& socket = state_->socket;
  try {
    socket.open(endpoint.protocol());
    // Every member of a group gets each datagram, but a shared unicast port would take them from its owner.
    socket.set_option(ip::udp::socket::reuse_address(group));
    socket.set_option(ip::udp::socket::receive_buffer_size(kQueueBytes));
    const int on = 1;
    ::setsockopt(socket.native_handle(), SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
    socket.bind(endpoint);
    if (group) socket.set_option(ip::multicast::join_group(endpoint.address()));
  } catch (const boost::system::system_error& failure) {
    const bool in_use = failure.code() == boost::asio::error::address_in_use;
    throw std::runtime_error(
        fmt::format("cannot listen on {}: {}", text_of(endpoint),
                    in_use ? "the port is in use; stop what holds it, or choose another with --port"
                           : failure.code().message()));
  }
}

UdpReceiver::~UdpReceiver() = default;

std::string UdpReceiver::address() const { return text_of(state_->socket.local_endpoint()); }

std::optional<UdpReceiver::Datagram> UdpReceiver::receive(std::chrono::milliseconds timeout) {
  pollfd readable{state_->socket.native_handle(), POLLIN, 0};
  if (::poll(&readable, 1, static_cast<int>(timeout.count())) <= 0) return std::nullopt;
  iovec buffer{state_->bytes.data(), state_->bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
  ip::udp::endpoint sender;
  msghdr message{};
  message.msg_name = sender.data();
  message.msg_namelen = sender.capacity();
  message.msg_iov = &buffer;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  const ssize_t size = ::recvmsg(readable.fd, &message, MSG_DONTWAIT);
  if (size < 0) return std::nullopt;
  const Time now = std::chrono::steady_clock::now();
  state_->latest = std::max<Time>(state_->latest, now - age_of(message));
  return Datagram{{state_->bytes.data(), static_cast<std::size_t>(size)}, state_->latest, text_of(sender)};
}

}  // namespace camrail
