#pragma once

#include <cstddef>

namespace camrail {

/// What a daemon accepts. Past any of these it refuses at once.
struct Limits {
  std::size_t message_bytes = std::size_t{16} << 20U;
  std::size_t json_bytes = std::size_t{64} << 20U;
  std::size_t points_per_rail = 100'000;
  std::size_t rails = 10'000;
  std::size_t rail_memory_bytes = std::size_t{2} << 30U;
  std::size_t playheads_per_request = 4096;
  std::size_t connections = 4096;
  std::size_t subscriptions_per_connection = 256;
  /// Each of sequences and of created playbacks.
  std::size_t sequences = 1000;
  std::size_t playbacks = 1000;
  std::size_t outputs = 64;
  /// A connection with this much unsent is not read from until it has caught up.
  std::size_t unsent_bytes = std::size_t{1} << 20U;
  /// One with this much unsent, which only changes of state can cause, is closed.
  std::size_t backlog_bytes = std::size_t{16} << 20U;
  /// A subscriber whose frames have been held up for this long is dropped.
  int stuck_s = 10;
};

}  // namespace camrail
