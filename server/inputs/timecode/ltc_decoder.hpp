#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "server/inputs/timecode/edge_finder.hpp"
#include "server/inputs/timecode/label.hpp"

struct LTCDecoder;

namespace camrail::timecode {

/// The 80 bits of one frame, and their place in seconds since the first sample.
struct LtcWord {
  Label label;
  double start_s = 0;
  double end_s = 0;
  bool reverse = false;
};

/// Reads one channel of sound as LTC, from about a third of its speed to three times. It reads no clock.
class LtcDecoder {
 public:
  explicit LtcDecoder(int sample_rate) : finder_(sample_rate) {}

  /// Takes the next sample, and gives the word that it completes. A forward word's place is fitted to all its
  /// edges, so it is good to a part of a sample; one whose edges are uneven is left out.
  std::optional<LtcWord> add(float sample);

 private:
  struct Free {
    void operator()(LTCDecoder* decoder) const noexcept;
  };

  void restart();
  void write_pulse(double length_s);
  std::optional<LtcWord> read_word();

  EdgeFinder finder_;
  std::unique_ptr<LTCDecoder, Free> decoder_;
  bool high_ = true;
  /// The latest, as many as a word can have.
  std::deque<double> edges_s_;
};

}  // namespace camrail::timecode
