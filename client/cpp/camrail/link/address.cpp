#include "camrail/link/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "camrail/document/refusal.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

struct Scheme {
  std::string_view prefix;
  Address::Door door;
  bool tls;
};

constexpr std::array<Scheme, 4> kSchemes{{{"tcp://", Address::Door::kTcp, false},
                                          {"tls://", Address::Door::kTcp, true},
                                          {"grpc://", Address::Door::kGrpc, false},
                                          {"grpcs://", Address::Door::kGrpc, true}}};

std::string_view without_spaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

Address Address::parse(std::string_view text) try {
  for (const Scheme& scheme : kSchemes) {
    if (text.starts_with(scheme.prefix))
      return {HostPort::parse(text.substr(scheme.prefix.size())), scheme.door, scheme.tls};
  }
  throw InvalidInput("", "must be tcp://HOST:PORT or grpc://HOST:PORT; for TLS, tls:// or grpcs://");
} catch (const InvalidInput& rule) {
  throw Refusal::invalid(fmt::format("the address {} {}", in_quotes(text), rule.what()), "address");
}

std::vector<Address> Address::parse_list(std::string_view text) {
  std::vector<Address> addresses;
  std::string_view scheme;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string_view one = without_spaces(text.substr(start, end - start));
    const std::size_t mark = one.find("://");
    if (mark != std::string_view::npos) scheme = one.substr(0, mark + 3);
    const bool inherits = mark == std::string_view::npos && !one.empty();
    addresses.push_back(parse(fmt::format("{}{}", inherits ? scheme : std::string_view(), one)));
    start = end + 1;
  }
  return addresses;
}

std::string Address::text() const {
  const Scheme& scheme =
      *std::ranges::find_if(kSchemes, [&](const Scheme& one) { return one.door == door && one.tls == tls; });
  return fmt::format("{}{}", scheme.prefix, authority());
}

}  // namespace camrail
