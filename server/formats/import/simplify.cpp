// Adds the points that the baked rail misses, round by round, and then takes out those it can do without.
// A split falls in the middle half of its stretch, so the rounds grow with the logarithm of the samples.

#include <algorithm>
#include <numeric>

#include "camrail/curve/spline.hpp"
#include "camrail/rail/rail.hpp"
#include "server/formats/import/deviation.hpp"
#include "server/formats/import/reading.hpp"

namespace camrail::importing {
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
      const std::size_t count = kept.size();
      for (const Miss& miss : missed) {
        const std::size_t from = kept[miss.stretch];
        const std::size_t to = kept[miss.stretch + 1];
        kept.push_back(std::clamp(miss.sample, from + (to - from) / 4, to - (to - from) / 4));
      }
      std::inplace_merge(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(count), kept.end());
    }
    kept.resize(samples_.size());
    std::iota(kept.begin(), kept.end(), 0);
    return kept;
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
      const std::size_t next = std::ranges::lower_bound(kept, miss.sample) - kept.begin();
      for (std::size_t k = next - std::min(next, kReach); k < std::min(next + kReach, kept.size()); ++k)
        dropped[k] = false;
    }
    Kept left = rest();
    return left.size() < kept.size() && misses(left).empty() ? left : kept;
  }

  RailSpec spec_of(const Kept& kept) const {
    RailSpec spec = settings_;
    spec.points.reserve(kept.size());
    for (const std::size_t i : kept) spec.points.push_back(samples_[i]);
    return spec;
  }

 private:
  Vec3 position(std::size_t i) const { return position_from(settings_.space, samples_[i].position); }

  /// With no times, the furthest sample gives a path that returns to its start a length.
  bool must_keep(std::size_t i) const {
    const PointSpec& sample = samples_[i];
    return i == 0 || i + 1 == samples_.size() || !sample.marker.empty() || sample.hold_s.value_or(0) > 0 ||
           (i == furthest_ && !sample.time_s);
  }

  /// The distance along `rail` of each kept sample.
  std::vector<double> distances_m(const Rail& rail, const Kept& kept) const {
    std::vector<double> distances;
    double knot = 0;
    std::size_t distinct = 0;
    for (const std::size_t i : kept) {
      if (!same_point(position(distinct), position(i))) {
        distinct = i;
        ++knot;
      }
      const double parameter = std::min(knot / static_cast<double>(rail.segment_count()), 1.0);
      distances.push_back(rail.sample(Playhead::parameter(parameter)).distance_m);
    }
    return distances;
  }

  /// A sample with no time is compared at its share of the way between the kept ones around it.
  std::vector<Miss> misses(const Kept& kept) const {
    RailSpec spec = spec_of(kept);
    // It changes nothing that is compared, and takes long to bake.
    spec.bank.gain = 0;
    const Rail rail(spec);
    const std::vector<double> knots_m = distances_m(rail, kept);
    std::vector<Miss> missed;
    for (std::size_t k = 0; k + 1 < kept.size(); ++k) {
      const double chords_m = chords_m_[kept[k + 1]] - chords_m_[kept[k]];
      const double scale = chords_m > 0 ? (knots_m[k + 1] - knots_m[k]) / chords_m : 0;
      double worst = 1;
      std::size_t sample = 0;
      for (std::size_t i = kept[k] + 1; i < kept[k + 1]; ++i) {
        const Playhead at =
            samples_[i].time_s ? Playhead::time(*samples_[i].time_s)
                               : Playhead::distance(knots_m[k] + scale * (chords_m_[i] - chords_m_[kept[k]]));
        const double off = deviation(samples_[i], settings_.space, rail.sample(at), tolerance_);
        if (off <= worst) continue;
        worst = off;
        sample = i;
      }
      if (sample != 0) missed.push_back({k, sample});
    }
    return missed;
  }

  RailSpec settings_;
  const std::vector<PointSpec>& samples_;
  Tolerance tolerance_;
  /// The length of the polyline up to each sample.
  std::vector<double> chords_m_;
  std::size_t furthest_ = 0;
};

}  // namespace

void simplify(Reading& reading, std::size_t most_points) {
  std::vector<PointSpec> samples = std::exchange(reading.spec.points, {});
  const std::size_t count = samples.size();
  const auto timed = [](const PointSpec& point) { return point.time_s.has_value(); };
  if (timed(samples.back()) && !std::ranges::all_of(samples, timed))
    refuse("--simplify needs a time on every row, or on none");
  if (reading.spec.closed) samples.push_back(samples.front());
  const Tolerance tolerance{*reading.options.simplify_m, reading.options.simplify_deg};
  const Simplifier simplifier(reading.spec, samples, tolerance);
  Kept kept = simplifier.grow(most_points);
  if (kept.size() > most_points) {
    refuse("staying within {} m and {}° takes over {} points; allow more with --simplify or --simplify-deg",
           tolerance.position_m, tolerance.angle_deg, most_points);
  }
  // Where noise exceeds the tolerance, nearly all are needed, and pruning would be slow for nothing.
  const bool worth_pruning = kept.size() <= std::max<std::size_t>(count / 4, 1000);
  for (std::size_t first = 0; worth_pruning && first < 4 * kReach; ++first)
    kept = simplifier.prune(kept, first % (2 * kReach));
  if (reading.spec.closed) kept.pop_back();
  reading.spec = simplifier.spec_of(kept);
  reading.note("kept {} of {} points, within {} m (--simplify) and {}° (--simplify-deg) of every one",
               kept.size(), count, tolerance.position_m, tolerance.angle_deg);
}

}  // namespace camrail::importing
