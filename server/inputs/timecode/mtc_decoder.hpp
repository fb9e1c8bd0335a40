#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/inputs/timecode/signal_frame.hpp"

struct snd_midi_event;

namespace camrail::timecode {

/// Reads MIDI timecode among any other MIDI. It reads no clock.
///
/// A label takes eight quarter-frame messages, so two frames, and is that of the frame which began with the
/// first. Each frame is given at its fourth message. A full-frame message, or a label sent backwards, gives a
/// stopped frame.
class MtcDecoder {
 public:
  MtcDecoder();

  /// Adds the frames that `bytes` complete. MTC has no code for 23.976, or for 29.97 without drop-frame:
  /// those are taken from `expected`.
  void add(std::span<const std::uint8_t> bytes, std::int64_t arrival_ns, std::optional<FrameRate> expected,
           std::vector<SignalFrame>& frames);

  /// How long the quarter frames so far take to play.
  double position_s() const noexcept { return position_s_; }

 private:
  struct Free {
    void operator()(snd_midi_event* parser) const noexcept;
  };

  void add_piece(int data, std::int64_t arrival_ns, std::vector<SignalFrame>& frames);
  void add_exclusive(std::span<const std::uint8_t> message, std::int64_t arrival_ns,
                     std::vector<SignalFrame>& frames);
  std::optional<Timecode> assembled() const;
  bool continues() const;
  SignalFrame frame(const Timecode& labels, int first_piece, int last_piece) const;

  std::unique_ptr<snd_midi_event, Free> parser_;
  std::optional<FrameRate> expected_;
  std::array<int, 8> nibbles_{};
  std::array<std::int64_t, 8> arrivals_ns_{};
  int last_piece_ = -1;
  // How many pieces have come in order, each way.
  int forwards_ = 0;
  int backwards_ = 0;
  /// The last whole label, while the pieces since have been in order.
  std::optional<Timecode> running_;
  bool gave_first_half_ = false;
  double quarter_s_ = 0.01;
  double position_s_ = 0;
};

}  // namespace camrail::timecode
