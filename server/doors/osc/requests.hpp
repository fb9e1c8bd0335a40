#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "camrail/v1/camrail.pb.h"

namespace camrail::osc {

/// What one OSC message asks of the service.
struct Request {
  /// One value an address does not always make a call. This says what `DeskMemory` has to do about it.
  enum class Part : std::uint8_t {
    kWhole,
    /// `message` has only a value to keep for later requests.
    kGlide,
    kRunUp,
    /// Of the nudge's `look_at`, only this axis is meant.
    kLookAtX,
    kLookAtY,
    kLookAtZ,
  };

  std::string address;
  std::string playback;
  v1::ClientMessage message{};
  /// From 0 to 1. With it, `message` is a drive that still lacks its playhead; see `complete`.
  std::optional<double> fader{};
  Part part = Part::kWhole;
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

/// Whether it lacks what only its playback's state can tell: a fader's range, the last take, or where to
/// chase from.
bool needs_state(const Request& request);

/// Fills that in. Throws `InvalidInput` if the state does not have it either.
void complete(Request& request, const v1::PlaybackState& state);

/// The settings that it changes, or null.
v1::PlaybackSettings* settings_of(Request& request);

/// A fader runs evenly in time from the in point, at 0, to the out point, at 1.
double fader_of(const v1::PlaybackState& state);

}  // namespace camrail::osc
