#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "camrail/time/frame_rate.hpp"

namespace camrail {

/// When a sample came, and what its sender said of its time.
struct SampleArrival {
  /// On any steady clock; it does not decrease.
  std::int64_t arrival_ns = 0;
  std::optional<std::uint16_t> sequence{};
  /// Not negative.
  std::optional<std::int64_t> stamp_ns{};
};

struct TakeTimes {
  struct Entry {
    /// Among the arrivals.
    std::size_t sample = 0;
    double time_s = 0;
  };

  /// Times increase from 0. A sample that came twice is here once.
  std::vector<Entry> entries;
  /// The rate whose frames they are on, if any.
  std::optional<FrameRate> rate{};
  /// What was assumed or noticed, a sentence each.
  std::vector<std::string> notes;
};

/// When each of two or more samples was taken, free of the network's jitter: by timestamps, or else by
/// sequence numbers, or else by finding the sender's grid in the arrivals. Without `rate`, it is estimated if
/// needed.
TakeTimes take_times(std::span<const SampleArrival> arrivals, std::optional<FrameRate> rate);

}  // namespace camrail
