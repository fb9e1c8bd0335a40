#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

namespace camrail {

/// One exchange of four timestamps. The first and the last are by the local clock.
struct ClockProbe {
  std::int64_t sent_ns = 0;
  std::int64_t server_received_ns = 0;
  std::int64_t server_sent_ns = 0;
  std::int64_t received_ns = 0;
};

/// Server time as a function of local time. A small value, to copy to any thread.
class ClockMap {
 public:
  /// Never falls as `local_ns` rises.
  std::int64_t server_ns(std::int64_t local_ns) const noexcept;

  /// How far that may be from the truth: half the best recent round trip, as no probe can tell how it is
  /// shared between the directions; plus what is left to slew; plus the doubt in the drift, which grows with
  /// time.
  std::int64_t uncertainty_ns(std::int64_t local_ns) const noexcept;

  /// How much faster the server's clock runs; 1e-6 is a part per million.
  double drift() const noexcept { return fit_.drift; }

 private:
  friend class ClockEstimator;

  // Offsets are server time less local time less `base_ns_`, so that a double holds them to a nanosecond.
  struct Line {
    std::int64_t local_ns = 0;
    double offset_ns = 0;
    double drift = 0;

    double at(std::int64_t time_ns) const noexcept;
  };

  /// Starts `error_ns` off its line, and closes on it evenly.
  struct Slew {
    Line line{};
    std::int64_t start_ns = 0;
    double error_ns = 0;
    double duration_ns = 1;

    double at(std::int64_t time_ns) const noexcept;
  };

  double offset_ns(std::int64_t local_ns) const noexcept;

  std::int64_t base_ns_ = 0;
  Line fit_;
  double fit_doubt_ns_ = 0;
  double drift_doubt_ = 0;
  Slew earlier_;
  Slew later_;
};

/// Fits a `ClockMap` to probes of one server's clock. Delay only ever adds, so each direction's quickest
/// probes bound the offset from one side; the fit is the middle of the widest straight band between the two
/// envelopes. It reads no clock, and keeps a minute of probes. For one thread at a time.
class ClockEstimator {
 public:
  static constexpr std::int64_t kProbeIntervalNs = 100'000'000;
  /// A probe leaves the map as it was until this long after its arrival, so that times already given for a
  /// coming vsync stay true. From there the map slews, at most 5% fast or slow.
  static constexpr std::int64_t kNoticeNs = 50'000'000;
  /// An error above this, as after the machine has slept, is too large for that: the map steps forward, or
  /// runs at half speed.
  static constexpr double kMaxSlewNs = 250e6;

  /// Takes probes in their order of arrival. Ignores one whose timestamps run backwards.
  void add(const ClockProbe& probe);

  /// Empty until the first probe.
  const std::optional<ClockMap>& map() const noexcept { return map_; }

  /// How long to wait between probes: `kProbeIntervalNs`, and down to a fifth of that on a link with jitter.
  std::int64_t probe_interval_ns() const noexcept;

  /// Whether there are enough probes, for this link's jitter, to be within about half a millisecond.
  bool settled() const noexcept;

  /// Puts the map on its fit at once. For when no time has been given yet.
  void skip_slew() noexcept;

  std::size_t probe_count() const noexcept { return probes_.size(); }

 private:
  /// The offset was at most `most_ns` when the probe left, and at least `least_ns` when it came back.
  struct Bounds {
    std::int64_t sent_ns;
    double most_ns;
    std::int64_t received_ns;
    double least_ns;
  };

  Bounds envelopes(double drift, std::int64_t local_ns, bool later_only = false) const noexcept;
  double widest_drift(std::int64_t local_ns) const noexcept;
  bool contradicts_fit(const Bounds& probe) const noexcept;
  void fit();
  void steer(std::int64_t now_ns);

  std::deque<Bounds> probes_;
  /// How much longer than the best a round trip takes, on average.
  double jitter_ns_ = 0;
  std::optional<ClockMap> map_;
};

}  // namespace camrail
