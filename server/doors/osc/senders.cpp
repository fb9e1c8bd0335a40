#include "server/doors/osc/senders.hpp"

#include <algorithm>
#include <boost/asio/ip/network_v4.hpp>
#include <stdexcept>

#include "camrail/wire/api_error.hpp"

namespace camrail::osc {
namespace {

namespace ip = asio::ip;

ip::address_v6 as_v6(const ip::address& address) {
  return address.is_v4() ? ip::make_address_v6(ip::v4_mapped, address.to_v4())
                         : ip::address_v6(address.to_v6().to_bytes());
}

ip::network_v6 to_network(const std::string& entry) try {
  constexpr unsigned short kMappedPrefixBits = 96;
  if (entry.find('/') == std::string::npos) return {as_v6(ip::make_address(entry)), 128};
  if (entry.find(':') != std::string::npos) return ip::make_network_v6(entry).canonical();
  const ip::network_v4 network = ip::make_network_v4(entry);
  return {as_v6(network.network()), static_cast<unsigned short>(kMappedPrefixBits + network.prefix_length())};
} catch (const std::exception&) {
  throw std::invalid_argument(
      "--osc-allow takes IP addresses or networks, such as 10.0.0.7 or 10.0.0.0/24; not " + in_quotes(entry));
}

}  // namespace

Senders::Senders(const std::vector<std::string>& entries) {
  for (const std::string& entry : entries) networks_.push_back(to_network(entry));
}

bool Senders::allow(const ip::address& sender) const {
  return networks_.empty() || std::ranges::any_of(networks_, [&](const ip::network_v6& network) {
           return ip::network_v6(as_v6(sender), network.prefix_length()).network() == network.network();
         });
}

}  // namespace camrail::osc
