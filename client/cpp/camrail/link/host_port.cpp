#include "camrail/link/host_port.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

bool is_host(std::string_view host, std::string_view punctuation) {
  return !host.empty() && std::all_of(host.begin(), host.end(), [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || punctuation.find(c) != std::string_view::npos;
  });
}

}  // namespace

HostPort HostPort::parse(std::string_view text, std::uint16_t usual_port) {
  if (text.ends_with('/')) text.remove_suffix(1);
  const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  const bool has_port = colon != std::string_view::npos;
  const std::string_view port = has_port ? text.substr(colon + 1) : "";
  HostPort parsed{.host = "", .port = has_port ? std::uint16_t{0} : usual_port};
  const char* const stop = std::from_chars(port.data(), port.data() + port.size(), parsed.port).ptr;
  if (stop != port.data() + port.size() || parsed.port == 0) {
    throw InvalidInput("", "must end in a port from 1 to 65535");
  }

  const std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  parsed.host = bracketed ? host.substr(1, host.size() - 2) : host;
  if (!is_host(parsed.host, bracketed ? ".-_:%" : ".-_")) {
    throw InvalidInput("", "needs a host: a name, an IPv4 address, or an IPv6 address in brackets");
  }
  return parsed;
}

std::string HostPort::authority() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

}  // namespace camrail
