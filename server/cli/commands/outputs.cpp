#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "camrail/wire/convert.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/lens_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/output_table.hpp"

namespace camrail::cli {
namespace {

constexpr Option kTo{"--to", "URL", "freed://HOST:PORT or opentrackio://HOST:PORT", Option::Kind::kRequired};
constexpr Option kFps{"--fps", "RATE",
                      "Packets a second, such as 50 or 59.94; default: the playback's, or 60"};
constexpr Option kName{"--name", "OUTPUT", "What to call the output; default: after the playback"};
constexpr Option kDelayFrames{"--delay-frames", "N",
                              "Send the camera this many frames late; negative runs ahead"};
constexpr Option kDelayMs{"--delay-ms", "MS", "The same in milliseconds"};
constexpr Option kCameraId{"--camera-id", "N", "FreeD's camera id or OpenTrackIO's source number; default 1"};
constexpr Option kSourceId{"--source-id", "UUID", "OpenTrackIO's source id; default: a random one"};
constexpr Option kYaw{"--yaw", "DEG", "Turn the move to the right about the origin"};
constexpr Option kOffset{"--offset", "X,Y,Z", "Then move it by these metres: right, forward, up"};
constexpr Option kTimecode{"--timecode", "WHOSE",
                           "playback (the default), or house: a packet on each house frame, with its label"};
constexpr Option kNewTo{kTo.name, kTo.value_name, kTo.help};
constexpr Option kNewPlayback{"--playback", "NAME", "Send this playback from now on"};
constexpr Option kReset{"--reset", "LIST", "Put these back to their defaults, such as zoom,offset"};
constexpr Option kOutput{"OUTPUT", "", "Its name, as `camrail output list` shows it",
                         Option::Kind::kRequired};

/// A setting's option, and its field of `Output`.
struct Setting {
  Option option;
  const char* field;
};

constexpr auto kSettings = std::to_array<Setting>({{kNewPlayback, "playback"},
                                                   {kNewTo, "destination"},
                                                   {kFps, "rate"},
                                                   {kDelayFrames, "delay_frames"},
                                                   {kDelayMs, "delay_ms"},
                                                   {kCameraId, "camera_id"},
                                                   {kSourceId, "source_id"},
                                                   {kYaw, "yaw_deg"},
                                                   {kOffset, "offset_m"},
                                                   {kZoom, "zoom"},
                                                   {kFocus, "focus"},
                                                   {kTimecode, "timecode"}});

v1::Output settings_of(const Arguments& arguments) {
  v1::Output output;
  for (const Option& option : {kPlayback, kNewPlayback}) {
    if (arguments.has(option)) output.set_playback(rail_name(arguments, option));
  }
  if (arguments.has(kTo)) output.set_destination(utf8_text(arguments, kTo));
  if (arguments.choice(kTimecode, {"playback", "house"}) == "house")
    output.set_timecode(v1::OUTPUT_TIMECODE_HOUSE);
  if (arguments.has(kName)) output.set_name(rail_name(arguments, kName));
  if (const auto rate = grid_rate(arguments, kFps)) *output.mutable_rate() = *rate;
  if (arguments.count({kDelayFrames, kDelayMs}) > 1)
    throw UsageError("give --delay-frames or --delay-ms, not both");
  if (const auto frames = arguments.number(kDelayFrames)) output.set_delay_frames(*frames);
  if (const auto ms = arguments.number(kDelayMs)) output.set_delay_ms(*ms);
  if (const auto id = arguments.integer(kCameraId, 0, 255)) output.set_camera_id(*id);
  if (arguments.has(kSourceId)) output.set_source_id(utf8_text(arguments, kSourceId));
  output.set_yaw_deg(arguments.number(kYaw).value_or(0));
  if (const auto offset = three_numbers(arguments, kOffset))
    write_message(*offset, *output.mutable_offset_m());
  read_lens_maps(arguments, output);
  return output;
}

void print_started(const v1::OutputStatus& status, bool json) {
  const v1::Output& output = status.output();
  print_line(json
                 ? write_json(status)
                 : printable(fmt::format("{}: sending {} to {} at {} a second", output.name(),
                                         output.playback(), output.destination(), rate_text(output.rate()))));
  for (const std::string& warning : status.warnings()) report("warning: " + warning);
}

void add(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  v1::Output settings = settings_of(arguments);
  print_started(connect(arguments).add_output(std::move(settings)), json);
}

void set(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  v1::Output settings = settings_of(arguments);
  settings.set_name(rail_name(arguments, kOutput));
  std::vector<std::string> fields;
  for (const Setting& setting : kSettings) {
    if (arguments.has(setting.option)) fields.emplace_back(setting.field);
  }
  for (const std::string& word : arguments.words(kReset)) {
    const auto* const found = std::ranges::find(kSettings, word == "delay" ? "--delay-ms" : "--" + word,
                                                [](const Setting& one) { return one.option.name; });
    if (found == kSettings.end())
      arguments.refuse(kReset,
                       "some of fps, delay, camera-id, source-id, yaw, offset, zoom, focus and timecode");
    fields.emplace_back(found->field);
  }
  if (fields.empty()) throw UsageError("name a setting to change, such as --delay-frames");
  print_started(connect(arguments).set_output(std::move(settings), fields), json);
}

void list(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const std::vector<v1::OutputStatus> outputs = connect(arguments).list_outputs();
  if (json) return print_line(json_list(outputs));
  print_table(output_table(outputs));
  print_section(output_warning_table(outputs));
}

void remove(const Arguments& arguments) {
  const std::string name = rail_name(arguments, kOutput);
  connect(arguments).remove_output(name);
}

}  // namespace

Command output_command() {
  const Command adding{
      "add",
      "Start sending a playback's camera",
      {kPlayback, kTo, kFps, kTimecode, kName, kDelayFrames, kDelayMs, kCameraId, kSourceId, kYaw, kOffset,
       kZoom, kFocus, kTextOrJson, kServer},
      R"(It sends at every tick, playing or paused, and again after a restart, until it is removed.

Examples:
  camrail output add canyon --to freed://10.0.0.20:40000 --fps 50 --zoom 24=0,70=65535
  camrail output add canyon --to opentrackio://10.0.0.21 --fps 23.976 --delay-frames 2
  camrail output add canyon --to opentrackio://10.0.0.22 --timecode house)",
      add};
  const Command setting{"set",
                        "Change an output in place, with no gap and the same ids",
                        {kOutput, kNewPlayback, kNewTo, kFps, kTimecode, kDelayFrames, kDelayMs, kCameraId,
                         kSourceId, kYaw, kOffset, kZoom, kFocus, kReset, kTextOrJson, kServer},
                        R"(What is not named stays as it is.

Examples:
  camrail output set canyon --delay-frames 3
  camrail output set canyon --timecode house --reset offset,yaw)",
                        set};
  return {.name = "output",
          .summary = "Add, change, list or remove FreeD and OpenTrackIO outputs",
          .options = {},
          .notes = "`camrail monitor` shows what arrives at the other end.",
          .run = nullptr,
          .subcommands = {
              adding,
              setting,
              {"list", "Show the outputs, their counts and their warnings", {kTextOrJson, kServer}, "", list},
              {"remove", "Stop an output and forget it", {kOutput, kServer}, "", remove}}};
}

}  // namespace camrail::cli
