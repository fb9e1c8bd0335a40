#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "camrail/v1/camrail.pb.h"

namespace camrail::osc {

/// What one OSC message asks of the service.
struct Request {
  std::string address;
  std::string playback;
  v1::ClientMessage message{};
  /// From 0 to 1. With it, `message` is a drive that still lacks its playhead; see `fader_time_s`.
  std::optional<double> fader{};
};

struct Refusal {
  /// Empty if the bytes held none.
  std::string address;
  v1::Error error;
};

using Reading = std::variant<Request, Refusal>;

/// What a datagram asks for, in order; docs/osc.md has the addresses. Takes any bytes, and all text that
/// comes back is UTF-8. A button's release and an echo of our own feedback give nothing.
std::vector<Reading> read_datagram(std::string_view datagram);

/// A fader runs evenly in time from the in point, at 0, to the out point, at 1.
double fader_time_s(const v1::PlaybackState& state, double fader);
double fader_of(const v1::PlaybackState& state);

}  // namespace camrail::osc
