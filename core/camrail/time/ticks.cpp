#include "camrail/time/ticks.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/time/clock.hpp"

namespace camrail {
namespace {

/// Far above the rounding of a day's playing, and far below anything that can be seen.
constexpr double kFrameTolerance = 1e-6;

struct Division {
  std::int64_t quotient;
  /// Never negative.
  std::int64_t rest;
};

/// `divisor` is positive.
Division divide_down(std::int64_t dividend, std::int64_t divisor) noexcept {
  const std::int64_t rest = dividend % divisor;
  return rest < 0 ? Division{dividend / divisor - 1, rest + divisor} : Division{dividend / divisor, rest};
}

/// a * b + c, which wraps round for a time that no clock reaches.
std::int64_t times_plus(std::int64_t a, std::int64_t b, std::int64_t c) noexcept {
  using Wrapping = std::uint64_t;
  return static_cast<std::int64_t>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b) +
                                   static_cast<Wrapping>(c));
}

double in_frames(FrameRate rate, double time_s) noexcept {
  // Doubles hold every whole number up to here.
  constexpr double kMaxFrames = 0x1p53;
  return std::clamp(time_s * rate.numerator() / rate.denominator(), -kMaxFrames, kMaxFrames);
}

}  // namespace

// Both split off whole periods of the rate first, so that no product needs more than 62 bits.

std::int64_t tick_time_ns(FrameRate rate, std::int64_t tick) noexcept {
  const std::int64_t frames = rate.numerator();
  const Division periods = divide_down(tick, frames);
  const Division seconds = divide_down(periods.rest * rate.denominator(), frames);
  return times_plus(times_plus(periods.quotient, rate.denominator(), seconds.quotient), kNanosPerSecond,
                    (seconds.rest * kNanosPerSecond + frames - 1) / frames);
}

std::int64_t tick_at(FrameRate rate, std::int64_t time_ns) noexcept {
  const std::int64_t frames = rate.numerator();
  const Division seconds = divide_down(time_ns, kNanosPerSecond);
  const Division periods = divide_down(seconds.quotient, rate.denominator());
  return times_plus(periods.quotient, frames,
                    (periods.rest * frames + seconds.rest * frames / kNanosPerSecond) / rate.denominator());
}

std::int64_t next_tick_ns(FrameRate rate, std::int64_t time_ns) noexcept {
  return tick_time_ns(rate, tick_at(rate, time_ns - 1) + 1);
}

std::int64_t frame_at(FrameRate rate, double time_s) noexcept {
  return static_cast<std::int64_t>(std::floor(in_frames(rate, time_s) + kFrameTolerance));
}

std::int64_t nearest_frame(FrameRate rate, double time_s) noexcept {
  return std::llround(in_frames(rate, time_s));
}

double snap_to_frame(FrameRate rate, double time_s) noexcept {
  const std::int64_t frame = nearest_frame(rate, time_s);
  const double error = std::abs(in_frames(rate, time_s) - static_cast<double>(frame));
  return error <= kFrameTolerance ? rate.time_s(frame) : time_s;
}

}  // namespace camrail
