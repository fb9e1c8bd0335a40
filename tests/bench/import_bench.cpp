// Importing and baking a recorded move, at two sizes. `sizes` gives the ratio of their times.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <random>

#include "server/formats/import/import.hpp"
#include "tests/support/temp_folder.hpp"

namespace camrail {
namespace {

/// A walk at 100 Hz with 1 mm of jitter, and every column changing on every row.
std::string recording(int rows) {
  std::mt19937 random(1);
  std::uniform_real_distribution jitter(-1e-3, 1e-3);
  std::string text = "time_s,x,y,z,pan_deg,tilt_deg,roll_deg,focal_length_mm,focus_distance_m,f_stop\n";
  for (int row = 0; row < rows; ++row) {
    const double t = row / 100.0;
    text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", t, t + jitter(random),
                        4 * std::sin(t / 3) + jitter(random), 1.6 + jitter(random), 50 * std::sin(t / 2),
                        9 * std::cos(t / 5), 10 * jitter(random), 40 + 10 * std::sin(t / 7),
                        5 + std::sin(t / 4), 4 + std::sin(t / 9));
  }
  return text;
}

struct Cost {
  double cpu_s = HUGE_VAL;
  double points = 0;
  double message_bytes = 0;
};

/// Keeps the least time in `cost`.
void measure(const std::filesystem::path& path, const ImportOptions& options, Cost& cost) {
  const std::clock_t start = std::clock();
  v1::Rail rail = std::get<v1::Rail>(open_file({path}, options).source);
  cost.message_bytes = static_cast<double>(rail.ByteSizeLong());
  cost.points = bake(std::move(rail)).info.point_count();
  cost.cpu_s = std::min(cost.cpu_s, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

void sizes(benchmark::State& state, const ImportOptions& options) {
  const test::TempFolder folder;
  const std::string small_path = folder.write("small.csv", recording(10'000));
  const std::string large_path = folder.write("large.csv", recording(100'000));
  Cost small;
  Cost large;
  for ([[maybe_unused]] auto iteration : state) {
    measure(small_path, options, small);
    measure(large_path, options, large);
  }
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  state.counters["small_s"] = small.cpu_s;
  state.counters["large_s"] = large.cpu_s;
  state.counters["ratio"] = large.cpu_s / small.cpu_s;
  state.counters["points"] = large.points;
  state.counters["message_bytes"] = large.message_bytes;
  state.counters["peak_bytes"] = 1024 * static_cast<double>(usage.ru_maxrss);
}

// The peak is the process's, so the smaller goes first.
BENCHMARK_CAPTURE(sizes, simplified, ImportOptions{.simplify_m = 0.01})
    ->Iterations(3)
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(sizes, whole, ImportOptions{})->Iterations(3)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace camrail

BENCHMARK_MAIN();
