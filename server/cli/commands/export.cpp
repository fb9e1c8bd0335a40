#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/frames.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/played.hpp"
#include "server/cli/staged_file.hpp"
#include "server/formats/export/export.hpp"
#include "server/formats/takes/take_export.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFps{
    "--fps", "RATE",
    "Frames a second, such as 24, 29.97 or 30000/1001; default: the playback's or the rail's own"};
constexpr Option kOutput{"-o,--output", "FILE", "The file to write", Option::Kind::kRequired};
constexpr Option kFormat{"--format", "FORMAT", "fbx, usda, gltf, glb, chan or csv; default: as FILE ends"};
constexpr Option kExportSpace{
    "--space", "SPACE",
    "CSV: any; default: the rail's own. Others: gltf (Y up) or blender (Z up, the default for FBX)"};
constexpr Option kOrder{"--rotation-order", "ORDER",
                        "chan: zxy for Nuke, xyz for Blender, or another; default: zxy, or xyz with Z up"};
constexpr Option kFirstFrame{"--first-frame", "N",
                             "chan: the number of the first row; default: that of the start timecode, or 1"};

constexpr Option kTake{"--take", "N",
                       "With --playback: that take, as it was sent. FILE may then be a .json rail"};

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
  if (arguments.has(kFormat)) return lower_case(*arguments.text(kFormat));
  std::string ending = lower_case(std::filesystem::path(*arguments.text(kOutput)).extension()).erase(0, 1);
  if (ending == kRailFileFormat && arguments.has(kTake)) return ending;
  if (ending == "usd") return "usda";
  if (std::ranges::count(export_formats(), ending) != 0) return ending;
  throw UsageError(fmt::format("the output's name must end in one of .{}, unless --format says which",
                               fmt::join(export_formats(), ", .")));
}

ExportOptions chosen_options(const Arguments& arguments) {
  constexpr std::int64_t kFurthestFrame = 1'000'000'000;
  ExportOptions options{chosen_format(arguments),
                        std::nullopt,
                        space(arguments),
                        arguments.has(kStartTimecode) ? timecode_text(arguments, kStartTimecode) : "",
                        lower_case(arguments.text(kOrder).value_or("")),
                        arguments.signed_integer(kFirstFrame, -kFurthestFrame, kFurthestFrame)};
  if (const auto rate = grid_rate(arguments, kFps)) options.rate = to_frame_rate(*rate, "frame_rate");
  return options;
}

/// What `action` returns. A refusal of an option names its flag.
template <typename Action>
auto naming_flags(const Action& action) try {
  return action();
} catch (const InvalidInput& failure) {
  const std::string& field = failure.field();
  if (field.empty() || field.starts_with("played.") || field == "start_timecode" || field == "take") throw;
  std::string flag = field == "frame_rate" ? "--fps" : "--" + field;
  std::ranges::replace(flag, '_', '-');
  throw UsageError(flag + (failure.what() + field.size()));
}

ExportPlan chosen_plan(const ExportOptions& options, const OpenSource& source) {
  const auto* rail = std::get_if<v1::RailInfo>(&source.info);
  const double duration_s = std::visit([](const auto& info) { return info.duration_s(); }, source.info);
  return naming_flags(
      [&] { return plan_export(options, duration_s, rail != nullptr ? *rail : v1::RailInfo()); });
}

void report_written(const std::string& path, std::int64_t frames, const std::vector<std::string>& warnings,
                    const std::string& reminder) {
  for (const std::string& warning : warnings) report("warning: " + warning);
  report(fmt::format("wrote {} frame{} to {}{}{}", frames, frames == 1 ? "" : "s", path,
                     reminder.empty() ? "" : "; ", reminder));
}

void export_take(const Arguments& arguments, const ExportOptions& options, const std::string& path) {
  if (!arguments.has(kAsPlayed)) throw UsageError("--take needs --playback");
  if (arguments.count({kSource, kRevision}) != 0)
    throw UsageError("a take has its own rail; leave RAIL and --revision out");
  refuse_file_options(arguments);
  const std::string playback = rail_name(arguments, kAsPlayed);
  const std::uint64_t number = *arguments.integer(kTake, 1);
  Client client = connect(arguments);
  StagedFile file(path);
  const auto read = [&](const v1::ReadTakeRequest& page) {
    file.check();
    v1::ClientMessage request;
    *request.mutable_read_take() = page;
    return client.call(std::move(request)).read_take();
  };
  const ExportedTake made =
      naming_flags([&] { return write_take(playback, number, read, options, {}, file.stream()); });
  file.commit();
  report_written(path, made.frames, made.warnings, made.reminder);
}

void export_frames(const Arguments& arguments) {
  ExportOptions options = chosen_options(arguments);
  const std::string path = *arguments.text(kOutput);
  if (std::error_code absent; std::filesystem::equivalent(path, arguments.text(kSource).value_or(""), absent))
    throw UsageError("the output is the file to export; give it another name");

  if (arguments.has(kTake)) return export_take(arguments, options, path);
  const auto [source, settings] = open_played(arguments);
  options.played = settings;
  const ExportPlan target = chosen_plan(options, source);
  const double count = target.count;
  if (count > static_cast<double>(target.max_frames)) {
    throw std::runtime_error(fmt::format("that is {:.0f} frames; the limit for {} is {}", count,
                                         options.format, target.max_frames));
  }

  StagedFile file(path);
  const std::unique_ptr<FrameWriter> writer = target.writer(file.stream());
  {
    Progress progress(count);
    const auto playheads = [&](std::uint64_t index, double, v1::Playhead& out) {
      out.set_time_s(target.source_time_s(static_cast<std::int64_t>(index)));
      return static_cast<double>(index) < count;
    };
    std::int64_t index = 0;
    for_each_frame(source, playheads, {}, target.space, [&](v1::Frame frame) {
      target.relabel(index++, frame);
      writer->add(frame);
      file.check();
      progress.advance();
    });
  }
  const std::vector<std::string> losses = writer->finish();
  file.commit();
  report_written(path, static_cast<std::int64_t>(count), losses, target.reminder);
}

}  // namespace

Command export_command() {
  return {"export",
          "Write every frame of a rail or a sequence as FBX, USDA, glTF, .chan or CSV",
          {kSourceOrPlayed, kFps, kOutput, kFormat, kExportSpace, kOrder, kFirstFrame, kStartTimecode,
           kRevision, kAsPlayed, kTake, kRails, kServer},
          R"(An export that fails or is interrupted leaves FILE as it was.

Examples:
  camrail export canyon.json --fps 24 -o canyon.fbx
  camrail export --playback canyon -o as-played.usda
  camrail export --playback canyon --take 7 -o 12A-7.fbx
  camrail export canyon --fps 23.976 -o canyon.chan --rotation-order xyz
  camrail export showreel --fps 60 -o showreel.csv --space unreal)",
          export_frames};
}

}  // namespace camrail::cli
