#pragma once

#include <optional>
#include <vector>

#include "server/inputs/timecode/ltc_decoder.hpp"
#include "server/inputs/timecode/signal_frame.hpp"

namespace camrail::timecode {

/// Gives LTC's words the rate that they do not carry. The length of a word tells 24, 25 and 30 apart, until
/// the turn of a second shows the count for certain.
class LtcRate {
 public:
  explicit LtcRate(int sample_rate) : sample_rate_(sample_rate) {}

  /// Adds the frames that `word` makes known. `expected` decides between 23.976 and 24, or 29.97 and 30. With
  /// none, the first words wait until that is measured: for the third, at 44.1 kHz and above.
  void add(const LtcWord& word, std::optional<FrameRate> expected, std::vector<SignalFrame>& frames);

 private:
  void add_reverse(const LtcWord& word, std::optional<FrameRate> expected, std::vector<SignalFrame>& frames);
  void measure(const LtcWord& word);
  FrameRate rate(int count, const Label& label, std::optional<FrameRate> expected) const;

  double sample_rate_;
  std::optional<LtcWord> last_;
  std::vector<LtcWord> waiting_;
  /// Of the words that have come with no gap.
  double run_start_s_ = 0;
  int run_words_ = 0;
  /// Labels a second, as the last turn of a second showed.
  std::optional<int> counted_;
  /// Whether it is 23.976 or 29.97, as the last run that was long enough showed.
  std::optional<bool> measured_slow_;
};

}  // namespace camrail::timecode
