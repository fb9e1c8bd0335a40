#pragma once

#include <cstddef>
#include <string>

namespace camrail {

/// What a daemon accepts. Past any of these it refuses at once.
struct Limits {
  /// All lists of a message may together hold as much as this many full ones, so that nesting cannot multiply
  /// their limit.
  static constexpr std::size_t kMaxFullLists = 4;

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
  /// Of the message that brings a token.
  std::size_t unauthenticated_bytes = 4096;
  /// Along any axis, after placement.
  std::size_t coordinate_m = 10'000'000;
  /// Of a subscription to frames.
  std::size_t rate_hz = 1000;
  /// For a handshake, for an HTTP header, and for a connection's first message.
  std::size_t greeting_s = 10;
  /// For a message that has begun to come whole.
  std::size_t message_s = 60;
  /// A subscriber whose frames have been held up for this long is dropped.
  std::size_t stuck_s = 10;
  /// For a request to be served, its wait included.
  std::size_t work_s = 120;
  /// A second, over all subscriptions: frames to work out, and frames to send.
  std::size_t distinct_frames = 72'000;
  std::size_t sent_frames = 240'000;
  /// Whether these are a daemon's, which flags can change.
  bool from_flags = false;

  /// What a refusal adds to name the flag that sets its limit.
  std::string flag(const char* name) const { return from_flags ? std::string(" (") + name + ")" : ""; }
};

}  // namespace camrail
