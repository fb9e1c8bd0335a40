#include "server/formats/tracking/take_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace camrail {
namespace {

/// A place for each sample, in frames or in nanoseconds.
using Places = std::vector<std::int64_t>;

constexpr double kSecondNs = 1e9;

double between_s(const SampleArrival& from, const SampleArrival& to) {
  return static_cast<double>(to.arrival_ns - from.arrival_ns) / kSecondNs;
}

/// How far the sender's counter moved, if both samples have one.
using Step = std::optional<std::int64_t> (*)(const SampleArrival& from, const SampleArrival& to);

std::optional<std::int64_t> stamp_step(const SampleArrival& from, const SampleArrival& to) {
  if (!from.stamp_ns || !to.stamp_ns) return std::nullopt;
  return *to.stamp_ns - *from.stamp_ns;
}

std::optional<std::int64_t> sequence_step(const SampleArrival& from, const SampleArrival& to) {
  if (!from.sequence || !to.sequence) return std::nullopt;
  return static_cast<std::int16_t>(*to.sequence - *from.sequence);
}

/// Some senders fill in a counter and never move it, or move it once a second.
bool counts_samples(std::span<const SampleArrival> arrivals, Step step) {
  std::size_t rises = 0;
  for (std::size_t i = 1; i < arrivals.size(); ++i)
    rises += step(arrivals[i - 1], arrivals[i]).value_or(0) > 0 ? 1 : 0;
  return 3 * rises >= arrivals.size();
}

/// Follows a counter that has `unit_s` a count. Where it jumps, as at a restart, the arrivals bridge the
/// jump.
Places follow(std::span<const SampleArrival> arrivals, Step step, double unit_s, TakeTimes& times) {
  // No network delays a packet by more than the first, or lets it fall behind others by the second.
  constexpr double kLongestDelayS = 2;
  constexpr double kLongestOvertakeS = 0.25;
  Places places(arrivals.size());
  std::size_t jumps = 0;
  for (std::size_t i = 1; i < arrivals.size(); ++i) {
    const double gap_s = between_s(arrivals[i - 1], arrivals[i]);
    const std::optional<std::int64_t> counted = step(arrivals[i - 1], arrivals[i]);
    const double step_s = static_cast<double>(counted.value_or(0)) * unit_s;
    const bool sound = counted && step_s >= -kLongestOvertakeS && std::abs(step_s - gap_s) <= kLongestDelayS;
    places[i] = places[i - 1] + (sound ? *counted : std::max<std::int64_t>(std::llround(gap_s / unit_s), 1));
    jumps += sound ? 0 : 1;
  }
  if (jumps > 0)
    times.notes.push_back(fmt::format("jumps in the sender's time, bridged by arrival times: {}", jumps));
  return places;
}

/// Frame numbers from arrivals alone. A delay passes, as later packets catch up; a loss makes all of them
/// late.
Places find_grid(std::span<const SampleArrival> arrivals, double period_s) {
  // These let the sender's clock differ from ours by 0.2%.
  constexpr double kShortestStep = 0.998;
  constexpr double kForgetting = 0.98;
  // Packets are late but never early, so it takes most of a frame to count as a loss.
  constexpr double kEarly = 0.25;
  // The latest that each can have been sent, given that those after it came when they did.
  std::vector<double> sent(arrivals.size());
  for (std::size_t i = sent.size(); i-- > 0;) {
    sent[i] = between_s(arrivals.front(), arrivals[i]) / period_s;
    if (i + 1 < sent.size()) sent[i] = std::min(sent[i], sent[i + 1] - kShortestStep);
  }
  Places frames(sent.size());
  double late = 0;
  for (std::size_t i = 1; i < sent.size(); ++i) {
    late = late * kForgetting + sent[i] - sent[i - 1] - 1;
    const double lost = std::max(std::floor(late + kEarly), 0.0);
    late -= lost;
    frames[i] = frames[i - 1] + 1 + std::llround(lost);
  }
  return frames;
}

/// The median, over all pairs `apart` from each other, of their distance in time over `frames` between them.
template <typename Frames>
double median_period_s(std::span<const SampleArrival> arrivals, std::size_t apart, const Frames& frames) {
  std::vector<double> periods_s;
  for (std::size_t i = apart; i < arrivals.size(); ++i) {
    const SampleArrival& from = arrivals[i - apart];
    periods_s.push_back(between_s(from, arrivals[i]) / std::max(frames(from, arrivals[i]), 1.0));
  }
  const auto middle = periods_s.begin() + static_cast<std::ptrdiff_t>(periods_s.size() / 2);
  std::ranges::nth_element(periods_s, middle);
  return std::clamp(*middle, 1e-5, 1e2);
}

/// As if packets that came in one datagram had come evenly since the datagram before.
std::vector<SampleArrival> spread_out(std::span<const SampleArrival> arrivals) {
  std::vector<SampleArrival> spread;
  for (std::size_t start = 0, end = 0; start < arrivals.size(); start = end) {
    while (end < arrivals.size() && arrivals[end].arrival_ns == arrivals[start].arrival_ns) ++end;
    // Nothing tells how long the first datagram's took.
    const std::size_t first = start == 0 ? end - 1 : start;
    const std::int64_t gap_ns = start == 0 ? 0 : arrivals[start].arrival_ns - arrivals[start - 1].arrival_ns;
    const std::int64_t step_ns = gap_ns / static_cast<std::int64_t>(end - start);
    for (std::size_t i = first; i < end; ++i)
      spread.emplace_back(arrivals[i]).arrival_ns -= step_ns * static_cast<std::int64_t>(end - 1 - i);
  }
  if (spread.size() < 2) spread.assign(arrivals.begin(), arrivals.end());
  return spread;
}

/// Each span of arrivals holds a whole number of frames, which the period from spans half as long can count.
double estimate_period_s(std::span<const SampleArrival> arrivals, bool numbered) {
  const std::size_t half = arrivals.size() / 2;
  if (numbered) {
    // Few enough that the 16-bit number does not lap.
    constexpr std::size_t kFurthest = 8192;
    return median_period_s(arrivals, std::min(half, kFurthest),
                           [](const SampleArrival& from, const SampleArrival& to) {
                             return static_cast<double>(sequence_step(from, to).value_or(1));
                           });
  }
  // Over a few packets, jitter has begun to cancel and most spans still have no loss.
  const std::size_t few = std::min<std::size_t>(half, 4);
  double period_s = median_period_s(
      arrivals, few, [&](const SampleArrival&, const SampleArrival&) { return static_cast<double>(few); });
  for (std::size_t apart = 2 * few; apart <= half; apart *= 2) {
    period_s = median_period_s(arrivals, apart, [&](const SampleArrival& from, const SampleArrival& to) {
      return std::round(between_s(from, to) / period_s);
    });
  }
  return period_s;
}

/// The nearest whole or broadcast rate if one is within 0.5%, or else the rate to three decimals.
FrameRate usual_rate(double rate_hz) {
  constexpr double kNear = 0.005;
  const std::int64_t whole = std::llround(rate_hz);
  const auto off = [&](double usual_hz) { return std::abs(usual_hz / rate_hz - 1); };
  const double whole_off = off(static_cast<double>(whole));
  const double broadcast_off = off(static_cast<double>(whole) / 1.001);
  const bool has_broadcast = whole == 24 || whole == 30 || whole == 48 || whole == 60 || whole == 120;
  if (has_broadcast && broadcast_off < std::min(whole_off, kNear))
    return *FrameRate::from_ratio(whole * 1000, 1001);
  if (whole_off < kNear) return *FrameRate::from_ratio(whole, 1);
  return *FrameRate::from_ratio(std::llround(rate_hz * 1000), 1000);
}

/// Frame numbers, if every timestamp is within a quarter of a frame of the grid.
std::optional<Places> on_grid(Places stamps_ns, FrameRate rate) {
  for (std::int64_t& place : stamps_ns) {
    const double frame = static_cast<double>(place) / kSecondNs / rate.time_s(1);
    place = std::llround(frame);
    if (std::abs(frame - static_cast<double>(place)) > 0.25) return std::nullopt;
  }
  return stamps_ns;
}

/// Fills in the entries, in order, and returns how many places between them are empty.
std::int64_t arrange(const Places& places, FrameRate rate, TakeTimes& times) {
  std::vector<std::size_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  const auto place_of = [&](std::size_t i) { return places[i]; };
  std::ranges::stable_sort(order, {}, place_of);
  order.erase(std::ranges::unique(order, {}, place_of).begin(), order.end());
  for (const std::size_t i : order)
    times.entries.push_back({i, rate.time_s(places[i] - places[order.front()])});
  if (order.size() < places.size())
    times.notes.push_back(fmt::format("repeated samples left out: {}", places.size() - order.size()));
  return places[order.back()] - places[order.front()] + 1 - static_cast<std::int64_t>(order.size());
}

void arrange_frames(const Places& frames, FrameRate rate, TakeTimes& times) {
  times.rate = rate;
  const std::int64_t lost = arrange(frames, rate, times);
  if (lost > 0)
    times.notes.push_back(fmt::format("lost samples, which the rail passes over smoothly: {}", lost));
}

}  // namespace

