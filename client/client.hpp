#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/client/rail_reader.hpp"

namespace camrail {

class Transport;

/// Where `camrail serve` listens unless told otherwise.
inline constexpr std::string_view kDefaultAddress = "tcp://127.0.0.1:7450";

struct ClientOptions {
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  /// For one request to be sent, and again for its answer to come.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
  /// A stop, asked for from any thread, ends the connection and any wait on it.
  std::stop_token stop{};
};

/// One connection to a daemon, for one thread at a time. The calls that read rails are `RailReader`'s.
///
/// Failures are `ApiError`. A refusal leaves the connection open. Once the connection has ended, every
/// call throws the cause: the daemon's own, if it gave one.
class Client final : public RailReader {
 public:
  /// Connects to `tcp://HOST:PORT` or `grpc://HOST:PORT`. An IPv6 host goes in brackets.
  explicit Client(std::string_view address = kDefaultAddress, ClientOptions options = {});
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client() override;

  v1::HelloResponse hello();

  /// Stores `rail` as a new revision, and returns once it is on disk. With `expected_revision`, fails
  /// with `reason::kRevisionConflict` unless that is the latest; 0 means that the rail must not exist.
  v1::RailInfo put(v1::Rail rail, std::optional<std::uint64_t> expected_revision = std::nullopt);

  /// Every stored rail, in the byte order of their names.
  std::vector<v1::RailInfo> list();

  void remove(const std::string& name, std::optional<std::uint64_t> expected_revision = std::nullopt);

  /// Sends `request` under a new id, which it returns, without waiting for the answer. Messages that
  /// arrive meanwhile are kept for `receive`, so any number of sends in a row cannot deadlock.
  std::uint64_t send(v1::ClientMessage request);

  /// The next answer or push (id 0), errors included, or nothing if none comes within `timeout`.
  /// A timeout of 0 takes only what has arrived.
  std::optional<v1::ServerMessage> receive(std::chrono::nanoseconds timeout);

  /// Sends `request` and waits for its answer; other messages are kept for `receive`. Throws an answer
  /// that is an error, and an error of id 0 that comes first. After `reason::kTimedOut` the request may
  /// still take effect.
  v1::ServerMessage call(v1::ClientMessage request) override;

 private:
  std::size_t playheads_per_request() override;
  bool advance(std::chrono::steady_clock::time_point deadline);
  void end(const v1::Error& cause);

  std::string address_;
  ClientOptions options_;
  /// Null once the connection has ended, for the reason in `cause_`.
  std::unique_ptr<Transport> transport_;
  /// While connected: the error of id 0 that came last, if nothing has followed it.
  std::optional<v1::Error> cause_;
  /// Behind a pointer, as moving a deque may throw.
  std::unique_ptr<std::deque<v1::ServerMessage>> inbox_;
  std::uint64_t last_id_ = 0;
  std::size_t playheads_per_request_ = 0;
};

}  // namespace camrail
