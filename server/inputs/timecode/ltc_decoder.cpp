#include "server/inputs/timecode/ltc_decoder.hpp"

#include <ltc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <new>
#include <vector>

namespace camrail::timecode {
namespace {

/// libltc is given the edges as a clean square wave at this rate, whatever the sound's own.
constexpr double kSquareRate = 96'000;
/// Between the rates that there are, so that libltc can tell the first bits of any.
constexpr double kUsualFrameS = 1.0 / 27;
constexpr double kUsualBitS = kUsualFrameS / LTC_FRAME_BIT_COUNT;
// Other pulses are not LTC. They would lead libltc's measure of the speed astray, and it may never come back.
constexpr double kShortestPulseS = kUsualBitS / 8;
constexpr double kLongestPulseS = kUsualBitS * 3.5;
constexpr int kHalfBits = 2 * LTC_FRAME_BIT_COUNT;
/// An edge that is further from its place than this, in half bits, may belong to another.
constexpr double kMostEdgeError = 0.6;

/// Where the word has edges, in half bits: at the end of each bit, and in the middle of each 1. The edge at
/// its start is left out, as after a silence there may be none.
std::vector<double> edge_places(const LTCFrame& frame) {
  std::array<unsigned char, LTC_FRAME_BIT_COUNT / 8> bytes{};
  std::memcpy(bytes.data(), &frame, bytes.size());
  std::vector<double> places;
  for (unsigned bit = 0; bit < LTC_FRAME_BIT_COUNT; ++bit) {
    if ((bytes[bit / 8] >> (bit % 8) & 1U) != 0) places.push_back(2 * bit + 1);
    places.push_back(2 * bit + 2);
  }
  return places;
}

/// Sets the word's start and end by least squares. False unless the last of `edges_s` lie evenly at `places`.
bool fit_edges(const std::vector<double>& places, const std::deque<double>& edges_s, LtcWord& word) {
  if (edges_s.size() < places.size()) return false;
  const auto time_s = [&](std::size_t i) {
    return edges_s[edges_s.size() - places.size() + i] - edges_s.back();
  };
  const auto count = static_cast<double>(places.size());
  double mean_place = 0;
  double mean_s = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    mean_place += places[i] / count;
    mean_s += time_s(i) / count;
  }
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    covariance += (places[i] - mean_place) * (time_s(i) - mean_s);
    variance += (places[i] - mean_place) * (places[i] - mean_place);
  }
  const double half_bit_s = covariance / variance;
  const double start_s = mean_s - mean_place * half_bit_s;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (std::abs(start_s + places[i] * half_bit_s - time_s(i)) > kMostEdgeError * half_bit_s) return false;
  }
  word.start_s = edges_s.back() + start_s;
  word.end_s = word.start_s + kHalfBits * half_bit_s;
  return true;
}

}  // namespace

void LtcDecoder::Free::operator()(LTCDecoder* decoder) const noexcept { ltc_decoder_free(decoder); }

std::optional<LtcWord> LtcDecoder::add(float sample) {
  const std::optional<double> edge_s = finder_.add(sample);
  if (!edge_s) return std::nullopt;
  const double pulse_s = edges_s_.empty() ? 0 : *edge_s - edges_s_.back();
  if (pulse_s < kShortestPulseS || pulse_s > kLongestPulseS) {
    decoder_.reset();
    edges_s_.assign(1, *edge_s);
    return std::nullopt;
  }
  if (!decoder_) restart();
  edges_s_.push_back(*edge_s);
  if (edges_s_.size() > kHalfBits) edges_s_.pop_front();
  write_pulse(pulse_s);
  return read_word();
}

void LtcDecoder::restart() {
  constexpr int kQueueLength = 4;
  decoder_.reset(ltc_decoder_create(static_cast<int>(kUsualFrameS * kSquareRate), kQueueLength));
  if (!decoder_) throw std::bad_alloc();
  high_ = true;
  // A 0 tells it where bits begin.
  write_pulse(kUsualBitS);
}

/// Up to and including the first sample of the next, so that a word comes out with its last edge.
void LtcDecoder::write_pulse(double length_s) {
  constexpr ltcsnd_sample_t kLow = 28;
  constexpr ltcsnd_sample_t kHigh = 228;
  std::array<ltcsnd_sample_t, static_cast<std::size_t>(kLongestPulseS * kSquareRate) + 1> samples{};
  const auto count = static_cast<std::size_t>(std::lround(length_s * kSquareRate));
  samples.fill(high_ ? kHigh : kLow);
  high_ = !high_;
  samples[count - 1] = high_ ? kHigh : kLow;
  ltc_decoder_write(decoder_.get(), samples.data(), count, 0);
}

std::optional<LtcWord> LtcDecoder::read_word() {
  if (ltc_decoder_queue_length(decoder_.get()) == 0) return std::nullopt;
  LTCFrameExt found{};
  ltc_decoder_read(decoder_.get(), &found);
  SMPTETimecode time{};
  ltc_frame_to_time(&time, &found.ltc, 0);
  LtcWord word{.label = {time.hours, time.mins, time.secs, time.frame, found.ltc.dfbit != 0},
               .start_s = edges_s_.back(),
               .end_s = edges_s_.back(),
               .reverse = found.reverse != 0};
  if (!word.reverse && !fit_edges(edge_places(found.ltc), edges_s_, word)) return std::nullopt;
  return word;
}

}  // namespace camrail::timecode
