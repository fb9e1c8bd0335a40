#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "camrail/rail/invalid_input.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/frames.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/staged_file.hpp"
#include "server/formats/export/export.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFps{"--fps", "RATE", "Frames a second, such as 24, 29.97 or 30000/1001",
                      Option::Kind::kRequired};
constexpr Option kOutput{"-o,--output", "FILE", "The file to write", Option::Kind::kRequired};
constexpr Option kFormat{"--format", "FORMAT", "csv, chan, gltf or glb; default: as FILE ends"};
constexpr Option kExportSpace{
    "--space", "SPACE",
    "CSV: any; default: the rail's own. chan: gltf (Y up, the default) or blender (Z up)"};
constexpr Option kOrder{"--rotation-order", "ORDER",
                        "chan: zxy for Nuke, xyz for Blender, or another; default: zxy, or xyz with Z up"};
constexpr Option kFirstFrame{"--first-frame", "N", "chan: the number of the first row; default 1"};

/// A line on a terminal, once the work has gone on long enough to wonder. It is wiped at the end.
class Progress {
 public:
  explicit Progress(double total) : total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

  void advance() {
    ++done_;
    if (!on_terminal_ || Clock::now() < due_) return;
    fmt::print(stderr, "\rexporting frame {} of {:.0f}", done_, total_);
    shown_ = true;
    due_ = Clock::now() + kInterval;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{250};

  double total_;
  std::uint64_t done_ = 0;
  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point due_ = Clock::now() + kInterval;
};

std::string lower_case(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

std::string chosen_format(const Arguments& arguments) {
  const std::initializer_list<std::string_view> formats{"csv", "chan", "gltf", "glb"};
  if (arguments.has(kFormat)) return std::string(arguments.choice(kFormat, formats));
  std::string ending = lower_case(std::filesystem::path(*arguments.text(kOutput)).extension()).erase(0, 1);
  if (std::find(formats.begin(), formats.end(), ending) != formats.end()) return ending;
  throw UsageError("the output's name must end in .csv, .chan, .gltf or .glb, unless --format says which");
}

/// A refusal names the flag.
ExportPlan chosen_plan(const Arguments& arguments, const std::string& format, FrameRate rate) try {
  constexpr std::int64_t kFurthestFrame = 1'000'000'000;
  return plan_export({format, rate, space(arguments), arguments.text(kStartTimecode).value_or(""),
                      lower_case(arguments.text(kOrder).value_or("")),
                      arguments.signed_integer(kFirstFrame, -kFurthestFrame, kFurthestFrame)});
} catch (const InvalidInput& failure) {
  std::string flag = "--" + failure.field();
  std::ranges::replace(flag, '_', '-');
  throw UsageError(flag + (failure.what() + failure.field().size()));
}

void export_frames(const Arguments& arguments) {
  const std::string format = chosen_format(arguments);
  const FrameRate rate = *frame_rate(arguments, kFps);
  const ExportPlan target = chosen_plan(arguments, format, rate);
  v1::Playhead shared;
  *shared.mutable_frame_rate() = *grid_rate(arguments, kFps);
  if (arguments.has(kStartTimecode)) shared.set_start_timecode(timecode_text(arguments, kStartTimecode));
  const std::string path = *arguments.text(kOutput);
  if (std::error_code absent; std::filesystem::equivalent(path, *arguments.text(kSource), absent))
    throw UsageError("the output is the file to export; give it another name");

  const OpenSource source = open_source(arguments);
  const double count =
      frame_count(rate, std::visit([](const auto& info) { return info.duration_s(); }, source.info));
  if (count > static_cast<double>(target.max_frames)) {
    throw std::runtime_error(
        fmt::format("that is {:.0f} frames; the limit for {} is {}", count, format, target.max_frames));
  }

  StagedFile file(path);
  const std::unique_ptr<FrameWriter> writer = target.writer(file.stream());
  {
    Progress progress(count);
    for_each_frame(source, every_frame(rate), shared, target.space, [&](const v1::Frame& frame) {
      writer->add(frame);
      file.check();
      progress.advance();
    });
  }
  const std::vector<std::string> losses = writer->finish();
  file.commit();
  for (const std::string& loss : losses) report("warning: " + loss);
  report(fmt::format("wrote {:.0f} frame{} to {}{}{}", count, count == 1 ? "" : "s", path,
                     target.reminder.empty() ? "" : "; ", target.reminder));
}

}  // namespace

Command export_command() {
  return {"export",
          "Write every frame of a rail or a sequence as CSV, .chan, glTF or GLB",
          {kSource, kFps, kOutput, kFormat, kExportSpace, kOrder, kFirstFrame, kStartTimecode, kRevision,
           kRails, kServer},
          R"(An export that fails or is interrupted leaves FILE as it was. glTF holds no zoom.

Examples:
  camrail export canyon.json --fps 24 -o canyon.glb
  camrail export canyon --fps 23.976 -o canyon.chan --rotation-order xyz
  camrail export showreel --fps 60 -o showreel.csv --space unreal)",
          export_frames};
}

}  // namespace camrail::cli
