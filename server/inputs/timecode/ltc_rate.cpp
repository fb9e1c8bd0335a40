#include "server/inputs/timecode/ltc_rate.hpp"

#include <cmath>

namespace camrail::timecode {
namespace {

/// A part in a thousand of this is 4 samples, where an edge may be off by one.
constexpr double kSamplesToMeasure = 4000;
/// A signal too broken to be measured is still followed.
constexpr std::size_t kMostWaiting = 16;

int count_by_length(const LtcWord& word) {
  const double per_second = 1 / (word.end_s - word.start_s);
  if (per_second < 24.5) return 24;
  return per_second < 27.5 ? 25 : 30;
}

int second_of_day(const Label& label) { return (label.hours * 60 + label.minutes) * 60 + label.seconds; }

/// The labels in a second, if `after` begins the one that `before` ends.
std::optional<int> count_at_turn(const Label& before, const Label& after) {
  const int count = before.frames + 1;
  if (after.frames != 0 || second_of_day(after) != second_of_day(before) + 1) return std::nullopt;
  if (count != 24 && count != 25 && count != 30) return std::nullopt;
  return count;
}

}  // namespace

void LtcRate::add(const LtcWord& word, std::optional<FrameRate> expected, std::vector<SignalFrame>& frames) {
  if (word.reverse) return add_reverse(word, expected, frames);
  measure(word);
  waiting_.push_back(word);
  const int count = counted_.value_or(count_by_length(word));
  const bool known = word.label.drop_frame || measured_slow_ || expected_slow(count, expected);
  if (!known && waiting_.size() < kMostWaiting) return;
  for (const LtcWord& ready : waiting_) {
    if (const auto labels = starting_at(ready.label, rate(count, ready.label, expected)))
      frames.push_back({*labels, ready.start_s, word.end_s});
  }
  waiting_.clear();
}

/// One such frame stops the house, and noise can pass for one. So it must follow the label after its own.
void LtcRate::add_reverse(const LtcWord& word, std::optional<FrameRate> expected,
                          std::vector<SignalFrame>& frames) {
  const std::optional<LtcWord> before = last_;
  last_ = word;
  if (!before || !before->reverse) return;
  if (const auto turn = count_at_turn(word.label, before->label)) counted_ = turn;
  const int count = counted_.value_or(count_by_length({{}, before->end_s, word.end_s}));
  const FrameRate found = rate(count, word.label, expected);
  const auto labels = starting_at(word.label, found);
  const auto later = starting_at(before->label, found);
  if (labels && later && labels->label(1) == later->label(0))
    frames.push_back({*labels, word.end_s, word.end_s, true});
}

void LtcRate::measure(const LtcWord& word) {
  constexpr double kGapS = 1e-3;
  constexpr double kLongestRunS = 60;
  const bool follows = last_ && !last_->reverse && std::abs(word.start_s - last_->end_s) < kGapS;
  if (const auto turn = follows ? count_at_turn(last_->label, word.label) : std::nullopt) counted_ = turn;
  if (!follows || count_by_length(word) != count_by_length(*last_) ||
      word.end_s - run_start_s_ > kLongestRunS) {
    run_start_s_ = word.start_s;
    run_words_ = 0;
  }
  last_ = word;
  ++run_words_;
  const double run_s = word.end_s - run_start_s_;
  if (run_s * sample_rate_ < kSamplesToMeasure) return;
  measured_slow_ = run_s * counted_.value_or(count_by_length(word)) / run_words_ > 1.0005;
}

FrameRate LtcRate::rate(int count, const Label& label, std::optional<FrameRate> expected) const {
  if (label.drop_frame && count == 30) return rate_of(count, true);
  return rate_of(count, expected_slow(count, expected).value_or(measured_slow_.value_or(false)));
}

}  // namespace camrail::timecode
