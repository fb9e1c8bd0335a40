#include "camrail/time/ticks.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/time/clock.hpp"

namespace camrail {
namespace {

__extension__ using Wide = __int128;

/// Far above the rounding of a day's playing, and far below anything that can be seen.
constexpr double kFrameTolerance = 1e-6;

/// `divisor` is positive.
std::int64_t divide_down(Wide dividend, Wide divisor) noexcept {
  return static_cast<std::int64_t>((dividend < 0 ? dividend - divisor + 1 : dividend) / divisor);
}

double in_frames(FrameRate rate, double time_s) noexcept {
  // Doubles hold every whole number up to here.
  constexpr double kMaxFrames = 0x1p53;
  return std::clamp(time_s * rate.numerator() / rate.denominator(), -kMaxFrames, kMaxFrames);
}

}  // namespace

std::int64_t tick_time_ns(FrameRate rate, std::int64_t tick) noexcept {
  return -divide_down(-Wide{tick} * rate.denominator() * kNanosPerSecond, rate.numerator());
}

std::int64_t tick_at(FrameRate rate, std::int64_t time_ns) noexcept {
  return divide_down(Wide{time_ns} * rate.numerator(), Wide{rate.denominator()} * kNanosPerSecond);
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
