#include "camrail/client/address.hpp"

#include <fmt/format.h>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

constexpr std::string_view kTcpScheme = "tcp://";
constexpr std::string_view kGrpcScheme = "grpc://";

}  // namespace

Address Address::parse(std::string_view text) try {
  if (!text.starts_with(kTcpScheme) && !text.starts_with(kGrpcScheme)) {
    throw InvalidInput("", "must be tcp://HOST:PORT or grpc://HOST:PORT");
  }
  return {HostPort::parse(text.substr(text.find('/') + 2)),
          text.starts_with(kTcpScheme) ? Door::kTcp : Door::kGrpc};
} catch (const InvalidInput& rule) {
  throw ApiError(reason::kInvalidField, fmt::format("the address {} {}", in_quotes(text), rule.what()),
                 "address");
}

std::string Address::text() const {
  return fmt::format("{}{}", door == Door::kTcp ? kTcpScheme : kGrpcScheme, authority());
}

}  // namespace camrail
