#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/cli/house_link.hpp"
#include "server/inputs/timecode/signal_reader.hpp"

namespace camrail::cli {

struct FeedOptions {
  v1::HouseSource source = v1::HOUSE_SOURCE_LTC;
  /// What the daemon is to call the signal.
  std::string input{};
  std::optional<FrameRate> rate{};
  /// How long house time may run on with no signal.
  std::optional<std::int64_t> freewheel_ns{};
  /// Go on listening to a source that has no timecode yet.
  bool wait = false;
  bool json = false;
};

/// Sends the frames of `reader` to the daemon, and prints each change of lock, until the signal ends or
/// `interrupted`. Throws if the signal is not timecode, or cannot be the house's. `clock` is the reader's.
void feed_house(timecode::SignalReader& reader, HouseLink& link, const Clock& clock,
                const FeedOptions& options);

}  // namespace camrail::cli
