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

std::string Address::text() const {
  const Scheme& scheme =
      *std::ranges::find_if(kSchemes, [&](const Scheme& one) { return one.door == door && one.tls == tls; });
  return fmt::format("{}{}", scheme.prefix, authority());
}

}  // namespace camrail
