#include "camrail/wire/playback_convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "camrail/document/values.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/playback/settings.hpp"
#include "camrail/time/ticks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/nudge_convert.hpp"
#include "camrail/wire/source_convert.hpp"

namespace camrail {
namespace {

// The domain's enums count from 0 in the order of the schema's, which count from 1.
v1::Loop loop_number(Loop loop) { return static_cast<v1::Loop>(static_cast<int>(loop) + 1); }
v1::PlaybackMode mode_number(PlaybackMode mode) {
  return static_cast<v1::PlaybackMode>(static_cast<int>(mode) + 1);
}

void reset(const std::string& field, Configure& change) {
  const PlaybackSettings defaults;
  if (field == "rate") {
    change.rate = defaults.rate;
  } else if (field == "in_s") {
    change.in_s = defaults.in_s;
  } else if (field == "out_s") {
    change.out_s.emplace(defaults.out_s);
  } else if (field == "loop") {
    change.loop = defaults.loop;
  } else if (field == "lead_s") {
    change.lead_s = defaults.lead_s;
  } else if (field == "frame_rate") {
    change.frame_rate.emplace(defaults.frame_rate);
  } else if (field == "start_timecode") {
    change.start_timecode = defaults.start_timecode;
  } else if (field == "pinned_revision") {
    change.pinned = defaults.pinned;
  } else if (field == "chase_timecode") {
    change.chase_timecode = defaults.chase_timecode;
  } else if (field == "slate") {
    change.slate = defaults.slate;
  } else {
    throw InvalidInput("", fmt::format("is {}; it must be rate, in_s, out_s, loop, lead_s, frame_rate, "
                                       "start_timecode, pinned_revision, chase_timecode or slate",
                                       in_quotes(field)));
  }
}

/// All but the pin.
void read_settings(const v1::PlaybackSettings& set, Configure& change) {
  if (set.has_rate()) change.rate = set.rate();
  if (set.has_in_s()) change.in_s = set.in_s();
  if (set.has_out_s()) change.out_s.emplace(set.out_s());
  if (const auto loop = enum_numbered(set.loop(), Loop::kPingPong, "loop")) change.loop = loop;
  if (set.has_lead_s()) change.lead_s = set.lead_s();
  if (set.has_frame_rate()) change.frame_rate.emplace(to_frame_rate(set.frame_rate(), "frame_rate"));
  if (set.has_start_timecode()) change.start_timecode = set.start_timecode();
  if (set.has_chase_timecode()) change.chase_timecode = set.chase_timecode();
  if (set.has_slate()) change.slate = set.slate();
}

Configure to_configure(const v1::Command::Configure& configure, const RevisionFinder& find) {
  Configure change;
  for (int i = 0; i < configure.reset_size(); ++i) {
    within("configure.reset", i, [&] { reset(configure.reset(i), change); });
  }
  const v1::PlaybackSettings& set = configure.set();
  within("configure.set", [&] { read_settings(set, change); });
  if (set.pinned_revision() != 0) change.pinned = find(set.pinned_revision());
  change.pin_playing = set.has_pinned_revision();
  return change;
}

v1::Command::Configure configure_message(const Configure& change) {
  v1::Command::Configure out;
  v1::PlaybackSettings& set = *out.mutable_set();
  if (change.rate) set.set_rate(*change.rate);
  if (change.in_s) set.set_in_s(*change.in_s);
  if (change.out_s) *change.out_s ? set.set_out_s(**change.out_s) : out.add_reset("out_s");
  if (change.loop) set.set_loop(loop_number(*change.loop));
  if (change.lead_s) set.set_lead_s(*change.lead_s);
  if (change.frame_rate && *change.frame_rate) *set.mutable_frame_rate() = to_message(**change.frame_rate);
  if (change.frame_rate && !*change.frame_rate) out.add_reset("frame_rate");
  if (change.start_timecode) set.set_start_timecode(*change.start_timecode);
  if (change.chase_timecode) set.set_chase_timecode(*change.chase_timecode);
  if (change.slate) set.set_slate(*change.slate);
  if (change.pin_playing) set.set_pinned_revision(0);
  if (change.pinned) {
    *change.pinned ? set.set_pinned_revision((*change.pinned)->revision()) : out.add_reset("pinned_revision");
  }
  return out;
}

}  // namespace

Command to_command(const v1::Command& command, const RevisionFinder& find) {
  switch (command.command_case()) {
    case v1::Command::kPlay:
      return Play{command.play().from_start(), command.play().pre_roll_s(),
                  command.play().has_rate() ? std::optional(command.play().rate()) : std::nullopt,
                  command.play().run_up_s()};
    case v1::Command::kPause:
      return Pause{};
    case v1::Command::kStop:
      return Stop{};
    case v1::Command::kSeek:
      return Seek{within("seek", [&] { return to_cue(command.seek()); })};
    case v1::Command::kStep:
      if (!command.step().has_frame_rate()) return Step{command.step().frames()};
      return Step{command.step().frames(), to_frame_rate(command.step().frame_rate(), "step.frame_rate")};
    case v1::Command::kConfigure:
      return to_configure(command.configure(), find);
    case v1::Command::COMMAND_NOT_SET:
      break;
  }
  throw InvalidInput("", "is empty: set play, pause, stop, seek, step or configure");
}

void write_leg(const Leg& leg, v1::Leg& out) {
  out.set_start_ns(leg.start_ns);
  out.set_mode(mode_number(leg.mode));
  out.set_time_s(leg.time_s);
  out.set_rate(leg.rate);
  out.set_brake_ns(leg.brake_ns);
  out.set_in_s(leg.in_s);
  out.set_out_s(leg.out_s);
  out.set_loop(loop_number(leg.loop));
  out.set_cut(leg.cut);
  out.set_lap(leg.lap);
  out.set_age_ns(leg.age_ns);
  if (leg.hand) write_hand(*leg.hand, *out.mutable_nudge());
  if (leg.run_up.ramp_ns > 0) {
    out.mutable_run_up()->set_rate(leg.run_up.rate);
    out.mutable_run_up()->set_ramp_ns(leg.run_up.ramp_ns);
    out.mutable_run_up()->set_end_ns(leg.run_up.end_ns);
  }
  if (leg.timecode) {
    *out.mutable_frame_rate() = to_message(leg.timecode->rate());
    out.set_start_timecode(leg.timecode->label(0));
  }
}

Leg to_leg(const v1::Leg& leg, std::span<const SourcePtr> sources) {
  Leg read = read_leg(Fields(leg.SerializeAsString()), sources.size());
  read.source = sources[leg.version()];
  return read;
}

v1::Command to_message(const Command& command) {
  v1::Command out;
  if (const auto* play = std::get_if<Play>(&command)) {
    out.mutable_play()->set_from_start(play->from_start);
    out.mutable_play()->set_pre_roll_s(play->pre_roll_s);
    out.mutable_play()->set_run_up_s(play->run_up_s);
    if (play->rate) out.mutable_play()->set_rate(*play->rate);
  } else if (const auto* seek = std::get_if<Seek>(&command)) {
    *out.mutable_seek() = to_message(seek->to);
  } else if (const auto* step = std::get_if<Step>(&command)) {
    out.mutable_step()->set_frames(step->frames);
    if (step->frame_rate) *out.mutable_step()->mutable_frame_rate() = to_message(*step->frame_rate);
  } else if (const auto* configure = std::get_if<Configure>(&command)) {
    *out.mutable_configure() = configure_message(*configure);
  } else if (std::holds_alternative<Pause>(command)) {
    out.mutable_pause();
  } else {
    out.mutable_stop();
  }
  return out;
}

std::vector<Command> to_commands(const v1::CommandRequest& request, const RevisionFinder& find) {
  check_count(request.commands_size(), Playback::kMaxTogether, "commands");
  std::vector<Command> commands;
  for (const v1::Command& command : request.commands()) {
    commands.push_back(within("commands", commands.size(), [&] { return to_command(command, find); }));
  }
  return commands;
}

Drive to_drive(const v1::DriveRequest& request) {
  Drive drive{within("playhead", [&] { return to_cue(request.playhead()); })};
  if (request.has_rate()) drive.rate = request.rate();
  if (request.has_at_ns()) drive.at_ns = request.at_ns();
  return drive;
}

std::string describe(std::span<const Command> commands) {
  constexpr std::array kWords{"play", "pause", "stop", "seek", "step", "configure"};
  static_assert(kWords.size() == std::variant_size_v<Command>);
  std::string words;
  for (const Command& command : commands)
    words.append(words.empty() ? "" : ", ").append(kWords[command.index()]);
  return words;
}

v1::PlaybackSettings to_message(const PlaybackSettings& settings) {
  v1::PlaybackSettings out;
  out.set_rate(settings.rate);
  out.set_in_s(settings.in_s);
  if (settings.out_s) out.set_out_s(*settings.out_s);
  out.set_loop(loop_number(settings.loop));
  out.set_lead_s(settings.lead_s);
  if (settings.frame_rate) *out.mutable_frame_rate() = to_message(*settings.frame_rate);
  if (!settings.start_timecode.empty()) out.set_start_timecode(settings.start_timecode);
  if (settings.pinned) out.set_pinned_revision(settings.pinned->revision());
  if (!settings.chase_timecode.empty()) out.set_chase_timecode(settings.chase_timecode);
  if (!settings.slate.empty()) out.set_slate(settings.slate);
  return out;
}

PlaybackSettings to_settings(const v1::PlaybackSettings& settings, SourcePtr pinned) {
  Configure change{.pinned = std::move(pinned)};
  read_settings(settings, change);
  return configured({}, change, nullptr);
}

void write_summary(const Playback& playback, std::int64_t now_ns, v1::PlaybackState& out) {
  const Leg& leg = leg_at(playback.legs(), now_ns);
  const double time_s = moment_at(leg, now_ns).time_s;
  out.set_server_time_ns(now_ns);
  out.set_source(leg.source->name());
  out.set_mode(mode_number(leg.mode));
  out.set_time_s(time_s);
  out.set_duration_s(leg.source->duration_s());
  out.set_timecode(leg.timecode ? leg.timecode->label(frame_at(leg.timecode->rate(), time_s)) : "");
  *out.mutable_settings() = to_message(playback.settings());
  const HandPtr hand = playback.last_hand();
  if (auto targets = hand ? targets_of(*hand, leg.source->space()) : std::nullopt)
    *out.mutable_nudge() = std::move(*targets);
}

std::span<const Leg> legs_that_fit(std::span<const Leg> legs, std::int64_t now_ns) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20U;
  constexpr std::size_t kShotBytes = 16;
  constexpr std::size_t kHandBytes = 512;
  std::unordered_set<const Source*> counted;
  std::size_t bytes = 0;
  const auto fits = [&](const Leg& leg) {
    if (leg.hand) bytes += kHandBytes;
    if (!counted.insert(leg.source.get()).second) return !leg.hand || bytes <= kMostBytes;
    for (const ShotSpec& shot : leg.source->shots())
      bytes += kShotBytes + shot.rail.name.size() + (shot.target ? kShotBytes + shot.target->name.size() : 0);
    return bytes <= kMostBytes;
  };
  const auto current = legs.begin() + (&leg_at(legs, now_ns) - legs.data());
  const auto end = std::find_if_not(current, legs.end(), fits);
  if (end != legs.end()) return {current, end};
  return {std::find_if_not(std::make_reverse_iterator(current), legs.rend(), fits).base(), end};
}

void write_legs(std::span<const Leg> legs, v1::PlaybackState& out) {
  out.clear_legs();
  out.clear_versions();
  std::unordered_map<const Source*, std::uint32_t> versions;
  for (const Leg& leg : legs) {
    const auto [version, is_new] = versions.try_emplace(leg.source.get(), out.versions_size());
    if (is_new) *out.add_versions() = version_of(*leg.source);
    v1::Leg& message = *out.add_legs();
    write_leg(leg, message);
    message.set_version(version->second);
  }
}

std::vector<Leg> to_legs(const v1::PlaybackState& state, std::span<const SourcePtr> sources) {
  std::vector<Leg> legs;
  for (const v1::Leg& leg : state.legs()) {
    legs.push_back(within("legs", legs.size(), [&] { return to_leg(leg, sources); }));
  }
  return legs;
}

}  // namespace camrail
