#include "server/live/house_lock.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/time/clock.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

constexpr std::size_t kAgreeing = 3;
/// MIDI's jitter is within this, and a wrong label is far beyond it.
constexpr std::int64_t kAgreeNs = 4'000'000;
/// The fit's reach. With 0.3 ms of jitter it gives the speed to some parts in a million.
constexpr std::int64_t kWindowNs = 10 * kNanosPerSecond;
constexpr std::size_t kMostReadings = 1024;
/// The speed before counts as much as about half a second of frames, in the unit of their sum of squares.
constexpr double kPriorS2 = 0.25;
constexpr double kMostDrift = 0.1;
/// A line that is this near to the fit, now and `kLookAheadNs` later, is left alone.
constexpr std::int64_t kCloseNs = 25'000;
constexpr std::int64_t kLookAheadNs = 2 * kNanosPerSecond;
constexpr std::int64_t kHandOverNs = 5'000'000;

/// `frames`, within half a day either way.
std::int64_t nearest_way_round(const Timecode& labels, std::int64_t frames) noexcept {
  const std::int64_t day = labels.frames_per_day();
  return ((frames + day / 2) % day + day) % day - day / 2;
}

}  // namespace

bool HouseLock::add(const Sighting& seen, std::int64_t now_ns) {
  if (seen.stopped) return hold(seen.frame, now_ns);
  if (line_.held == seen.frame) {
    heard_ns_ = now_ns;
    ignored_ += strays_.size();
    strays_.clear();
    return false;
  }
  const Reading reading = reading_of(seen, line_);
  const bool agrees =
      !window_.empty() && std::abs(reading.house_ns - line_.settled_at(seen.at_ns)) <= kAgreeNs;
  if (!agrees) {
    if (!strays_.empty() && !follows(strays_.back(), seen)) {
      ignored_ += strays_.size();
      strays_.clear();
    }
    strays_.push_back(seen);
    return strays_.size() == kAgreeing && take_strays(now_ns);
  }
  heard_ns_ = now_ns;
  ignored_ += strays_.size();
  strays_.clear();
  window_.push_back(reading);
  while (window_.size() > kMostReadings || window_.front().at_ns < seen.at_ns - kWindowNs)
    window_.pop_front();
  const HouseLine next = fitted(carried_on(now_ns));
  const auto close_at = [&](std::int64_t server_ns) {
    return std::abs(next.settled_at(server_ns) - line_.settled_at(server_ns)) <= kCloseNs;
  };
  if (close_at(now_ns) && close_at(now_ns + kLookAheadNs)) return false;
  line_ = next;
  return true;
}

HouseLock::Reading HouseLock::reading_of(const Sighting& seen, const HouseLine& line) const noexcept {
  const FrameRate rate = line.labels.rate();
  const std::int64_t tick = tick_at(rate, line_.settled_at(seen.at_ns));
  return {seen.at_ns,
          tick_time_ns(rate, tick + nearest_way_round(line.labels, seen.frame - line.first_frame - tick))};
}

/// Whether both are of one running signal, or of one that stands.
bool HouseLock::follows(const Sighting& earlier, const Sighting& later) const noexcept {
  const std::int64_t frames = nearest_way_round(line_.labels, later.frame - earlier.frame);
  if (strays_.size() > 1 && (frames == 0) != (strays_.front().frame == earlier.frame)) return false;
  const auto apart_ns = static_cast<double>(later.at_ns - earlier.at_ns);
  const double slack_ns = kAgreeNs + kMostDrift * apart_ns;
  return frames == 0 || (frames > 0 && apart_ns < kNanosPerSecond &&
                         std::abs(line_.labels.rate().time_s(frames) * 1e9 - apart_ns) <= slack_ns);
}

bool HouseLock::take_strays(std::int64_t now_ns) {
  const Sighting last = strays_.back();
  if (strays_.front().frame == last.frame) return hold(last.frame, now_ns);
  const FrameRate rate = line_.labels.rate();
  const std::int64_t half_frame_ns = tick_time_ns(rate, 1) / 2;
  const std::int64_t house_ns = line_.settled_at(last.at_ns);
  // After a long freewheel the signal may be only a little way off.
  const bool slews = (from_signal_ || heard_ns_) && !line_.held &&
                     std::abs(reading_of(last, line_).house_ns - house_ns) < half_frame_ns;
  HouseLine next = carried_on(now_ns);
  next.held.reset();
  if (!slews) next.first_frame = last.frame - tick_at(rate, house_ns + half_frame_ns);
  if (!slews && heard_ns_) ++jumps_;
  window_.clear();
  for (const Sighting& seen : strays_) window_.push_back(reading_of(seen, next));
  strays_.clear();
  heard_ns_ = now_ns;
  line_ = fitted(next);
  if (slews) return true;
  line_.house_ns += std::llround(line_.gain_ns);
  line_.gain_ns = 0;
  return true;
}

bool HouseLock::hold(std::int64_t frame, std::int64_t now_ns) {
  heard_ns_ = now_ns;
  strays_.clear();
  window_.clear();
  if (line_.held == frame) return false;
  line_ = carried_on(now_ns);
  line_.held = frame;
  return true;
}

/// A line that takes over from the present one with no step.
HouseLine HouseLock::carried_on(std::int64_t now_ns) const noexcept {
  HouseLine next = line_;
  next.from_ns = std::max(now_ns + kHandOverNs, line_.from_ns + 1);
  next.house_ns = line_.house_at(next.from_ns);
  next.gain_ns = 0;
  return next;
}

/// With the speed of the window's least squares, and the gain that leads onto them.
HouseLine HouseLock::fitted(HouseLine line) const noexcept {
  const auto x_of = [&](const Reading& one) { return static_cast<double>(one.at_ns - line.from_ns) / 1e9; };
  const auto y_of = [&](const Reading& one) {
    return static_cast<double>(one.house_ns - line.house_ns - (one.at_ns - line.from_ns)) / 1e9;
  };
  double x_mean = 0;
  double y_mean = 0;
  for (const Reading& one : window_) {
    x_mean += x_of(one) / static_cast<double>(window_.size());
    y_mean += y_of(one) / static_cast<double>(window_.size());
  }
  double xx = kPriorS2;
  double xy = kPriorS2 * line.drift;
  for (const Reading& one : window_) {
    xx += (x_of(one) - x_mean) * (x_of(one) - x_mean);
    xy += (x_of(one) - x_mean) * (y_of(one) - y_mean);
  }
  line.drift = std::clamp(xy / xx, -kMostDrift, kMostDrift);
  // However wrong the reports' times are, the house's clock must not stand still.
  constexpr double kMostGainNs = HouseLine::kSlewNs / 4.0;
  line.gain_ns = std::clamp((y_mean - line.drift * x_mean) * 1e9, -kMostGainNs, kMostGainNs);
  return line;
}

}  // namespace camrail
