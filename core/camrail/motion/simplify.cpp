// Adds the points that the baked rail misses, round by round, and then takes out those it can do without.
// A split falls in the middle half of its stretch, so the rounds grow with the logarithm of the samples.

#include "camrail/motion/simplify.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/motion/motion_check.hpp"
#include "camrail/motion/motion_probe.hpp"
#include "camrail/motion/take.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/placement.hpp"

namespace camrail {
namespace {

/// Indices of samples, increasing.
using Kept = std::vector<std::size_t>;

/// Splits of a quarter alone would need 46 for the most samples. Past this, every sample is kept.
constexpr int kMostRefinements = 96;
/// Taking out a point changes the rail for this many stretches on either side.
constexpr std::size_t kReach = 3;

/// A stretch of the rail from one kept sample to the next, and the sample in it that is missed by most.
struct Miss {
  std::size_t stretch;
  std::size_t sample;
};

/// The peak from each point to the next. A timed curve's is at an end of a segment, and needs no bake.
std::vector<double> accelerations(const RailSpec& spec) {
  constexpr int kLooks = 6;
  const Scratch scratch;
  const std::vector<PointSpec>& points = spec.points;
  std::vector<double> peaks(points.size() - 1);
  if (spec.curve == CurveKind::kTimed) {
    checkpoint(points.size() * kBytesPerPoint);
    const Spline spline = spline_of(spec);
    for (std::size_t i = 0; i < peaks.size(); ++i) {
      if (spline.knots[i] == spline.knots[i + 1]) continue;
      const Cubic cubic = spline.segments[*spline.knots[i]].cubic();
      const double gap_s =
          *points[i + 1].time_s - points[i].time_s.value_or(0) - points[i].hold_s.value_or(0);
      peaks[i] =
          2 * std::max(glm::length(cubic.c2), glm::length(cubic.c2 + 3.0 * cubic.c3)) / (gap_s * gap_s);
    }
    return peaks;
  }
  const Rail rail(spec);
  const Timing& timing = rail.baked().timing;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    for (int look = 0; look <= kLooks; ++look) {
      const double share = std::clamp(static_cast<double>(look) / kLooks, 1e-4, 1 - 1e-4);
      const double time_s = maths::lerp(timing.arrival_s(i), timing.arrival_s(i + 1), share);
      peaks[i] = std::max(peaks[i], glm::length(travel_on(rail.baked(), time_s).accel_mps2));
    }
  }
  return peaks;
}

class Simplifier {
 public:
  /// `settings` has no points. A closed rail's samples end with the first again.
  Simplifier(RailSpec settings, const std::vector<PointSpec>& samples, Tolerance tolerance)
      : settings_(std::move(settings)), samples_(samples), tolerance_(tolerance), chords_m_(samples.size()) {
    for (std::size_t i = 1; i < samples.size(); ++i) {
      chords_m_[i] = chords_m_[i - 1] + glm::distance(position(i - 1), position(i));
    }
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (glm::distance(position(0), position(i)) > glm::distance(position(0), position(furthest_)))
        furthest_ = i;
    }
    tolerance_.position_m /= settings_.placement.scale;
    const std::vector<double> peaks = accelerations(bare_spec_of(all()));
    // Through the samples of a circle, any cubic overshoots a little.
    for (const double peak : peaks) harshest_mps2_ = std::max(harshest_mps2_, 1.01 * peak + kAtRest);
    // Catmull-Rom's curvature swings at each point, so it could spare hardly any.
    if (settings_.curve == CurveKind::kCatmullRom && !samples.back().time_s) {
      settings_.curve = CurveKind::kNatural;
      settings_.alpha = 1;
    }
  }

