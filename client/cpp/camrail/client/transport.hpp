#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "camrail/client/address.hpp"
#include "camrail/client/credentials.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/small_file.hpp"

namespace camrail {

using Deadline = std::chrono::steady_clock::time_point;

/// Carries whole messages to and from one door. Private to `Client`.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Requires `!writing()`.
  virtual void start_write(std::string_view message) = 0;

  /// A write that fails stays in progress, so that the caller reads on and learns why.
  virtual bool writing() const noexcept = 0;

  /// Handles one event, and appends any messages that it completes. Returns false if there was none by
  /// `deadline`. Throws `ApiError` once the connection has ended and all before that is delivered.
  virtual bool advance(Deadline deadline, std::vector<std::string>& messages) = 0;
};

// These throw `ApiError`. A stop ends the connection, even while it is being made.
std::unique_ptr<Transport> connect_tcp(const Address& address, const Credentials& credentials,
                                       Deadline deadline, const std::stop_token& stop);
std::unique_ptr<Transport> connect_grpc(const Address& address, const Credentials& credentials,
                                        Deadline deadline, const std::stop_token& stop);

/// The PEM of `credentials.ca_file`; empty if it names none. Throws `ApiError`.
inline std::string trusted_certificates(const Credentials& credentials) try {
  if (credentials.ca_file.empty()) return {};
  std::string pem = read_small_file(credentials.ca_file);
  if (pem.find("-----BEGIN CERTIFICATE-----") != std::string::npos) return pem;
  throw ApiError(reason::kInvalidField, in_quotes(credentials.ca_file) + " holds no certificate as PEM",
                 "ca_file");
} catch (const std::system_error& failure) {
  throw ApiError(reason::kInvalidField, failure.what(), "ca_file");
}

// Both doors fail in the same words.

inline ApiError cannot_connect(const Address& address, const std::string& cause) {
  return {reason::kConnectionFailed,
          "cannot connect to " + address.text() + " (is `camrail serve` running there" +
              (address.tls ? ", with a certificate that is trusted here" : "") + "?): " + cause};
}

inline ApiError connect_timed_out(const Address& address) {
  return {reason::kTimedOut, "timed out connecting to " + address.text()};
}

inline ApiError connection_lost(const Address& address, const std::string& cause) {
  return {reason::kConnectionFailed, "lost the connection to " + address.text() + ": " + cause};
}

}  // namespace camrail
