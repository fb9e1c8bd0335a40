// Each step of processing, on a take of two sizes. Each run is a process of its own, for its peak memory.

#include <benchmark/benchmark.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <random>
#include <stdexcept>

#include "camrail/motion/process.hpp"

namespace camrail {
namespace {

/// A walk at 24 Hz that pans and zooms, with `jitter_m` and a glitch every 500 points.
RailSpec walk(int points, double jitter_m) {
  std::mt19937 random(1);
  std::uniform_real_distribution jitter(-jitter_m, jitter_m);
  RailSpec spec{.curve = CurveKind::kTimed,
                .bank = {.gain = 0},
                .limits = {.speed_mps = 1.4, .accel_mps2 = 0.5},
                .keys = KeyStyle::kSteady};
  for (int i = 0; i < points; ++i) {
    const double t = i / 24.0;
    const double glitch_m = i % 500 == 250 ? 250 * jitter_m : 0;
    spec.points.push_back({.position = {t + jitter(random), 4 * std::sin(t / 3) + jitter(random), glitch_m},
                           .time_s = t,
                           .focal_length_mm = 40 + 10 * std::sin(t / 7),
                           .pan_deg = 50 * std::sin(t / 2)});
  }
  return spec;
}

rusage cost_of(int points, const ProcessSteps& steps) {
  const pid_t child = ::fork();
  if (child == 0) {
    benchmark::DoNotOptimize(process(walk(points, steps.fit_limits ? 0 : 1e-3), steps, SIZE_MAX));
    ::_exit(0);
  }
  rusage usage{};
  if (int status = 1; ::wait4(child, &status, 0, &usage) != child || status != 0)
    throw std::runtime_error("processing failed");
  return usage;
}

double cpu_s(const rusage& usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void step(benchmark::State& state, const ProcessSteps& steps) {
  for ([[maybe_unused]] auto iteration : state) {
    const rusage small = cost_of(10'000, steps);
    const rusage large = cost_of(100'000, steps);
    state.counters["small_s"] = cpu_s(small);
    state.counters["large_s"] = cpu_s(large);
    state.counters["small_bytes"] = 1024 * static_cast<double>(small.ru_maxrss);
    state.counters["large_bytes"] = 1024 * static_cast<double>(large.ru_maxrss);
  }
}

BENCHMARK_CAPTURE(step, despike, ProcessSteps{.despike = true})->Iterations(1);
BENCHMARK_CAPTURE(step, smooth, ProcessSteps{.smooth_s = 0.5})->Iterations(1);
BENCHMARK_CAPTURE(step, speed, ProcessSteps{.speed = 2})->Iterations(1);
BENCHMARK_CAPTURE(step, fit_limits, ProcessSteps{.fit_limits = true})->Iterations(1);
BENCHMARK_CAPTURE(step, simplify, ProcessSteps{.simplify = Tolerance{0.01, 0.1}})->Iterations(1);

}  // namespace
}  // namespace camrail

BENCHMARK_MAIN();
