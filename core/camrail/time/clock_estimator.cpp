#include "camrail/time/clock_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace camrail {
namespace {

/// Long enough to average jitter, and short enough to follow a warming crystal.
constexpr std::size_t kMaxProbes = 1500;
constexpr std::int64_t kWindowNs = 60'000'000'000;
/// Fewer probes say nothing about drift.
constexpr std::size_t kMinProbesForDrift = 8;
/// Between two ordinary crystals, and between two clocks that NTP pulls apart as hard as it may.
constexpr double kUsualDrift = 100e-6;
constexpr double kMaxDrift = 1000e-6;
/// How far a drift wanders from its fit.
constexpr double kWander = 1e-6;
/// A probe that is this far outside the uncertainty shows that a clock has stepped.
constexpr double kStepNs = 5e6;
constexpr double kMinSlewNs = 500e6;
constexpr double kSlewRate = 0.05;

double between(std::int64_t from_ns, std::int64_t to_ns) noexcept {
  return static_cast<double>(to_ns - from_ns);
}

}  // namespace

double ClockMap::Line::at(std::int64_t time_ns) const noexcept {
  return offset_ns + drift * between(local_ns, time_ns);
}

double ClockMap::Slew::at(std::int64_t time_ns) const noexcept {
  return line.at(time_ns) + error_ns * std::clamp(1 - between(start_ns, time_ns) / duration_ns, 0.0, 1.0);
}

double ClockMap::offset_ns(std::int64_t local_ns) const noexcept {
  return (local_ns < later_.start_ns ? earlier_ : later_).at(local_ns);
}

std::int64_t ClockMap::server_ns(std::int64_t local_ns) const noexcept {
  return local_ns + base_ns_ + std::llround(offset_ns(local_ns));
}

std::int64_t ClockMap::uncertainty_ns(std::int64_t local_ns) const noexcept {
  return std::llround(fit_doubt_ns_ + std::abs(offset_ns(local_ns) - fit_.at(local_ns)) +
                      drift_doubt_ * std::abs(between(fit_.local_ns, local_ns)));
}

void ClockEstimator::add(const ClockProbe& probe) {
  if (probe.received_ns < probe.sent_ns || probe.server_sent_ns < probe.server_received_ns) return;
  const bool first = !map_;
  if (first) map_.emplace().base_ns_ = probe.server_received_ns - probe.sent_ns;
  const Bounds bounds{probe.sent_ns, between(probe.sent_ns + map_->base_ns_, probe.server_received_ns),
                      probe.received_ns, between(probe.received_ns + map_->base_ns_, probe.server_sent_ns)};
  if (contradicts_fit(bounds)) probes_.clear();
  probes_.push_back(bounds);
  while (probes_.size() > kMaxProbes || probe.received_ns - probes_.front().received_ns > kWindowNs) {
    probes_.pop_front();
  }
  fit();
  if (first) skip_slew();
  if (probe.received_ns >= map_->later_.start_ns) steer(probe.received_ns);
}

std::int64_t ClockEstimator::probe_interval_ns() const noexcept {
  // The fit's error is about the jitter over the count of probes, so more jitter needs more of them.
  constexpr double kCalmNs = 2e6;
  return std::llround(kProbeIntervalNs / std::clamp(jitter_ns_ / kCalmNs, 1.0, 5.0));
}

bool ClockEstimator::settled() const noexcept {
  constexpr double kWantedNs = 250e3;
  // Past this, waiting would cost more than it gains.
  constexpr std::size_t kEnough = 100;
  const std::size_t count = probes_.size();
  return count >= kEnough ||
         (count >= kMinProbesForDrift && jitter_ns_ <= kWantedNs * static_cast<double>(count));
}

void ClockEstimator::skip_slew() noexcept {
  if (map_) map_->earlier_ = map_->later_ = {.line = map_->fit_, .start_ns = probes_.back().received_ns};
}

