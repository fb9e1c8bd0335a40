#include "server/inputs/timecode/mtc_decoder.hpp"

#include <alsa/asoundlib.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "server/inputs/timecode/label.hpp"

namespace camrail::timecode {
namespace {

constexpr int kPieces = 8;
/// Pieces further apart are not of one label: the sender stopped between them.
constexpr std::int64_t kLongestPauseNs = 250'000'000;

/// The hours' byte is 0rrhhhhh, where rr is 24, 25, 29.97 drop-frame or 30.
std::optional<Timecode> from_bytes(int hours, int minutes, int seconds, int frames,
                                   std::optional<FrameRate> expected) {
  constexpr std::array kCounts{24, 25, 30, 30};
  const int code = hours >> 5 & 3;
  const int count = kCounts[static_cast<std::size_t>(code)];
  const bool drop_frame = code == 2;
  return starting_at({hours & 0x1F, minutes & 0x3F, seconds & 0x3F, frames & 0x1F, drop_frame},
                     rate_of(count, drop_frame || expected_slow(count, expected).value_or(false)));
}

Timecode advanced(const Timecode& labels, int frames) {
  return Timecode(labels.rate(), labels.label(frames));
}

}  // namespace

MtcDecoder::MtcDecoder() {
  // A longer exclusive message comes in parts, none of which looks like a full frame.
  constexpr std::size_t kBufferBytes = 32;
  snd_midi_event_t* parser = nullptr;
  if (snd_midi_event_new(kBufferBytes, &parser) < 0) throw std::bad_alloc();
  parser_.reset(parser);
}

void MtcDecoder::Free::operator()(snd_midi_event* parser) const noexcept { snd_midi_event_free(parser); }

void MtcDecoder::add(std::span<const std::uint8_t> bytes, std::int64_t arrival_ns,
                     std::optional<FrameRate> expected, std::vector<SignalFrame>& frames) {
  expected_ = expected;
  for (const std::uint8_t byte : bytes) {
    snd_seq_event_t event{};
    if (snd_midi_event_encode_byte(parser_.get(), byte, &event) != 1) continue;
    if (event.type == SND_SEQ_EVENT_QFRAME) add_piece(event.data.control.value, arrival_ns, frames);
    if (event.type == SND_SEQ_EVENT_SYSEX) {
      add_exclusive({static_cast<const std::uint8_t*>(event.data.ext.ptr), event.data.ext.len}, arrival_ns,
                    frames);
    }
  }
}

void MtcDecoder::add_piece(int data, std::int64_t arrival_ns, std::vector<SignalFrame>& frames) {
  const int piece = data >> 4 & 7;
  const bool joined =
      last_piece_ >= 0 && arrival_ns - arrivals_ns_[static_cast<std::size_t>(last_piece_)] < kLongestPauseNs;
  const int step = joined ? (piece - last_piece_ + kPieces) % kPieces : 0;
  forwards_ = step == 1 ? std::min(forwards_ + 1, kPieces) : 1;
  backwards_ = step == kPieces - 1 ? std::min(backwards_ + 1, kPieces) : 1;
  if (step != 1) running_.reset();
  last_piece_ = piece;
  nibbles_[static_cast<std::size_t>(piece)] = data & 0xF;
  arrivals_ns_[static_cast<std::size_t>(piece)] = arrival_ns;
  position_s_ += quarter_s_;

  if (piece == 3) {
    gave_first_half_ = continues();
    if (gave_first_half_) frames.push_back(frame(advanced(*running_, 2), 0, piece));
  } else if (piece == 7 && forwards_ == kPieces) {
    running_ = assembled();
    if (!running_) return;
    quarter_s_ = running_->rate().time_s(1) / 4;
    if (!gave_first_half_) frames.push_back(frame(*running_, 0, piece));
    frames.push_back(frame(advanced(*running_, 1), 4, piece));
  } else if (piece == 0 && backwards_ == kPieces) {
    if (const auto labels = assembled())
      frames.push_back({*labels, position_s_, position_s_, true, arrival_ns});
  }
}

/// A full frame is F0 7F, a device, 01 01, the label's four bytes from the hours down, and F7.
void MtcDecoder::add_exclusive(std::span<const std::uint8_t> message, std::int64_t arrival_ns,
                               std::vector<SignalFrame>& frames) {
  if (message.size() != 10 || message[0] != 0xF0 || message[1] != 0x7F || message[3] != 1 || message[4] != 1)
    return;
  last_piece_ = -1;
  if (const auto labels = from_bytes(message[5], message[6], message[7], message[8], expected_))
    frames.push_back({*labels, position_s_, position_s_, true, arrival_ns});
}

std::optional<Timecode> MtcDecoder::assembled() const {
  const auto byte = [&](std::size_t low) { return nibbles_[low] | nibbles_[low + 1] << 4; };
  return from_bytes(byte(6), byte(4), byte(2), byte(0), expected_);
}

/// Whether the frames and seconds, which are all that has come of this label, are two frames on from the
/// last.
bool MtcDecoder::continues() const {
  if (!running_) return false;
  const std::optional<Timecode> so_far = assembled();
  constexpr std::size_t kSecondsAt = 6;
  return so_far && so_far->label(0).substr(kSecondsAt) == running_->label(2).substr(kSecondsAt);
}

/// A message is only ever late, so the frame began as early as any of its four says.
SignalFrame MtcDecoder::frame(const Timecode& labels, int first_piece, int last_piece) const {
  const auto first = static_cast<std::size_t>(first_piece);
  std::int64_t start_ns = arrivals_ns_[first];
  for (std::size_t i = 1; i < 4; ++i) {
    const std::int64_t since_start_ns = std::llround(static_cast<double>(i) * quarter_s_ * 1e9);
    start_ns = std::min(start_ns, arrivals_ns_[first + i] - since_start_ns);
  }
  return {labels, position_s_ - (last_piece - first_piece) * quarter_s_, position_s_, false, start_ns};
}

}  // namespace camrail::timecode