TakeTimes take_times(std::span<const SampleArrival> arrivals, std::optional<FrameRate> rate) {
  TakeTimes times;
  if (counts_samples(arrivals, stamp_step)) {
    Places stamps_ns = follow(arrivals, stamp_step, 1 / kSecondNs, times);
    if (const auto frames = rate ? on_grid(stamps_ns, *rate) : std::nullopt) {
      arrange_frames(*frames, *rate, times);
    } else {
      // To the microsecond, so that rounding cannot bring two times together.
      for (std::int64_t& place : stamps_ns) place = std::llround(static_cast<double>(place) / 1000);
      arrange(stamps_ns, *FrameRate::from_ratio(1'000'000, 1), times);
    }
    return times;
  }
  const bool numbered = counts_samples(arrivals, sequence_step);
  if (!rate) {
    rate = usual_rate(1 / estimate_period_s(spread_out(arrivals), numbered));
    times.notes.push_back(fmt::format("estimated the rate as {:.5g} a second (--fps)", 1 / rate->time_s(1)));
  }
  const double period_s = rate->time_s(1);
  arrange_frames(numbered ? follow(arrivals, sequence_step, period_s, times) : find_grid(arrivals, period_s),
                 *rate, times);
  const double took_s = between_s(arrivals.front(), arrivals.back());
  const double lasts_s = times.entries.back().time_s;
  if (std::abs(lasts_s - took_s) > 0.1 + 0.01 * took_s) {
    times.notes.push_back(
        fmt::format("the take lasts {:.3f} s at this rate, but came in {:.3f} s (--fps)", lasts_s, took_s));
  }
  return times;
}

}  // namespace camrail
