// Sampling, searching, baking and checking, beside plain methods. docs/performance.md has the figures.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "camrail/curve/cubic.hpp"
#include "camrail/motion/motion_check.hpp"
#include "camrail/rail/rail.hpp"
#include "tests/bench/winding.hpp"

namespace camrail {
namespace {

RailSpec winding_spec(std::int64_t points) {
  RailSpec spec{.alpha = 0};
  for (std::int64_t i = 0; i < points; ++i) spec.points.push_back({winding_point(i)});
  return spec;
}

/// A hand-held recording: steps of 1 cm under 2 cm of jitter.
RailSpec noisy_spec(std::int64_t points) {
  std::mt19937 engine(1);
  std::uniform_real_distribution jitter(-0.02, 0.02);
  RailSpec spec;
  for (std::int64_t i = 0; i < points; ++i) {
    spec.points.push_back({{0.01 * static_cast<double>(i) + jitter(engine), jitter(engine), jitter(engine)}});
  }
  return spec;
}

/// Chord lengths at even steps of the parameter, a binary search, and the curve at the parameter between.
class ChordTable {
 public:
  ChordTable(const Rail& rail, std::size_t chords) {
    for (std::size_t i = 0; i < rail.segment_count(); ++i) {
      const auto [a, b, c, d] = rail.bezier(i);
      cubics_.push_back(Segment{a, d, 3.0 * (b - a), 3.0 * (d - c)}.cubic());
    }
    step_ = static_cast<double>(cubics_.size()) / static_cast<double>(chords);
    long double total_m = 0;
    for (std::size_t i = 0; i < chords; ++i) {
      total_m += glm::distance(at(static_cast<double>(i)), at(static_cast<double>(i + 1)));
      distances_m_.push_back(static_cast<double>(total_m));
    }
  }

  Vec3 position_at(double distance_m) const {
    const auto after = std::upper_bound(distances_m_.begin() + 1, distances_m_.end() - 1, distance_m);
    const auto before = after - 1;
    return at(static_cast<double>(before - distances_m_.begin()) +
              (distance_m - *before) / (*after - *before));
  }

 private:
  Vec3 at(double chord) const {
    const double t = chord * step_;
    const int segment = std::min(static_cast<int>(t), static_cast<int>(cubics_.size()) - 1);
    return cubics_[segment].at(t - segment);
  }

  std::vector<Cubic> cubics_;
  std::vector<double> distances_m_{0};
  double step_ = 0;
};

/// The 64-point rail, and too many random distances on it for a branch predictor to learn.
struct Course {
  static constexpr std::size_t kQueries = 1U << 16U;

  Course() {
    // Chords this short put the table within a nanometre or two.
    const ChordTable fine(rail, rail.segment_count() << 17U);
    std::mt19937 engine(1);
    std::uniform_real_distribution anywhere(0.0, rail.length_m());
    for (std::size_t i = 0; i < kQueries; ++i) {
      distances_m.push_back(anywhere(engine));
      truths.push_back(fine.position_at(distances_m.back()));
    }
  }

  Rail rail{winding_spec(64)};
  std::vector<double> distances_m;
  std::vector<Vec3> truths;
};

const Course& course() {
  static const Course kCourse;
  return kCourse;
}

Vec3 position_of(const Vec3& position) { return position; }
Vec3 position_of(const Pose& pose) { return pose.position; }

template <typename Method>
void measure(benchmark::State& state, const Method& method) {
  const std::vector<double>& distances_m = course().distances_m;
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    auto answer = method(distances_m[next++ % Course::kQueries]);
    benchmark::DoNotOptimize(answer);
  }
  double worst_m = 0;
  for (std::size_t i = 0; i < Course::kQueries; ++i) {
    worst_m = std::max(worst_m, glm::distance(position_of(method(distances_m[i])), course().truths[i]));
  }
  state.counters["error_m"] = worst_m;
}

void chord_table(benchmark::State& state) {
  const ChordTable table(course().rail, static_cast<std::size_t>(state.range(0)));
  measure(state, [&](double distance_m) { return table.position_at(distance_m); });
}

void position(benchmark::State& state) {
  const Rail& rail = course().rail;
  measure(state, [&](double distance_m) { return rail.position_at(distance_m); });
}

void frame(benchmark::State& state, FrameKind kind) {
  RailSpec spec = winding_spec(64);
  spec.frame = kind;
  const Rail rail(spec);
  measure(state, [&](double distance_m) { return rail.sample(Playhead::distance(distance_m)); });
}

/// A moving target and a zoom, keyed on every eighth point.
void frame_with_keys(benchmark::State& state) {
  RailSpec spec = winding_spec(64);
  for (std::size_t i = 0; i < spec.points.size(); i += 8) {
    spec.points[i].look_at = spec.points[i].position + Vec3{5, 40, 0};
    spec.points[i].focal_length_mm = static_cast<double>(24 + i);
  }
  const Rail rail(spec);
  measure(state, [&](double distance_m) { return rail.sample(Playhead::distance(distance_m)); });
}

void bake(benchmark::State& state, RailSpec (*make)(std::int64_t)) {
  const RailSpec spec = make(state.range(0));
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["bytes"] = static_cast<double>(Rail(spec).memory_bytes());
  }
}

