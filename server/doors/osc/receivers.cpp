#include "server/doors/osc/receivers.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "camrail/wire/api_error.hpp"
#include "server/doors/net/listener.hpp"
#include "server/telemetry/log.hpp"

namespace camrail::osc {
namespace {

constexpr std::size_t kMostReceivers = 16;

Udp::endpoint look_up(asio::io_context& loop, const std::string& address) {
  const std::size_t colon = address.rfind(':');
  std::string host = address.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  std::uint16_t port = 0;
  const char* end = address.data() + address.size();
  if (colon == std::string::npos || std::from_chars(address.data() + colon + 1, end, port).ptr != end ||
      port == 0 || host.empty() || (!bracketed && host.find(':') != std::string::npos)) {
    throw std::runtime_error(fmt::format(
        "--osc-feedback takes HOST:PORT, such as 127.0.0.1:9001 or [::1]:9001; not {}", in_quotes(address)));
  }
  ErrorCode error;
  const auto found =
      Udp::resolver(loop).resolve(host, std::to_string(port), Udp::resolver::numeric_service, error);
  if (error)
    throw std::runtime_error(
        fmt::format("--osc-feedback: cannot find {}: {}", in_quotes(host), error.message()));
  // Most show software listens on IPv4 alone.
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint();
  }
  return found.begin()->endpoint();
}

}  // namespace

std::string address_text(const Udp::endpoint& endpoint) {
  return camrail::address_text(Endpoint(endpoint.address(), endpoint.port()));
}

Receivers::Receivers(asio::io_context& loop, const std::vector<std::string>& addresses) {
  if (addresses.size() > kMostReceivers) {
    throw std::runtime_error(
        fmt::format("--osc-feedback has {} addresses; the limit is {}", addresses.size(), kMostReceivers));
  }
  for (const std::string& address : addresses) {
    const Udp::endpoint endpoint = look_up(loop, address);
    if (std::ranges::find(receivers_, endpoint, &Receiver::endpoint) != receivers_.end()) continue;
    receivers_.push_back({endpoint, Udp::socket(loop, endpoint.protocol())});
    receivers_.back().socket.non_blocking(true);
  }
}

void Receivers::send(const std::string& address, const std::vector<Value>& values) {
  const std::string bytes = encode(address, values);
  for (Receiver& receiver : receivers_) {
    ErrorCode error;
    receiver.socket.send_to(asio::buffer(bytes), receiver.endpoint, 0, error);
    if (error && !std::exchange(receiver.warned, true))
      log_warning("cannot send OSC feedback to {}: {}", address_text(receiver.endpoint), error.message());
  }
}

std::string Receivers::first() const { return address_text(receivers_.front().endpoint); }

}  // namespace camrail::osc
