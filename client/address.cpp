#include "camrail/client/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

constexpr std::string_view kTcpScheme = "tcp://";
constexpr std::string_view kGrpcScheme = "grpc://";

bool is_host(std::string_view host, std::string_view punctuation) {
  return !host.empty() && std::all_of(host.begin(), host.end(), [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || punctuation.find(c) != std::string_view::npos;
  });
}

}  // namespace

Address Address::parse(std::string_view text) {
  const auto refusal = [&](std::string_view rule) {
    return ApiError(reason::kInvalidField, fmt::format("the address {} {}", in_quotes(text), rule),
                    "address");
  };
  if (!text.starts_with(kTcpScheme) && !text.starts_with(kGrpcScheme)) {
    throw refusal("must be tcp://HOST:PORT or grpc://HOST:PORT");
  }
  Address address;
  address.door = text.starts_with(kTcpScheme) ? Door::kTcp : Door::kGrpc;
  std::string_view rest = text.substr(text.find('/') + 2);
  if (rest.ends_with('/')) rest.remove_suffix(1);

  const std::size_t colon = rest.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? "" : rest.substr(colon + 1);
  if (std::from_chars(port.begin(), port.end(), address.port).ptr != port.end() || address.port == 0) {
    throw refusal("must end in a port from 1 to 65535");
  }

  const std::string_view host = rest.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  address.host = bracketed ? host.substr(1, host.size() - 2) : host;
  if (!is_host(address.host, bracketed ? ".-_:%" : ".-_")) {
    throw refusal("needs a host: a name, an IPv4 address, or an IPv6 address in brackets");
  }
  return address;
}

std::string Address::authority() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

std::string Address::text() const {
  return fmt::format("{}{}", door == Door::kTcp ? kTcpScheme : kGrpcScheme, authority());
}

}  // namespace camrail