/// Times `method` on positions up to 5 m each way from random places on a winding rail.
template <typename Method>
void search(benchmark::State& state, const Method& method) {
  static std::map<std::int64_t, Rail> rails;
  const Rail& rail = rails.try_emplace(state.range(0), winding_spec(state.range(0))).first->second;
  std::mt19937 engine(1);
  std::uniform_real_distribution anywhere(0.0, rail.length_m());
  std::uniform_real_distribution aside(-5.0, 5.0);
  std::vector<std::pair<Vec3, double>> queries(Course::kQueries);
  for (auto& [position, distance_m] : queries) {
    distance_m = anywhere(engine);
    position = rail.position_at(distance_m) + Vec3{aside(engine), aside(engine), aside(engine)};
  }
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const auto& [position, distance_m] = queries[next++ % Course::kQueries];
    benchmark::DoNotOptimize(method(rail, position, distance_m));
  }
}

void nearest(benchmark::State& state) {
  search(state, [](const Rail& rail, const Vec3& position, double) { return rail.nearest_m(position); });
}

void nearest_hinted(benchmark::State& state) {
  search(state, [](const Rail& rail, const Vec3& position, double hint_m) {
    return rail.nearest_m(position, hint_m);
  });
}

/// All of a circle is equally near to its centre, and a hint on its far side has half of it to walk.
void nearest_on_circle(benchmark::State& state, Vec3 position, std::optional<double> hint_m) {
  RailSpec spec{.closed = true};
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(state.range(0));
    spec.points.push_back({{50 * std::cos(angle), 50 * std::sin(angle), 0}});
  }
  const Rail rail(spec);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(rail.nearest_m(position, hint_m));
}

/// The least that a linear search does: one look at each segment, which finds only the nearest knot.
void nearest_scan(benchmark::State& state) {
  std::vector<Vec3> knots;
  for (const PointSpec& point : winding_spec(state.range(0)).points) knots.push_back(point.position);
  search(state, [&](const Rail&, const Vec3& position, double) {
    const auto squared_gap = [&](const Vec3& knot) { return glm::dot(knot - position, knot - position); };
    return std::ranges::min(knots, {}, squared_gap).x;
  });
}

void check(benchmark::State& state, RailSpec (*make)(std::int64_t)) {
  RailSpec spec = make(state.range(0));
  spec.limits = {.speed_mps = 2, .accel_mps2 = 0.1, .turn_rate_dps = 6};
  const Rail rail(spec);
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["breaches"] = static_cast<double>(check_motion(rail).breach_count);
  }
}

BENCHMARK(chord_table)->Arg(256)->Arg(std::int64_t{256} * 63);
BENCHMARK(position);
BENCHMARK_CAPTURE(frame, level, FrameKind::kLevel);
BENCHMARK_CAPTURE(frame, rmf, FrameKind::kRmf);
BENCHMARK(frame_with_keys);
BENCHMARK_CAPTURE(bake, smooth, winding_spec)->Arg(1000)->Arg(100'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bake, noisy, noisy_spec)->Arg(1000)->Arg(100'000)->Unit(benchmark::kMillisecond);
BENCHMARK(nearest)->Arg(1000)->Arg(100'000);
BENCHMARK(nearest_hinted)->Arg(1000)->Arg(100'000);
BENCHMARK_CAPTURE(nearest_on_circle, centre, Vec3(0), std::nullopt)->Arg(1000)->Arg(100'000);
BENCHMARK_CAPTURE(nearest_on_circle, far_hint, Vec3(-45, 1, 0), 0)->Arg(1000)->Arg(100'000);
BENCHMARK(nearest_scan)->Arg(1000)->Arg(100'000);
BENCHMARK_CAPTURE(check, smooth, winding_spec)->Arg(1000)->Arg(100'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(check, noisy, noisy_spec)->Arg(1000)->Arg(100'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace camrail

BENCHMARK_MAIN();
