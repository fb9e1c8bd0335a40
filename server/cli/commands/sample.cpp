#include <algorithm>
#include <functional>

#include "camrail/wire/convert.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/frame_printer.hpp"
#include "server/cli/frames.hpp"
#include "server/cli/options.hpp"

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
constexpr Option kMarker{"--marker", "NAME", "At this marker"};
constexpr Option kNearest{"--nearest", "X,Y,Z", "At the point nearest to this position, given in --space"};
constexpr Option kHint{"--hint", "METRES",
                       "With --nearest: follow the rail from this distance, and do not jump"};

Playheads evenly(std::uint64_t count) {
  return [count](std::uint64_t index, double, v1::Playhead& out) {
    out.set_fraction(static_cast<double>(index) / static_cast<double>(count - 1));
    return index < count;
  };
}

template <typename Set, typename Value>
Playheads listed(Set set, std::vector<Value> list) {
  return [set, list = std::move(list)](std::uint64_t index, double, v1::Playhead& out) {
    if (index < list.size()) std::invoke(set, out, list[index]);
    return index < list.size();
  };
}

Playheads nearest(const Arguments& arguments) {
  const std::vector<double> xyz = arguments.numbers(kNearest);
  if (xyz.size() != 3) arguments.refuse(kNearest, "a position of three numbers, as in 4,0,1.5");
  v1::Nearest wanted;
  write_message(Vec3(xyz[0], xyz[1], xyz[2]), *wanted.mutable_position());
  if (const auto hint_m = arguments.number(kHint)) wanted.set_hint_m(*hint_m);
  return listed([](v1::Playhead& out, const v1::Nearest& place) { *out.mutable_nearest() = place; },
                std::vector{wanted});
}

Playheads chosen_playheads(const Arguments& arguments) {
  const std::size_t by_frame = arguments.count({kFrame, kTimecode});
  const std::size_t ways =
      arguments.count({kCount, kDistance, kFraction, kTime, kParameter, kMarker, kNearest}) +
      std::max(by_frame, arguments.count({kFps}));
  if (ways != 1) {
    throw UsageError(
        "say where with exactly one of --count, --fps, --distance, --fraction, --time, --parameter, --frame, "
        "--timecode, --marker and --nearest");
  }
  if (arguments.has(kNearest)) return nearest(arguments);
  if (arguments.has(kHint)) throw UsageError("--hint needs --nearest");
  if (arguments.has(kMarker)) {
    return listed([](v1::Playhead& out, const std::string& name) { out.set_marker(name); },
                  std::vector{utf8_text(arguments, kMarker)});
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

void sample(const Arguments& arguments) {
  const Playheads playheads = chosen_playheads(arguments);
  const v1::Playhead shared = labelling(arguments);
  const v1::Space answer_space = space(arguments);
  FramePrinter printer(arguments);
  const OpenSource source = open_source(arguments);
  for_each_frame(source, playheads, shared, answer_space,
                 [&](const v1::Frame& frame) { printer.print(frame); });
}

}  // namespace

Command sample_command() {
  return {"sample",
          "Print the camera at places along a rail or a sequence",
          {kSource, kCount, kFps, kDistance, kFraction, kTime, kParameter, kFrame, kTimecode, kMarker,
           kNearest, kHint, kStartTimecode, kSpace, kRowFormat, kRevision, kRails, kServer},
          R"(Say where with one of the first ten options. A LIST has commas between its entries.
In CSV, x y z is the position, t the tangent, u the up vector and q the camera's quaternion.

Examples:
  camrail sample canyon.json --count 5
  camrail sample canyon.json --fps 23.976 --space unreal > canyon.csv
  camrail sample canyon --time=0,2.5,8 --format jsonl
  camrail sample canyon --nearest=38,-4,0 --hint 40
  camrail sample canyon --fps 24 --start-timecode 01:00:00:00 --timecode=01:00:02:12)",
          sample};
}

}  // namespace camrail::cli
