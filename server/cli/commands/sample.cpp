#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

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
constexpr Option kFrame{"--frame", "LIST", "At these frame numbers, from 0, at the rate of --fps"};
constexpr Option kTimecode{"--timecode", "LIST", "At these timecodes, at the rate of --fps"};

/// Frames are asked for and printed this many at a time, which bounds memory.
constexpr std::size_t kBatchSize = 1024;
/// A duration that comes from a length is only as exact as the length. A frame that misses the end by
/// less than this share is at the end.
constexpr double kDurationTolerance = 1e-9;

/// Sets the place of playhead `index` on a source of this duration; false past the last.
using Playheads = std::function<bool(std::uint64_t index, double duration_s, v1::Playhead& out)>;

Playheads evenly(std::uint64_t count) {
  return [count](std::uint64_t index, double, v1::Playhead& out) {
    out.set_fraction(static_cast<double>(index) / static_cast<double>(count - 1));
    return index < count;
  };
}

Playheads every_frame(FrameRate rate) {
  return [rate](std::uint64_t index, double duration_s, v1::Playhead& out) {
    const double time_s = rate.time_s(static_cast<std::int64_t>(index));
    // A closed rail would wrap a time just past its end.
    out.set_time_s(std::min(time_s, duration_s));
    return time_s <= duration_s * (1 + kDurationTolerance);
  };
}

template <typename Set, typename Value>
Playheads listed(Set set, std::vector<Value> list) {
  return [set, list = std::move(list)](std::uint64_t index, double, v1::Playhead& out) {
    if (index < list.size()) std::invoke(set, out, list[index]);
    return index < list.size();
  };
}

Playheads chosen_playheads(const Arguments& arguments) {
  const std::size_t by_frame = arguments.count({kFrame, kTimecode});
  const std::size_t ways = arguments.count({kCount, kDistance, kFraction, kTime, kParameter}) +
                           std::max(by_frame, arguments.count({kFps}));
  if (ways != 1) {
    throw UsageError(
        "say where with exactly one of --count, --fps, --distance, --fraction, --time, --parameter, --frame "
        "and "
        "--timecode");
  }
  if (const auto count = arguments.integer(kCount, 2)) return evenly(*count);
  if (arguments.has(kFrame)) return listed(&v1::Playhead::set_frame_number, arguments.integers(kFrame));
  if (arguments.has(kTimecode)) {
    timecode_text(arguments, kTimecode);
    return listed([](v1::Playhead& out, const std::string& label) { out.set_timecode(label); },
                  arguments.words(kTimecode));
  }
  if (const auto rate = frame_rate(arguments, kFps)) return every_frame(*rate);
  if (arguments.has(kDistance)) return listed(&v1::Playhead::set_distance_m, arguments.numbers(kDistance));
  if (arguments.has(kFraction)) return listed(&v1::Playhead::set_fraction, arguments.numbers(kFraction));
  if (arguments.has(kTime)) return listed(&v1::Playhead::set_time_s, arguments.numbers(kTime));
  return listed(&v1::Playhead::set_parameter, arguments.numbers(kParameter));
}

/// What every playhead shares: the rate and the start that frames are counted and labelled by, if any.
v1::Playhead labelling(const Arguments& arguments) {
  const bool needed = arguments.count({kFrame, kTimecode, kStartTimecode}) != 0;
  const std::optional<FrameRate> rate = frame_rate(arguments, kFps);
  if (needed && !rate) throw UsageError("--frame, --timecode and --start-timecode need --fps");
  v1::Playhead shared;
  if (needed || (rate && fits_grid(*rate))) *shared.mutable_frame_rate() = *grid_rate(arguments, kFps);
  if (arguments.has(kStartTimecode)) shared.set_start_timecode(timecode_text(arguments, kStartTimecode));
  return shared;
}

std::vector<v1::Playhead> batch_from(std::uint64_t first, const Playheads& playheads, v1::Playhead next,
                                     double duration_s) {
  std::vector<v1::Playhead> batch;
  while (batch.size() < kBatchSize && playheads(first + batch.size(), duration_s, next))
    batch.push_back(next);
  return batch;
}

/// A sequence's revision does not fix those of its rails. `seen` holds them, by name.
void check_unedited(const v1::ShotPlace& shot, std::map<std::string, std::uint64_t>& seen) {
  if (seen.try_emplace(shot.rail(), shot.revision()).first->second == shot.revision()) return;
  throw std::runtime_error("the rail " + in_quotes(shot.rail()) + " was edited meanwhile; sample again");
}

void sample(const Arguments& arguments) {
  const Playheads playheads = chosen_playheads(arguments);
  const v1::Playhead shared = labelling(arguments);
  const v1::Space answer_space = space(arguments);
  FramePrinter printer(arguments);
  const OpenSource source = open_source(arguments);
  const auto [name, revision, duration_s] =
      std::visit([](const auto& info) { return std::tuple(info.name(), info.revision(), info.duration_s()); },
                 source.info);
  std::map<std::string, std::uint64_t> rail_revisions;
  for (std::uint64_t first = 0;; first += kBatchSize) {
    const std::vector<v1::Playhead> batch = batch_from(first, playheads, shared, duration_s);
    if (batch.empty()) return;
    const auto answer = source.reader->sample_batch(name, batch, {answer_space, revision});
    for (const v1::Frame& frame : answer.frames()) {
      if (frame.has_shot()) check_unedited(frame.shot(), rail_revisions);
      printer.print(frame);
    }
  }
}

}  // namespace

Command sample_command() {
  return {"sample",
          "Print the camera at places along a rail or a sequence",
          {kSource, kCount, kFps, kDistance, kFraction, kTime, kParameter, kFrame, kTimecode, kStartTimecode,
           kSpace, kRowFormat, kServer},
          R"(Say where with one of the first eight options. A LIST has commas between its entries.
In CSV, x y z is the position, t the tangent, u the up vector and q the camera's quaternion.

Examples:
  camrail sample canyon.json --count 5
  camrail sample canyon.json --fps 23.976 --space unreal > canyon.csv
  camrail sample canyon --time=0,2.5,8 --format jsonl
  camrail sample canyon --fps 24 --start-timecode 01:00:00:00 --timecode=01:00:02:12)",
          sample};
}

}  // namespace camrail::cli
