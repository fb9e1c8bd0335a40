#include "tests/support/proxy.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "camrail/document/framing.hpp"
#include "camrail/document/limits.hpp"

namespace camrail::test {
namespace {

using Steady = std::chrono::steady_clock;

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero{}};
}

int open_socket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

/// Waits for bytes or the end of `socket`, but not past `deadline`. A negative socket never has either.
bool readable(int socket, Steady::time_point deadline) {
  const std::int64_t ns =
      std::max<std::int64_t>(std::chrono::nanoseconds(deadline - Steady::now()).count(), 0);
  const timespec wait{ns / 1'000'000'000, ns % 1'000'000'000};
  pollfd watched{socket, POLLIN, 0};
  return ppoll(&watched, 1, &wait, nullptr) > 0;
}

std::string rewritten(FrameReader& reader, const ProxyOptions& options) {
  std::string bytes;
  while (const auto whole = reader.next()) {
    v1::ServerMessage message;
    message.ParseFromString(std::string(*whole));
    options.rewrite(message);
    append_framed(bytes, message.SerializeAsString());
  }
  return bytes;
}

}  // namespace

Proxy::Proxy(std::uint16_t target_port, ProxyOptions options)
    : target_port_(target_port), options_(std::move(options)), listener_(open_socket()) {
  sockaddr_in endpoint = loopback(0);
  auto* generic = reinterpret_cast<sockaddr*>(&endpoint);
  socklen_t size = sizeof endpoint;
  if (bind(listener_, generic, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
      getsockname(listener_, generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "the proxy cannot listen");
  }
  port_ = ntohs(endpoint.sin_port);
  acceptor_ = std::jthread([this](const std::stop_token& stop) { accept_all(stop); });
}

Proxy::~Proxy() {
  acceptor_.request_stop();
  shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  close(listener_);
}

std::string Proxy::address(const std::string& door) const {
  return door + "://127.0.0.1:" + std::to_string(port_);
}

void Proxy::accept_all(const std::stop_token& stop) {
  std::vector<int> sockets;
  std::vector<std::jthread> carriers;
  std::mt19937 seeds(options_.seed);
  while (!stop.stop_requested()) {
    const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) continue;
    const int server = open_socket();
    for (const int on = 1; const int end : {client, server}) {
      setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      sockets.push_back(end);
    }
    const sockaddr_in target = loopback(target_port_);
    if (connect(server, reinterpret_cast<const sockaddr*>(&target), sizeof target) != 0) {
      shutdown(client, SHUT_RDWR);
      continue;
    }
    carriers.emplace_back(&Proxy::carry, this, client, server, seeds(), era_.load(), false);
    carriers.emplace_back(&Proxy::carry, this, server, client, seeds(), era_.load(), bool(options_.rewrite));
  }
  for (const int end : sockets) shutdown(end, SHUT_RDWR);
  carriers.clear();
  for (const int end : sockets) close(end);
}

/// One direction of one connection, until its end.
void Proxy::carry(int from, int to, std::uint32_t seed, int era, bool rewriting) const {
  const auto live = [&] { return era % 2 == 0 && era == era_; };
  std::mt19937 random(seed);
  std::uniform_int_distribution<std::int64_t> jitter_us(0, options_.jitter.count());
  std::deque<std::pair<Steady::time_point, std::string>> held;
  FrameReader reader(Limits{}.message_bytes);
  while (from >= 0 || !held.empty()) {
    if (!held.empty() && held.front().first <= Steady::now()) {
      if (live()) send(to, held.front().second.data(), held.front().second.size(), MSG_NOSIGNAL);
      held.pop_front();
    } else if (readable(from, held.empty() ? Steady::now() + std::chrono::hours(1) : held.front().first)) {
      const std::span<char> room = reader.room();
      const ssize_t count = read(from, room.data(), room.size());
      if (count <= 0) {
        from = -1;
        continue;
      }
      if (rewriting) reader.filled(count);
      held.emplace_back(Steady::now() + options_.delay + std::chrono::microseconds(jitter_us(random)),
                        rewriting ? rewritten(reader, options_) : std::string(room.data(), count));
    }
  }
  if (live()) shutdown(to, SHUT_WR);
}

}  // namespace camrail::test
