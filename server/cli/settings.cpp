#include "server/cli/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "camrail/client/commands.hpp"
#include "camrail/document/json_words.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "server/cli/options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kRate{"--rate", "FACTOR", "The speed: 1 as timed, 0.5 half, -1 in reverse"};
constexpr Option kIn{"--in", "TIME", "The in point, as seconds or a timecode"};
constexpr Option kOut{"--out", "TIME", "The out point, likewise"};
constexpr Option kLoop{"--loop", "MODE", "once, loop or ping_pong"};
constexpr Option kLead{"--lead", "SECONDS",
                       "Delay every later change, so that distant followers have it in time"};
constexpr Option kFps{"--fps", "RATE", "The playback's frame rate; changes then fall on its ticks"};
constexpr Option kPin{"--pin", "", "Keep to the revision that is playing, whatever is edited",
                      Option::Kind::kSwitch};
constexpr Option kPinRevision{"--pin-revision", "N", "Keep to this revision"};
constexpr Option kUnpin{"--unpin", "", "Follow the latest revision again", Option::Kind::kSwitch};
constexpr Option kChase{"--chase", "TIMECODE", "Tie the source's time 0 to this house timecode"};
constexpr Option kSlate{"--slate", "TEXT", "Log each roll from now on as a take of this slate"};
constexpr Option kReset{"--reset", "LIST", "First put these back to their defaults, such as in,out; or all"};

/// A setting's option, and its field of `PlaybackSettings`.
struct Setting {
  Option option;
  const char* field;
};

constexpr std::array<Setting, 10> kSettings{{{kRate, "rate"},
                                             {kIn, "in_s"},
                                             {kOut, "out_s"},
                                             {kLoop, "loop"},
                                             {kLead, "lead_s"},
                                             {kFps, "frame_rate"},
                                             {kStartTimecode, "start_timecode"},
                                             {kPin, "pinned_revision"},
                                             {kChase, "chase_timecode"},
                                             {kSlate, "slate"}}};

std::vector<std::string> fields_to_reset(const Arguments& arguments) {
  std::vector<std::string> fields;
  if (arguments.has(kUnpin)) fields.emplace_back("pinned_revision");
  for (const std::string& word : arguments.words(kReset)) {
    const std::size_t before = fields.size();
    for (const Setting& setting : kSettings) {
      if (word == "all" || "--" + word == setting.option.name) fields.emplace_back(setting.field);
    }
    if (fields.size() == before) {
      arguments.refuse(
          kReset, "all, or some of rate, in, out, loop, lead, fps, start-timecode, pin, chase and slate");
    }
  }
  return fields;
}

v1::Loop loop_mode(const Arguments& arguments) {
  const auto* value = find_enum_value(schema::Loop::kWords, *arguments.text(kLoop));
  if (value == nullptr) arguments.refuse(kLoop, "one of " + list_enum_words(schema::Loop::kWords));
  return static_cast<v1::Loop>(value->number);
}

/// A timecode counts as the playback will once `set` applies, so the daemon is asked for what `set` lacks.
std::optional<double> point_s(const Arguments& arguments, const Option& option,
                              const v1::PlaybackSettings& set) {
  if (arguments.text(option).value_or("").find(':') == std::string::npos) return arguments.number(option);
  v1::PlaybackSettings labels = connect(arguments).get_playback(rail_name(arguments, kPlayback)).settings();
  const std::vector<std::string> reset = fields_to_reset(arguments);
  if (std::ranges::count(reset, "frame_rate") != 0) labels.clear_frame_rate();
  if (std::ranges::count(reset, "start_timecode") != 0) labels.clear_start_timecode();
  labels.MergeFrom(set);
  if (!labels.has_frame_rate())
    throw UsageError(
        fmt::format("{} as a timecode needs --fps, as the playback has no frame rate", option.name));
  try {
    const Timecode timecode(to_frame_rate(labels.frame_rate(), "frame_rate"), labels.start_timecode());
    return timecode.rate().time_s(timecode.frame(timecode_text(arguments, option)));
  } catch (const std::invalid_argument& failure) {
    throw UsageError(fmt::format("{} {}", option.name, failure.what()));
  }
}

}  // namespace

std::vector<Option> setting_options() {
  return {kRate, kIn,          kOut,   kLoop,  kLead,  kFps,  kStartTimecode,
          kPin,  kPinRevision, kUnpin, kChase, kSlate, kReset};
}

std::optional<v1::Command> chosen_settings(const Arguments& arguments) {
  const std::vector<Option> options = setting_options();
  if (std::none_of(options.begin(), options.end(),
                   [&](const Option& option) { return arguments.has(option); })) {
    return std::nullopt;
  }
  if (arguments.count({kPin, kPinRevision, kUnpin}) > 1) {
    throw UsageError("give only one of --pin, --pin-revision and --unpin");
  }
  v1::PlaybackSettings set;
  if (const auto rate = arguments.number(kRate)) set.set_rate(*rate);
  if (arguments.has(kLoop)) set.set_loop(loop_mode(arguments));
  if (const auto lead_s = arguments.number(kLead)) set.set_lead_s(*lead_s);
  if (const auto rate = grid_rate(arguments, kFps)) *set.mutable_frame_rate() = *rate;
  if (arguments.has(kStartTimecode)) set.set_start_timecode(timecode_text(arguments, kStartTimecode));
  if (const auto in_s = point_s(arguments, kIn, set)) set.set_in_s(*in_s);
  if (const auto out_s = point_s(arguments, kOut, set)) set.set_out_s(*out_s);
  if (arguments.has(kChase)) set.set_chase_timecode(timecode_text(arguments, kChase));
  if (arguments.has(kSlate)) set.set_slate(utf8_text(arguments, kSlate));
  if (arguments.has(kPin)) set.set_pinned_revision(0);
  if (const auto revision = arguments.integer(kPinRevision, 1)) set.set_pinned_revision(*revision);
  return commands::configure(set, fields_to_reset(arguments));
}

}  // namespace camrail::cli
