#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "camrail/client/client.hpp"
#include "camrail/time/clock.hpp"
#include "camrail/time/clock_estimator.hpp"

namespace camrail::cli {

/// A timecode reader's connection to the daemon. It follows the daemon's clock, and outlasts a daemon that is
/// away: it says so, and connects again. Any other refusal is thrown.
class HouseLink {
 public:
  HouseLink(std::string address, Credentials credentials, const Clock& clock);

  /// Connects, or probes the clock, if it is time to; and then gives the house time.
  std::optional<v1::HouseTime> tend();

  /// Reports a frame that began at `local_ns`. Empty while the daemon is away.
  std::optional<v1::HouseTime> send(v1::ReportTimecodeRequest frame, std::int64_t local_ns);

  /// How many times it has connected.
  std::uint64_t connections() const noexcept { return connections_; }

 private:
  void open();
  void probe();
  /// Throws `failure` unless it may pass.
  void lose(const ApiError& failure);

  std::string address_;
  Credentials credentials_;
  const Clock& clock_;
  std::optional<Client> client_;
  ClockEstimator estimator_;
  std::int64_t due_ns_;
  std::uint64_t connections_ = 0;
  bool away_ = false;
};

}  // namespace camrail::cli