  /// Stops early once it has over `most_points`.
  Kept grow(std::size_t most_points) const {
    Kept kept;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      if (must_keep(i)) kept.push_back(i);
    }
    for (int round = 0; round < kMostRefinements; ++round) {
      if (kept.size() > most_points) return kept;
      const std::vector<Miss> missed = misses(kept);
      if (missed.empty()) return kept;
      split(missed, kept);
    }
    return all();
  }

  /// If all the samples keep the rail's limits, it adds more of them until `kept` does too.
  void keep_limits(Kept& kept) const {
    const MotionLimits& limits = settings_.limits;
    if (!limits.speed_mps && !limits.accel_mps2 && !limits.turn_rate_dps) return;
    for (int round = 0; round < kMostRefinements; ++round) {
      const Scratch scratch;
      const Rail rail(spec_of(kept));
      const MotionReport report = check_motion(rail);
      if (report.breach_count == 0 || (round == 0 && check_motion(Rail(spec_of(all()))).breach_count > 0))
        return;
      std::vector<Miss> missed;
      const Timing& timing = rail.baked().timing;
      std::size_t k = 0;
      for (const Breach& breach : report.breaches) {
        while (k + 2 < kept.size() && timing.arrival_s(k + 1) < breach.from.time_s) ++k;
        for (std::size_t j = k; j + 1 < kept.size() && timing.arrival_s(j) <= breach.to.time_s; ++j)
          add_middle_near(kept, j, missed);
      }
      if (missed.empty()) break;
      split(missed, kept);
      // Those added may disturb their neighbours.
      while (!(missed = misses(kept)).empty()) split(missed, kept);
    }
    kept = all();
  }

  /// Tries without every few points at once, from the `first`: they are too far apart to affect each other.
  Kept prune(const Kept& kept, std::size_t first) const {
    std::vector<bool> dropped(kept.size());
    for (std::size_t k = first; k < kept.size(); k += 2 * kReach) dropped[k] = !must_keep(kept[k]);
    const auto rest = [&] {
      Kept left;
      for (std::size_t k = 0; k < kept.size(); ++k) {
        if (!dropped[k]) left.push_back(kept[k]);
      }
      return left;
    };
    for (const Miss& miss : misses(rest())) {
      const std::size_t next = std::lower_bound(kept.begin(), kept.end(), miss.sample) - kept.begin();
      for (std::size_t k = next - std::min(next, kReach); k < std::min(next + kReach, kept.size()); ++k)
        dropped[k] = false;
    }
    Kept left = rest();
    return left.size() < kept.size() && misses(left).empty() ? left : kept;
  }

  RailSpec spec_of(const Kept& kept) const {
    RailSpec spec = settings_;
    checkpoint(kept.size() * sizeof(PointSpec));
    spec.points.reserve(kept.size());
    for (const std::size_t i : kept) spec.points.push_back(samples_[i]);
    return spec;
  }

 private:
  Kept all() const {
    Kept kept(samples_.size());
    std::iota(kept.begin(), kept.end(), 0);
    return kept;
  }

  /// Without what the samples do not show, and takes long to bake.
  RailSpec bare_spec_of(const Kept& kept) const {
    RailSpec spec = spec_of(kept);
    spec.bank.gain = 0;
    spec.placement = {};
    spec.shake = {};
    spec.keys = spec.keys.value_or(KeyStyle::kEased);
    return spec;
  }

  static void split(const std::vector<Miss>& missed, Kept& kept) {
    for (const Miss& miss : missed) {
      const std::size_t from = kept[miss.stretch];
      const std::size_t to = kept[miss.stretch + 1];
      kept.push_back(std::clamp(miss.sample, from + (to - from) / 4, to - (to - from) / 4));
    }
    std::sort(kept.begin(), kept.end());
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  }

  /// Halves a stretch or, if it has no sample to add, the nearest that have.
  static void add_middle_near(const Kept& kept, std::size_t stretch, std::vector<Miss>& missed) {
    const std::size_t before = missed.size();
    for (std::size_t away = 0; away <= 3 * kReach && missed.size() == before; ++away) {
      for (const std::size_t k :
           {stretch - std::min(away, stretch), std::min(stretch + away, kept.size() - 2)}) {
        if (kept[k + 1] - kept[k] > 1) missed.push_back({k, std::midpoint(kept[k], kept[k + 1])});
      }
    }
  }

  Vec3 position(std::size_t i) const { return position_from(settings_.space, samples_[i].position); }

  /// With no times, the furthest sample gives a path that returns to its start a length.
  bool must_keep(std::size_t i) const {
    const PointSpec& sample = samples_[i];
    return i == 0 || i + 1 == samples_.size() || !sample.marker.empty() || sample.hold_s.value_or(0) > 0 ||
           (i == furthest_ && !sample.time_s) || has_key_beyond(sample, samples_[i - 1]) ||
           has_key_beyond(sample, samples_[i + 1]);
  }

  /// A sample with no time is compared at its share of the way between the kept ones around it.
  std::vector<Miss> misses(const Kept& kept) const {
    const Scratch scratch;
    const RailSpec spec = bare_spec_of(kept);
    const Rail rail(spec);
    const std::vector<double> peaks = accelerations(spec);
    std::vector<Miss> missed;
    for (std::size_t k = 0; k + 1 < kept.size(); ++k) {
      const double chords_m = chords_m_[kept[k + 1]] - chords_m_[kept[k]];
      const double from_m = rail.baked().timing.arrival(k).distance_m;
      const double scale =
          chords_m > 0 ? (rail.baked().timing.arrival(k + 1).distance_m - from_m) / chords_m : 0;
      double worst = 1;
      std::size_t sample = 0;
      for (std::size_t i = kept[k] + 1; i < kept[k + 1]; ++i) {
        const Playhead at = samples_[i].time_s
                                ? Playhead::time(*samples_[i].time_s)
                                : Playhead::distance(from_m + scale * (chords_m_[i] - chords_m_[kept[k]]));
        const double off = deviation(samples_[i], settings_.space, rail.sample(at), tolerance_);
        if (off <= worst) continue;
        worst = off;
        sample = i;
      }
      if (sample != 0) {
        missed.push_back({k, sample});
      } else if (peaks[k] > harshest_mps2_) {
        add_middle_near(kept, k, missed);
      }
    }
    return missed;
  }

  RailSpec settings_;
  const std::vector<PointSpec>& samples_;
  Tolerance tolerance_;
  /// The length of the polyline up to each sample.
  std::vector<double> chords_m_;
  std::size_t furthest_ = 0;
  double harshest_mps2_ = 0;
};

}  // namespace

