// The commands that change a playback: play, pause, stop, seek, step, set and cancel.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "camrail/client/commands.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/settings.hpp"

namespace camrail::cli {
namespace {

constexpr Option kAfter{"--after", "SECONDS", "Take effect this long from now"};
constexpr Option kAt{"--at", "SERVER_NS", "Take effect at this server time, in nanoseconds since 1970"};
constexpr Option kAtTimecode{"--at-timecode", "TIMECODE", "Take effect on this frame of house time"};
constexpr Option kRunUp{"--run-up", "SECONDS", "Start early from rest, and pass the in point at speed"};
constexpr Option kFromStart{"--from-start", "", "Start from the in point, or the out point in reverse",
                            Option::Kind::kSwitch};
constexpr Option kShuttle{"--shuttle", "RATE",
                          "Play at this rate until it next stands still, and keep its own"};
constexpr Option kPreRoll{"--pre-roll", "SECONDS", "Stand still this long before rolling"};
constexpr Option kTime{"--time", "SECONDS", "Go to this time"};
constexpr Option kDistance{"--distance", "METRES", "Go to this distance along the rail"};
constexpr Option kFraction{"--fraction", "F", "Go to this fraction of the length, 0 to 1"};
constexpr Option kParameter{"--parameter", "U", "Go to this value of the raw parameter, 0 to 1"};
constexpr Option kFrame{"--frame", "N", "Go to this frame, from 0"};
constexpr Option kTimecode{"--timecode", "TIMECODE", "Go to this timecode"};
constexpr Option kMarker{"--marker", "NAME", "Go to this marker"};
constexpr Option kCountingRate{"--fps", "RATE", "The rate that frames count at; default: the playback's"};
constexpr Option kFrames{"--frames", "N", "How many frames; negative goes back. Default 1"};
constexpr Option kId{"--id", "N", "The command to cancel, as it or `camrail status` printed it"};
constexpr Option kAll{"--all", "", "Cancel every queued command", Option::Kind::kSwitch};

constexpr std::initializer_list<Option> kPlaces{kTime,  kDistance, kFraction, kParameter,
                                                kFrame, kTimecode, kMarker};
constexpr std::string_view kPlaceNames =
    "--time, --distance, --fraction, --parameter, --frame, --timecode and --marker";
constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

/// A command's own options, amid those that all of them have.
std::vector<Option> with_shared(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> options{kPlayback};
  for (const auto& group : groups) options.insert(options.end(), group.begin(), group.end());
  options.insert(options.end(), {kAfter, kAt, kAtTimecode, kTakeover, kTextOrJson, kServer});
  return options;
}

std::optional<std::int64_t> delay_ns(const Arguments& arguments) {
  constexpr double kWeekS = 604'800;
  if (arguments.count({kAfter, kAt, kAtTimecode}) > 1)
    throw UsageError("give only one of --after, --at and --at-timecode");
  const auto after_s = arguments.number(kAfter);
  if (!after_s) return std::nullopt;
  if (*after_s < 0 || *after_s > kWeekS) arguments.refuse(kAfter, "from 0 to 604800, which is a week");
  return std::llround(*after_s * 1e9);
}

void warn_if_unsaved(const v1::PlaybackState& state) {
  if (state.save_error().empty()) return;
  report("warning: this is in force but not saved, and the daemon keeps trying: " +
         printable(state.save_error()));
}

void send(const Arguments& arguments, const std::vector<v1::Command>& together) {
  const bool json = wants_json(arguments);
  const std::optional<std::int64_t> after_ns = delay_ns(arguments);
  std::optional<std::int64_t> at_ns = arguments.signed_integer(kAt, 0, kLargest);
  const std::string name = rail_name(arguments, kPlayback);
  const std::string timecode = arguments.has(kAtTimecode) ? timecode_text(arguments, kAtTimecode) : "";
  Client client = connect(arguments);
  if (after_ns) at_ns = client.server_time_ns() + *after_ns;
  const v1::CommandResponse done = in_control(arguments, client, name, [&] {
    return timecode.empty() ? client.command(name, together, at_ns)
                            : client.command_at_timecode(name, together, timecode);
  });

  const std::int64_t now_ns = done.state().server_time_ns();
  if (arguments.has(kAt) && at_ns < now_ns) report("warning: the time of --at had already passed");
  warn_if_unsaved(done.state());
  const double wait_s = static_cast<double>(std::max<std::int64_t>(done.effective_ns() - now_ns, 0)) / 1e9;
  if (!json && !timecode.empty())
    return print_line(fmt::format("{}: command {} waits for {}", printable(name), done.id(), timecode));
  print_line(json ? write_json(done)
                  : fmt::format("{}: command {} takes effect in {:.3f} s, at {}", printable(name), done.id(),
                                wait_s, done.effective_ns()));
}

/// Requires exactly one of `kPlaces`.
v1::Playhead chosen_place(const Arguments& arguments) {
  v1::Playhead place;
  if (const auto time_s = arguments.number(kTime)) place.set_time_s(*time_s);
  if (const auto distance_m = arguments.number(kDistance)) place.set_distance_m(*distance_m);
  if (const auto fraction = arguments.number(kFraction)) place.set_fraction(*fraction);
  if (const auto parameter = arguments.number(kParameter)) place.set_parameter(*parameter);
  if (const auto frame = arguments.signed_integer(kFrame, -kLargest, kLargest))
    place.set_frame_number(*frame);
  if (arguments.has(kTimecode)) place.set_timecode(timecode_text(arguments, kTimecode));
  if (arguments.has(kMarker)) place.set_marker(utf8_text(arguments, kMarker));
  return place;
}

void play(const Arguments& arguments) {
  if (arguments.count(kPlaces) + arguments.count({kFromStart}) > 1) {
    throw UsageError(fmt::format("give only one of --from-start, {}", kPlaceNames));
  }
  std::vector<v1::Command> together;
  if (const auto settings = chosen_settings(arguments)) together.push_back(*settings);
  if (arguments.count(kPlaces) != 0) {
    // Playing does nothing to a playback that is already rolling, so it would skip the pre-roll.
    if (arguments.count({kPreRoll, kRunUp}) != 0) together.push_back(commands::pause());
    together.push_back(commands::seek(chosen_place(arguments)));
  }
  const bool from_start =
      arguments.has(kFromStart) || (arguments.has(kRunUp) && arguments.count(kPlaces) == 0);
  together.push_back(commands::play(from_start, arguments.number(kPreRoll).value_or(0)));
  together.back().mutable_play()->set_run_up_s(arguments.number(kRunUp).value_or(0));
  if (const auto rate = arguments.number(kShuttle)) together.back().mutable_play()->set_rate(*rate);
  send(arguments, together);
}

void seek(const Arguments& arguments) {
  if (arguments.count(kPlaces) != 1)
    throw UsageError(fmt::format("say where with exactly one of {}", kPlaceNames));
  v1::Playhead place = chosen_place(arguments);
  if (const auto rate = grid_rate(arguments, kCountingRate)) *place.mutable_frame_rate() = *rate;
  if (arguments.has(kStartTimecode)) place.set_start_timecode(timecode_text(arguments, kStartTimecode));
  send(arguments, {commands::seek(place)});
}

void step(const Arguments& arguments) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  v1::Command command =
      commands::step(static_cast<std::int32_t>(arguments.signed_integer(kFrames, -kMost, kMost).value_or(1)));
  if (const auto rate = grid_rate(arguments, kCountingRate))
    *command.mutable_step()->mutable_frame_rate() = *rate;
  send(arguments, {command});
}

void set(const Arguments& arguments) {
  const auto settings = chosen_settings(arguments);
  if (!settings) throw UsageError("name a setting to change, such as --rate");
  send(arguments, {*settings});
}

void cancel(const Arguments& arguments) {
  if (arguments.count({kId, kAll}) != 1) throw UsageError("say which with exactly one of --id and --all");
  const std::uint64_t id = arguments.integer(kId, 1).value_or(0);
  const std::string name = rail_name(arguments, kPlayback);
  Client client = connect(arguments);
  const v1::PlaybackState state =
      in_control(arguments, client, name, [&] { return client.cancel(name, id); });
  warn_if_unsaved(state);
  if (id == 0 && !state.queue().empty()) {
    report(fmt::format("warning: {} of the queued commands were due too soon to cancel", state.queue_size()));
  }
}

}  // namespace

