#include <fmt/format.h>

#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/house_text.hpp"
#include "server/cli/node_table.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/output_table.hpp"

namespace camrail::cli {
namespace {

constexpr Option kOnly{"NAME", "", "Show only this playback"};

/// A command that waits for a house frame and is due later than this is out of sight.
constexpr std::int64_t kDayNs = 86'400'000'000'000;

std::string seconds_between(std::int64_t from_ns, std::int64_t to_ns) {
  return decimal(static_cast<double>(to_ns - from_ns) / 1e9);
}

std::string or_dash(const std::string& text) { return text.empty() ? "-" : text; }

/// The number first, as anyone may take any name.
std::string who(const v1::ClientId& client) {
  if (client.number() == 0) return "-";
  return fmt::format("#{} {}", client.number(), client.name().empty() ? client.address() : client.name());
}

/// Those that are not defaults, in the words of `camrail set`.
std::string describe(const v1::PlaybackSettings& settings) {
  std::vector<std::string> parts;
  if (settings.rate() != 1) parts.push_back(fmt::format("rate={}", settings.rate()));
  if (settings.in_s() != 0) parts.push_back(fmt::format("in={}", settings.in_s()));
  if (settings.has_out_s()) parts.push_back(fmt::format("out={}", settings.out_s()));
  if (settings.loop() != v1::LOOP_ONCE)
    parts.push_back("loop=" + enum_word(schema::Loop::kWords, settings.loop()));
  if (settings.lead_s() != 0) parts.push_back(fmt::format("lead={}", settings.lead_s()));
  if (settings.has_frame_rate()) parts.push_back("fps=" + rate_text(settings.frame_rate()));
  if (settings.has_start_timecode()) parts.push_back("start-timecode=" + settings.start_timecode());
  if (settings.has_pinned_revision())
    parts.push_back(fmt::format("pin-revision={}", settings.pinned_revision()));
  if (settings.has_chase_timecode()) parts.push_back("chase=" + settings.chase_timecode());
  if (settings.has_slate()) parts.push_back("slate=" + settings.slate());
  return or_dash(fmt::to_string(fmt::join(parts, " ")));
}

Table playback_table(const std::vector<v1::PlaybackState>& playbacks) {
  Table table{{"PLAYBACK", "SOURCE", "MODE", "TIME_S", "TIMECODE", "CONTROLLER", "DRIVER", "SETTINGS"}};
  for (const v1::PlaybackState& state : playbacks) {
    table.push_back({state.name(), state.source(), enum_word(schema::PlaybackMode::kWords, state.mode()),
                     decimal(state.time_s()), or_dash(state.timecode()), who(state.controller()),
                     who(state.driver()), describe(state.settings())});
  }
  return table;
}

Table queue_table(const std::vector<v1::PlaybackState>& playbacks) {
  Table table{{"QUEUED_ON", "ID", "DUE_IN_S", "COMMAND", "FROM"}};
  for (const v1::PlaybackState& state : playbacks) {
    for (const v1::QueuedCommand& queued : state.queue()) {
      table.push_back(
          {state.name(), std::to_string(queued.id()),
           queued.at_timecode().empty() || queued.effective_ns() - state.server_time_ns() < kDayNs
               ? seconds_between(state.server_time_ns(), queued.effective_ns())
               : "-",
           queued.description() + (queued.at_timecode().empty() ? "" : " at " + queued.at_timecode()),
           who(queued.client())});
    }
  }
  return table;
}

Table stage_table(const std::vector<v1::PlaybackState>& playbacks) {
  Table table{{"ON_STAGE", "TAKE", "NUDGE"}};
  for (const v1::PlaybackState& state : playbacks) {
    if (state.take() == 0 && !state.has_nudge()) continue;
    table.push_back(
        {state.name(),
         state.take() == 0 ? "-" : std::to_string(state.take()) + (state.recording() ? " rolling" : ""),
         state.has_nudge() ? write_json(state.nudge()) : "-"});
  }
  return table;
}

Table client_table(const v1::GetStatusResponse& status) {
  Table table{{"CLIENT", "ADDRESS", "CONNECTED_S", "SUBSCRIPTIONS", "MISSED_FRAMES"}};
  for (const v1::ClientStatus& entry : status.clients()) {
    table.push_back({who(entry.client()), entry.client().address(),
                     seconds_between(entry.connected_ns(), status.server_time_ns()),
                     std::to_string(entry.subscriptions()), std::to_string(entry.missed_frames())});
  }
  return table;
}

/// Of one playback, or of all for an empty name.
Table follower_table(const v1::GetStatusResponse& status, const std::string& playback = "") {
  Table table{{"FOLLOWER", "PLAYBACK", "ADDRESS", "ROUND_TRIP_MS", "CLOCK_UNCERTAINTY_MS"}};
  const auto in_ms = [](std::int64_t ns) { return decimal(static_cast<double>(ns) / 1e6); };
  for (const v1::ClientStatus& entry : status.clients()) {
    const v1::FollowerReport& report = entry.follower();
    if (!entry.has_follower() || (!playback.empty() && report.playback() != playback)) continue;
    table.push_back({who(entry.client()), report.playback(), entry.client().address(),
                     in_ms(report.round_trip_ns()), in_ms(report.clock_uncertainty_ns())});
  }
  return table;
}

Table refused_file_table(const v1::GetStatusResponse& status) {
  Table table{{"REFUSED_FILE", "CAUSE"}};
  for (const v1::RefusedFile& file : status.refused_files())
    table.push_back({file.path(), file.cause().message()});
  return table;
}

Table closure_table(const v1::GetStatusResponse& status) {
  Table table{{"DROPPED", "AGO_S", "REASON", "MESSAGE"}};
  for (const v1::Closure& closure : status.closures()) {
    table.push_back({who(closure.client()),
                     seconds_between(closure.server_time_ns(), status.server_time_ns()),
                     closure.cause().reason(), closure.cause().message()});
  }
  return table;
}

Table unsaved_table(const std::vector<v1::PlaybackState>& playbacks) {
  Table table{{"NOT_SAVED", "CAUSE"}};
  for (const v1::PlaybackState& state : playbacks) {
    if (!state.save_error().empty()) table.push_back({state.name(), state.save_error()});
  }
  return table;
}

Table set_aside_table(const v1::GetStatusResponse& status) {
  Table table{{"SET_ASIDE", "NAME", "REVISION", "CAUSE"}};
  for (const v1::SetAside& row : status.set_aside()) {
    table.push_back(
        {row.kind(), row.name(), row.revision() == 0 ? "-" : std::to_string(row.revision()), row.cause()});
  }
  return table;
}

/// Of one playback, or of all for an empty name.
void print_outputs(std::vector<v1::OutputStatus> outputs, const std::string& playback = "") {
  std::erase_if(outputs,
                [&](const auto& one) { return !playback.empty() && one.output().playback() != playback; });
  print_section(output_table(outputs));
  print_section(output_warning_table(outputs));
}

void print_playback(Client client, const std::string& name, bool json) {
  const v1::PlaybackState state = client.get_playback(name);
  if (json) return print_line(write_json(state));
  print_table(playback_table({state}));
  print_section(queue_table({state}));
  print_section(stage_table({state}));
  print_section(unsaved_table({state}));
  print_outputs(client.list_outputs(), name);
  print_section(follower_table(client.status(), name));
}

void print_everything(Client client, bool json) {
  const auto rails = client.list();
  const auto sequences = client.list_sequences();
  const auto playbacks = client.list_playbacks();
  const v1::GetStatusResponse status = client.status();
  if (json) {
    // The status's own object, with three more keys in front.
    return print_line(fmt::format(R"({{"rails":{},"sequences":{},"playbacks":{},{})", json_list(rails),
                                  json_list(sequences), json_list(playbacks), write_json(status).substr(1)));
  }
  print_line(fmt::format("server time {}, up {} s\n", status.server_time_ns(),
                         seconds_between(status.started_ns(), status.server_time_ns())));
  if (const v1::HouseTime& house = status.house_time(); status.has_house_time()) {
    print_line(printable(fmt::format("house time {}: {}{}{}", house.timecode(), cli::describe(house),
                                     house.warning().empty() ? "" : "; ", house.warning())) +
               "\n");
  }
  if (!status.save_error().empty())
    print_line("playbacks cannot be saved: " + printable(status.save_error()) + "\n");
  print_sources(rails, sequences);
  print_cluster(status.cluster());
  print_section(playback_table(playbacks));
  print_section(queue_table(playbacks));
  print_section(stage_table(playbacks));
  print_section(unsaved_table(playbacks));
  print_section(set_aside_table(status));
  print_section(refused_file_table(status));
  print_outputs({status.outputs().begin(), status.outputs().end()});
  print_section(follower_table(status));
  print_section(client_table(status));
  print_section(closure_table(status));
}

void status(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  if (!arguments.has(kOnly)) return print_everything(connect(arguments), json);
  const std::string name = rail_name(arguments, kOnly);
  print_playback(connect(arguments), name, json);
}

}  // namespace

Command status_command() {
  return {"status",
          "Show rails, sequences, playbacks, outputs, followers, clients, and who is in control",
          {kOnly, kTextOrJson, kServer},
          R"(Examples:
  camrail status
  camrail status canyon --format json)",
          status};
}

}  // namespace camrail::cli