/// The tightest bounds, each carried to `local_ns` at `drift`, and the times of the probes that gave them.
ClockEstimator::Bounds ClockEstimator::envelopes(double drift, std::int64_t local_ns,
                                                 bool later_only) const noexcept {
  constexpr double kNone = std::numeric_limits<double>::infinity();
  Bounds best{0, kNone, 0, -kNone};
  for (const Bounds& probe : probes_) {
    if (later_only && probe.received_ns < local_ns) continue;
    const double most_ns = probe.most_ns + drift * between(probe.sent_ns, local_ns);
    const double least_ns = probe.least_ns + drift * between(probe.received_ns, local_ns);
    if (most_ns < best.most_ns) best = {probe.sent_ns, most_ns, best.received_ns, best.least_ns};
    if (least_ns > best.least_ns) best = {best.sent_ns, best.most_ns, probe.received_ns, least_ns};
  }
  return best;
}

/// The band's width is concave in the drift, and rises while its floor rests on a later probe than its roof.
double ClockEstimator::widest_drift(std::int64_t local_ns) const noexcept {
  constexpr double kResolution = 1e-9;
  double drift = 0;
  double step = kMaxDrift / 2;
  while (step > kResolution) {
    const Bounds band = envelopes(drift, local_ns);
    drift += band.received_ns > band.sent_ns ? step : -step;
    step /= 2;
  }
  return drift;
}

bool ClockEstimator::contradicts_fit(const Bounds& probe) const noexcept {
  const double slack_ns =
      kStepNs + map_->fit_doubt_ns_ + map_->drift_doubt_ * between(map_->fit_.local_ns, probe.received_ns);
  return probe.most_ns < map_->fit_.at(probe.sent_ns) - slack_ns ||
         probe.least_ns > map_->fit_.at(probe.received_ns) + slack_ns;
}

void ClockEstimator::fit() {
  const std::int64_t span_ns = probes_.back().received_ns - probes_.front().received_ns;
  const std::int64_t middle_ns = probes_.front().received_ns + span_ns / 2;
  double drift = 0;
  // The measured drift's share against a guess of none, by inverse variance.
  double trust = 0;
  if (probes_.size() >= kMinProbesForDrift && span_ns > 0) {
    drift = widest_drift(middle_ns);
    const Bounds band = envelopes(drift, middle_ns);
    const auto count = static_cast<double>(probes_.size());
    jitter_ns_ = band.least_ns - band.most_ns;
    for (const Bounds& probe : probes_) jitter_ns_ += (probe.most_ns - probe.least_ns) / count;
    // The least of n delays is about jitter / n above the floor, and each half of the span holds one end.
    const double noise = 4 * jitter_ns_ / count / static_cast<double>(span_ns) / kUsualDrift;
    trust = 1 / (1 + noise * noise);
  }
  const Bounds band = envelopes(drift * trust, middle_ns);
  map_->fit_ = {middle_ns, (band.most_ns + band.least_ns) / 2, drift * trust};
  // A quick probe of long ago says little of now, if the drift is wrong.
  const Bounds lately = envelopes(drift * trust, middle_ns, /*later_only=*/true);
  map_->fit_doubt_ns_ = std::max(std::abs(lately.most_ns - map_->fit_.offset_ns),
                                 std::abs(map_->fit_.offset_ns - lately.least_ns));
  map_->drift_doubt_ = kWander + 3 * kUsualDrift * std::sqrt(1 - trust);
}

void ClockEstimator::steer(std::int64_t now_ns) {
  const std::int64_t start_ns = now_ns + kNoticeNs;
  double error_ns = map_->later_.at(start_ns) - map_->fit_.at(start_ns);
  if (error_ns < -kMaxSlewNs) error_ns = 0;
  const double rate = error_ns > kMaxSlewNs ? 0.5 : kSlewRate;
  map_->earlier_ = map_->later_;
  map_->later_ = {map_->fit_, start_ns, error_ns, std::max(kMinSlewNs, std::abs(error_ns) / rate)};
}

}  // namespace camrail
