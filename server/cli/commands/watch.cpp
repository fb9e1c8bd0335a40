#include <chrono>
#include <functional>
#include <limits>
#include <system_error>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/frame_printer.hpp"
#include "server/cli/interrupt.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFps{"--fps", "RATE", "Frames a second, 1 to 1000; default: the playback's, or else 60"};
constexpr Option kCount{"--count", "N", "Stop after N rows"};
constexpr Option kOffsetS{"--offset-s", "SECONDS", "Show the camera this much later than each tick"};
constexpr Option kOffsetM{"--offset-m", "METRES", "Show the camera this much further along; negative trails"};
constexpr Option kWindow{"--window", "N", "Skip frames rather than fall more than N behind"};
constexpr Option kState{"--state", "",
                        "Print no frames, but each change of state and marker crossed, as JSON lines",
                        Option::Kind::kSwitch};
constexpr Option kOnly{"NAME", "", "Only this rail or sequence, which need not exist yet"};
constexpr Option kTextOrLines{"--format", "FORMAT", "text (the default) or jsonl"};

/// How soon a signal or a closed pipe is noticed while nothing arrives.
constexpr std::chrono::milliseconds kLookInterval{50};

/// The next thing that the subscription sends; nothing once the user has had enough. Throws why the daemon
/// ended it.
std::optional<v1::ServerMessage> next_push(Client& client) {
  while (!interrupted()) {
    std::optional<v1::ServerMessage> message = client.receive(kLookInterval);
    if (!message) {
      if (output_closed()) break;
      continue;
    }
    if (message->has_ended()) throw ApiError(message->ended());
    if (message->has_error()) throw ApiError(message->error());
    if (message->has_frame() || message->has_state() || message->has_marker() || message->has_change())
      return message;
  }
  return std::nullopt;
}

void print_pushes(Client& client, std::uint64_t count,
                  const std::function<void(const v1::ServerMessage&)>& print) {
  catch_signals();
  try {
    for (std::uint64_t row = 0; row < count; ++row) {
      const std::optional<v1::ServerMessage> message = next_push(client);
      if (!message) return;
      print(*message);
      flush_output();
    }
  } catch (const std::system_error& failure) {
    if (failure.code() != std::errc::broken_pipe && !interrupted()) throw;
  }
}

void watch_state(const Arguments& arguments, std::uint64_t count) {
  if (arguments.count({kFps, kSpace, kOffsetS, kOffsetM, kWindow}) != 0) {
    throw UsageError(
        "--state prints no frames, so it takes no --fps, --space, --offset-s, --offset-m or --window");
  }
  arguments.choice(kRowFormat, {"jsonl"});
  const std::string name = rail_name(arguments, kPlayback);
  Client client = connect(arguments);
  client.watch_playback(name);
  print_pushes(client, count, [](const v1::ServerMessage& message) {
    print_line(message.has_marker() ? write_json(message.marker()) : write_json(message.state()));
  });
}

void watch_frames(const Arguments& arguments, std::uint64_t count) {
  constexpr std::uint64_t kWidestWindow = 1000;
  v1::WatchFramesRequest request;
  if (const auto rate = grid_rate(arguments, kFps)) *request.mutable_rate() = *rate;
  request.set_space(space(arguments));
  request.set_offset_s(arguments.number(kOffsetS).value_or(0));
  request.set_offset_m(arguments.number(kOffsetM).value_or(0));
  request.set_window(arguments.integer(kWindow, 1, kWidestWindow).value_or(0));
  FramePrinter printer(arguments);
  request.set_playback(rail_name(arguments, kPlayback));
  Client client = connect(arguments);
  const std::uint64_t subscription = client.watch_frames(request);
  print_pushes(client, count, [&](const v1::ServerMessage& message) {
    printer.print(message.frame(), message.missed_frames());
    if (request.window() != 0) client.acknowledge(subscription, message.frame().tick());
  });
}

std::uint64_t row_count(const Arguments& arguments) {
  return arguments.integer(kCount, 1).value_or(std::numeric_limits<std::uint64_t>::max());
}

void watch(const Arguments& arguments) {
  const std::uint64_t count = row_count(arguments);
  arguments.has(kState) ? watch_state(arguments, count) : watch_frames(arguments, count);
}

void changes(const Arguments& arguments) {
  const std::uint64_t count = row_count(arguments);
  const bool text = arguments.choice(kTextOrLines, {"text", "jsonl"}) == "text";
  v1::ClientMessage request;
  request.mutable_watch_rails()->set_name(arguments.has(kOnly) ? rail_name(arguments, kOnly) : "");
  Client client = connect(arguments);
  client.call(request);
  report("watching for changes");
  print_pushes(client, count, [&](const v1::ServerMessage& message) {
    print_line(text ? summary(message.change()) : write_json(message.change()));
  });
}

}  // namespace

Command watch_command() {
  return {
      "watch",
      "Print a playback's camera as it goes",
      {kPlayback, kFps, kCount, kSpace, kOffsetS, kOffsetM, kWindow, kState, kRowFormat, kServer},
      R"(The columns are those of sample, then tick, server_time_ns, cut and missed_frames. It runs until Ctrl-C
or until its reader leaves, and fails if the playback is deleted or the daemon stops.

Examples:
  camrail watch canyon --fps 24 --count 240 > take.csv
  camrail watch canyon --space unreal --offset-m=-3 --format jsonl
  camrail watch canyon --state)",
      watch};
}

Command changes_command() {
  return {
      "changes",
      "Print each change to a rail or a sequence as it happens",
      {kOnly, kCount, kTextOrLines, kServer},
      R"(It says on standard error when it has started to watch, and runs until Ctrl-C or until its reader leaves.

Examples:
  camrail changes
  camrail changes canyon --count 1 --format jsonl)",
      changes};
}

}  // namespace camrail::cli
