#include "server/inputs/timecode/edge_finder.hpp"

#include <algorithm>
#include <cmath>

namespace camrail::timecode {
namespace {

/// Noise is averaged over most of the shortest pulse, which lasts 208 microseconds at 30 frames a second.
constexpr double kWindowS = 170e-6;
/// Several bits, so that a pulse hardly droops, and a small part of a frame, so that the first is not lost.
constexpr double kFollowS = 3e-3;
/// How far past the centre the wave must go, as a share of its mean level.
constexpr double kHysteresis = 0.4;
/// -100 dBFS. Anything less is silence.
constexpr double kQuietest = 1e-5;
/// Keeps the averages from decaying into subnormal numbers, which are slow.
constexpr double kNearlyNothing = 1e-20;

}  // namespace

EdgeFinder::EdgeFinder(int sample_rate)
    : sample_rate_(sample_rate),
      follow_(1 / (kFollowS * sample_rate)),
      window_(static_cast<std::size_t>(std::max(1.0, std::round(kWindowS * sample_rate)))) {}

double EdgeFinder::smoothed(double value) noexcept {
  sum_ += value - window_[oldest_];
  window_[oldest_] = value;
  oldest_ = (oldest_ + 1) % window_.size();
  return sum_ / static_cast<double>(window_.size());
}

std::optional<double> EdgeFinder::add(float sample) noexcept {
  const double input = (std::isfinite(sample) ? std::clamp(sample, -4.0F, 4.0F) : 0.0F) + kNearlyNothing;
  const auto index = static_cast<double>(count_++);
  // A plain mean at first, so that an offset is gone at once.
  centre_ += (input - centre_) * std::max(follow_, 1 / (index + 1));
  const double value = smoothed(input - centre_);
  level_ += (std::abs(value) + kNearlyNothing - level_) * follow_;

  if ((value > 0) != (previous_ > 0)) crossing_ = index - value / (value - previous_);
  previous_ = value;
  const int side = value > 0 ? 1 : -1;
  if (side == side_ || std::abs(value) < std::max(kHysteresis * level_, kQuietest)) return std::nullopt;
  side_ = side;
  // The window delays the wave by half its length, and a sample stands for the time up to the next.
  return (crossing_ + 1 - static_cast<double>(window_.size()) / 2) / sample_rate_;
}

}  // namespace camrail::timecode