bool has_samples(const RailSpec& spec) {
  const auto timed = [](const PointSpec& point) { return point.time_s.has_value(); };
  return points_per_segment(spec.curve) == 1 && spec.curve != CurveKind::kBspline &&
         spec.curve != CurveKind::kHermite &&
         (!timed(spec.points.back()) || std::all_of(spec.points.begin() + 1, spec.points.end(), timed));
}

std::optional<RailSpec> simplify(RailSpec spec, Tolerance tolerance, std::size_t most_points) {
  const Scratch scratch;
  std::vector<PointSpec> samples = std::exchange(spec.points, {});
  const std::size_t count = samples.size();
  const bool repeats_first = spec.closed && !samples.back().time_s;
  checkpoint(count * (2 * sizeof(PointSpec) + 100));
  if (repeats_first) samples.emplace_back(samples.front()).marker.clear();
  const Simplifier simplifier(spec, samples, tolerance);
  Kept kept = simplifier.grow(most_points);
  // Where noise exceeds the tolerance, nearly all are needed, and pruning would be slow for nothing.
  const bool worth_pruning = kept.size() <= std::min(std::max<std::size_t>(count / 4, 1000), most_points);
  for (std::size_t first = 0; worth_pruning && first < 4 * kReach; ++first)
    kept = simplifier.prune(kept, first % (2 * kReach));
  if (kept.size() <= most_points) simplifier.keep_limits(kept);
  if (repeats_first) kept.pop_back();
  if (kept.size() > most_points) return std::nullopt;
  if (kept.size() < count) return simplifier.spec_of(kept);
  samples.resize(count);
  spec.points = std::move(samples);
  return spec;
}

}  // namespace camrail