Command play_command() {
  return {
      "play", "Roll a playback, for every client at once",
      with_shared({{kFromStart, kPreRoll, kRunUp, kShuttle}, kPlaces, setting_options()}),
      R"(Settings apply first, and stay. While playing, it changes only what the options say; at the end, it
starts again.

Examples:
  camrail play canyon
  camrail play canyon --from-start --pre-roll 3 --fps 23.976 --pin
  camrail play canyon --in 2 --out 6 --loop ping_pong --rate 0.5
  camrail play canyon --time 4 --after 10
  camrail play canyon --run-up 2 --at-timecode 10:15:00:00)",
      play};
}

Command pause_command() {
  return {"pause", "Hold a playback where it is", with_shared({}),
          "Example:\n  camrail pause canyon --after 2.5",
          [](const Arguments& arguments) { send(arguments, {commands::pause()}); }};
}

Command stop_command() {
  return {"stop", "Pause a playback at its in point", with_shared({}),
          "Example:\n  camrail stop canyon --takeover",
          [](const Arguments& arguments) { send(arguments, {commands::stop()}); }};
}

Command seek_command() {
  return {"seek", "Move a playback's playhead", with_shared({kPlaces, {kCountingRate, kStartTimecode}}),
          R"(A playback that is rolling rolls on from there. No setting changes.

Examples:
  camrail seek canyon --time 2.5
  camrail seek canyon --marker bridge
  camrail seek canyon --frame 48 --fps 24
  camrail seek canyon --timecode 01:00:02:12)",
          seek};
}

Command step_command() {
  return {"step", "Pause a playback some whole frames from where it is",
          with_shared({{kFrames, kCountingRate}}),
          R"(Examples:
  camrail step canyon
  camrail step canyon --frames=-10 --fps 24)",
          step};
}

Command set_command() {
  return {"set", "Change a playback's settings", with_shared({setting_options()}),
          R"(What is not named stays as it is.

Examples:
  camrail set canyon --fps 24 --start-timecode 01:00:00:00 --lead 0.1
  camrail set canyon --slate 12A --chase 10:15:00:00
  camrail set canyon --reset in,out --unpin)",
          set};
}

Command cancel_command() {
  return {"cancel",
          "Drop commands that --after, --at or --at-timecode has queued",
          {kPlayback, kId, kAll, kTakeover, kServer},
          R"(Examples:
  camrail cancel canyon --id 4
  camrail cancel canyon --all)",
          cancel};
}

}  // namespace camrail::cli
