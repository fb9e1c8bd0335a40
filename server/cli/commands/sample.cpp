#include <algorithm>
#include <array>
#include <functional>

#include "camrail/cli/commands.hpp"
#include "camrail/cli/frame_printer.hpp"
#include "camrail/cli/open_rail.hpp"
#include "camrail/cli/options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kCount{"--count", "N", "N places, evenly spaced in distance, both ends included"};
constexpr Option kFps{"--fps", "RATE", "Every frame at this rate, such as 24, 29.97 or 30000/1001"};
constexpr Option kDistance{"--distance", "LIST", "At these distances, in metres"};
constexpr Option kFraction{"--fraction", "LIST", "At these fractions of the length, 0 to 1"};
constexpr Option kTime{"--time", "LIST", "At these times, in seconds"};
constexpr Option kParameter{"--parameter", "LIST", "At these values of the raw parameter, 0 to 1"};

/// Frames are asked for and printed this many at a time, which bounds memory.
constexpr std::size_t kBatchSize = 1024;
/// A duration that comes from a length is only as exact as the length. A frame that misses the end by
/// less than this share is at the end.
constexpr double kDurationTolerance = 1e-9;

/// Where to sample.
struct Playheads {
  void (v1::Playhead::*set)(double);
  /// The value of playhead `index` on a rail of this duration, or nothing past the last.
  std::function<std::optional<double>(std::uint64_t index, double duration_s)> value;
};

Playheads evenly(std::uint64_t count) {
  return {&v1::Playhead::set_fraction, [count](std::uint64_t index, double) -> std::optional<double> {
            if (index >= count) return std::nullopt;
            return static_cast<double>(index) / static_cast<double>(count - 1);
          }};
}

Playheads every_frame(FrameRate rate) {
  return {&v1::Playhead::set_time_s, [rate](std::uint64_t index, double duration_s) -> std::optional<double> {
            const double time_s = rate.time_s(static_cast<std::int64_t>(index));
            if (time_s > duration_s * (1 + kDurationTolerance)) return std::nullopt;
            // A closed rail would wrap a time just past its end.
            return std::min(time_s, duration_s);
          }};
}

Playheads listed(void (v1::Playhead::*set)(double), std::vector<double> list) {
  return {set, [list = std::move(list)](std::uint64_t index, double) {
            return index < list.size() ? std::optional(list[index]) : std::nullopt;
          }};
}

Playheads chosen_playheads(const Arguments& arguments) {
  const std::array ways{kCount, kFps, kDistance, kFraction, kTime, kParameter};
  if (std::count_if(ways.begin(), ways.end(), [&](const Option& way) { return arguments.has(way); }) != 1) {
    throw UsageError(
        "say where with exactly one of --count, --fps, --distance, --fraction, --time and --parameter");
  }
  if (const auto count = arguments.integer(kCount, 2)) return evenly(*count);
  if (const auto rate = frame_rate(arguments, kFps)) return every_frame(*rate);
  if (arguments.has(kDistance)) return listed(&v1::Playhead::set_distance_m, arguments.numbers(kDistance));
  if (arguments.has(kFraction)) return listed(&v1::Playhead::set_fraction, arguments.numbers(kFraction));
  if (arguments.has(kTime)) return listed(&v1::Playhead::set_time_s, arguments.numbers(kTime));
  return listed(&v1::Playhead::set_parameter, arguments.numbers(kParameter));
}

std::vector<v1::Playhead> batch_from(std::uint64_t first, const Playheads& playheads, double duration_s) {
  std::vector<v1::Playhead> batch;
  while (batch.size() < kBatchSize) {
    const std::optional<double> value = playheads.value(first + batch.size(), duration_s);
    if (!value) break;
    (batch.emplace_back().*playheads.set)(*value);
  }
  return batch;
}

void sample(const Arguments& arguments) {
  const Playheads playheads = chosen_playheads(arguments);
  const v1::Space answer_space = space(arguments);
  FramePrinter printer(arguments);
  const OpenRail rail = open_rail(arguments);
  for (std::uint64_t first = 0;; first += kBatchSize) {
    const std::vector<v1::Playhead> batch = batch_from(first, playheads, rail.info.duration_s());
    if (batch.empty()) return;
    const auto answer = rail.reader->sample_batch(rail.info.name(), batch, rail.in(answer_space));
    for (const v1::Frame& frame : answer.frames()) printer.print(frame);
  }
}

}  // namespace

Command sample_command() {
  return {"sample",
          "Print the camera at places along a rail",
          {kRail, kCount, kFps, kDistance, kFraction, kTime, kParameter, kSpace, kRowFormat, kServer},
          R"(Say where with one of the first six options. A LIST is numbers with commas between them.
In CSV, x y z is the position, t the tangent, u the up vector and q the camera's quaternion.

Examples:
  camrail sample canyon.json --count 5
  camrail sample canyon.json --fps 23.976 --space unreal > canyon.csv
  camrail sample canyon --time=0,2.5,8 --format jsonl)",
          sample};
}

}  // namespace camrail::cli
