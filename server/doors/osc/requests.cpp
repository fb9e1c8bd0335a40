#include "server/doors/osc/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/doors/osc/packet.hpp"

namespace camrail::osc {
namespace {

constexpr std::string_view kRoot = "/camrail/";
/// A fader may overshoot by this much. Any more, and it has some other scale, such as 0 to 127.
constexpr double kFaderSlack = 0.01;

[[noreturn]] void refuse(const std::string& rule) { throw InvalidInput("the argument", rule); }

double number(const Argument& argument) {
  const auto* value = std::get_if<double>(&argument);
  if (value == nullptr) refuse("must be a number");
  if (!std::isfinite(*value)) refuse("is not finite");
  return *value;
}

std::int32_t whole(const Argument& argument) {
  constexpr double kLargest = 2e9;
  const double value = number(argument);
  if (value != std::round(value) || std::abs(value) > kLargest)
    refuse(fmt::format("is {}; it must be a whole number, at most {:.0f} in size", value, kLargest));
  return static_cast<std::int32_t>(value);
}

const std::string& text(const Argument& argument) {
  const auto* value = std::get_if<std::string>(&argument);
  if (value == nullptr) refuse("must be a string");
  return *value;
}

/// Whether a button fires. On its way up, or while a smoothed channel rises, it does not.
bool pressed(const Argument& argument) {
  if (std::holds_alternative<std::monostate>(argument)) return true;
  const auto* value = std::get_if<double>(&argument);
  if (value != nullptr && *value >= 0 && *value <= 1) return *value == 1;
  refuse("of a button must be 1 to press, 0 to release, or left out");
}

v1::Loop loop_of(const Argument& argument) {
  constexpr std::array kNumbered{v1::LOOP_ONCE, v1::LOOP_LOOP, v1::LOOP_PING_PONG};
  if (const auto* word = std::get_if<std::string>(&argument)) {
    const auto* value = find_enum_value(schema::Loop::kWords, *word);
    if (value != nullptr && value->number != v1::LOOP_UNSPECIFIED)
      return static_cast<v1::Loop>(value->number);
  }
  for (std::size_t i = 0; i < kNumbered.size(); ++i) {
    if (argument == Argument(static_cast<double>(i))) return kNumbered[i];
  }
  throw InvalidInput("loop", "must be once (0), loop (1) or ping_pong (2)");
}

v1::Command& command(Request& request) {
  request.message.mutable_command()->set_playback(request.playback);
  return *request.message.mutable_command()->add_commands();
}

v1::Playhead& seek(Request& request) { return *command(request).mutable_seek(); }

v1::PlaybackSettings& settings(Request& request) {
  return *command(request).mutable_configure()->mutable_set();
}

void take_control(Request& request, bool takeover) {
  request.message.mutable_take_control()->set_playback(request.playback);
  request.message.mutable_take_control()->set_takeover(takeover);
}

void step(Request& request, const Argument& argument) {
  // Zero is a button's release, which must not pause.
  if (const std::int32_t frames = whole(argument); frames != 0)
    command(request).mutable_step()->set_frames(frames);
}

void fader(Request& request, const Argument& argument) {
  const double value = number(argument);
  if (value < -kFaderSlack || value > 1 + kFaderSlack)
    refuse(fmt::format("is {}; a fader runs from 0 to 1", value));
  request.fader = std::clamp(value, 0.0, 1.0);
  request.message.mutable_drive()->set_playback(request.playback);
}

/// For a value that the desk keeps, and that the service therefore cannot refuse at once.
double seconds(const Argument& argument) {
  constexpr double kLongestS = 60;
  const double value = number(argument);
  if (value < 0 || value > kLongestS)
    refuse(fmt::format("is {}; it must be from 0 to {} seconds", value, kLongestS));
  return value;
}

void play_at(Request& request, const Argument& argument) {
  if (text(argument).empty()) refuse("must be a timecode");
  command(request).mutable_play();
  request.message.mutable_command()->set_at_timecode(text(argument));
}

void play_with_run_up(Request& request, const Argument& argument) {
  // Zero is a button's release.
  if (const double run_up_s = seconds(argument); run_up_s > 0)
    command(request).mutable_play()->set_run_up_s(run_up_s);
}

void keep_run_up(Request& request, const Argument& argument) {
  command(request).mutable_play()->set_run_up_s(seconds(argument));
  request.part = Request::Part::kRunUp;
}

void reset(Request& request, const char* field) { command(request).mutable_configure()->add_reset(field); }

void slate(Request& request, const Argument& argument) {
  text(argument).empty() ? reset(request, "slate") : settings(request).set_slate(text(argument));
}

/// Turning it on with no timecode leaves that empty, to be filled in.
void chase(Request& request, const Argument& argument) {
  const auto is = [&](double value, const char* word) {
    return argument == Argument(value) || argument == Argument(word);
  };
  if (is(0, "off") || argument == Argument("")) return reset(request, "chase_timecode");
  if (is(1, "on") || argument == Argument()) return settings(request).set_chase_timecode("");
  if (!std::holds_alternative<std::string>(argument)) refuse("must be a timecode, on (1) or off (0)");
  settings(request).set_chase_timecode(text(argument));
}

void circle(Request& request, bool uncircle) {
  request.message.mutable_circle_take()->set_playback(request.playback);
  request.message.mutable_circle_take()->set_uncircle(uncircle);
}

v1::NudgeRequest& nudge_request(Request& request) {
  request.message.mutable_nudge()->set_playback(request.playback);
  return *request.message.mutable_nudge();
}

v1::Nudge& nudge(Request& request) { return *nudge_request(request).mutable_nudge(); }

v1::Vec3& look_at(Request& request, Request::Part part) {
  request.part = part;
  return *nudge(request).mutable_look_at();
}

void keep_glide(Request& request, const Argument& argument) {
  nudge_request(request).set_glide_s(seconds(argument));
  request.part = Request::Part::kGlide;
}

struct Action {
  enum class Kind {
    kButton,
    kValue,
    /// A value, or a button with the value's word at the end of its address.
    kWord,
    /// Three numbers, which go to the addresses that end in x, y and z.
    kPoint,
  };

  std::string_view path;
  Kind kind;
  void (*write)(Request&, const Argument&);
};

using enum Action::Kind;
using enum Request::Part;
using In = const Argument&;

constexpr auto kActions = std::to_array<Action>({
    {"play", kButton, [](Request& r, In) { command(r).mutable_play(); }},
    {"restart", kButton, [](Request& r, In) { command(r).mutable_play()->set_from_start(true); }},
    {"pause", kButton, [](Request& r, In) { command(r).mutable_pause(); }},
    {"stop", kButton, [](Request& r, In) { command(r).mutable_stop(); }},
    {"seek/start", kButton, [](Request& r, In) { seek(r).set_time_s(0); }},
    {"seek/time", kValue, [](Request& r, In in) { seek(r).set_time_s(number(in)); }},
    {"seek/fraction", kValue, [](Request& r, In in) { seek(r).set_fraction(number(in)); }},
    {"seek/frame", kValue, [](Request& r, In in) { seek(r).set_frame_number(whole(in)); }},
    {"seek/timecode", kWord, [](Request& r, In in) { seek(r).set_timecode(text(in)); }},
    {"seek/marker", kWord, [](Request& r, In in) { seek(r).set_marker(text(in)); }},
    {"step", kValue, step},
    {"rate", kValue, [](Request& r, In in) { settings(r).set_rate(number(in)); }},
    {"loop", kWord, [](Request& r, In in) { settings(r).set_loop(loop_of(in)); }},
    {"fader", kValue, fader},
    {"play/at", kWord, play_at},
    {"play/run_up", kValue, play_with_run_up},
    {"run_up", kValue, keep_run_up},
    {"cancel", kButton, [](Request& r, In) { r.message.mutable_cancel()->set_playback(r.playback); }},
    {"chase", kWord, chase},
    {"slate", kWord, slate},
    {"take/circle", kButton, [](Request& r, In) { circle(r, /*uncircle=*/false); }},
    {"take/uncircle", kButton, [](Request& r, In) { circle(r, /*uncircle=*/true); }},
    {"nudge/pan", kValue, [](Request& r, In in) { nudge(r).set_pan_deg(number(in)); }},
    {"nudge/tilt", kValue, [](Request& r, In in) { nudge(r).set_tilt_deg(number(in)); }},
    {"nudge/roll", kValue, [](Request& r, In in) { nudge(r).set_roll_deg(number(in)); }},
    {"nudge/zoom", kValue, [](Request& r, In in) { nudge(r).set_zoom(number(in)); }},
    {"nudge/offset", kPoint, nullptr},
    {"nudge/offset/x", kValue, [](Request& r, In in) { nudge(r).set_offset_x_m(number(in)); }},
    {"nudge/offset/y", kValue, [](Request& r, In in) { nudge(r).set_offset_y_m(number(in)); }},
    {"nudge/offset/z", kValue, [](Request& r, In in) { nudge(r).set_offset_z_m(number(in)); }},
    {"nudge/look_at", kPoint, nullptr},
    {"nudge/look_at/x", kValue, [](Request& r, In in) { look_at(r, kLookAtX).set_x(number(in)); }},
    {"nudge/look_at/y", kValue, [](Request& r, In in) { look_at(r, kLookAtY).set_y(number(in)); }},
    {"nudge/look_at/z", kValue, [](Request& r, In in) { look_at(r, kLookAtZ).set_z(number(in)); }},
    {"nudge/look_at/share", kValue, [](Request& r, In in) { nudge(r).set_look_at_share(number(in)); }},
    {"nudge/clear", kButton, [](Request& r, In) { nudge_request(r).set_clear(true); }},
    {"nudge/glide", kValue, keep_glide},
    {"control/take", kButton, [](Request& r, In) { take_control(r, /*takeover=*/false); }},
    {"control/takeover", kButton, [](Request& r, In) { take_control(r, /*takeover=*/true); }},
    {"control/release", kButton,
     [](Request& r, In) { r.message.mutable_release_control()->set_playback(r.playback); }},
});

[[noreturn]] void refuse_address() {
  std::vector<std::string_view> paths;
  paths.reserve(kActions.size());
  for (const Action& action : kActions) paths.push_back(action.path);
  throw ApiError(reason::kUnknownRequest,
                 fmt::format("an address is {}NAME/ and then one of {}", kRoot, fmt::join(paths, ", ")));
}

/// What comes before and after the first slash.
std::pair<std::string_view, std::string_view> split(std::string_view path) {
  const std::size_t slash = path.find('/');
  return {path.substr(0, slash), slash == std::string_view::npos ? "" : path.substr(slash + 1)};
}

/// To refuse these would start an endless exchange with a desk that echoes.
bool is_feedback(std::string_view name, std::string_view path) {
  if (path.empty()) return name == "heartbeat" || name == "error";
  if (name == "house" && (path == "timecode" || path == "source" || path == "lock" || path == "freewheel"))
    return true;
  return path.starts_with("state/") || path.starts_with("event/");
}

void write_point(Request& request, std::string_view path, const std::vector<Argument>& arguments) {
  if (arguments.size() != 3)
    refuse(fmt::format("must be three numbers; send one at a time to {}/x, y and z", path));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::ranges::find(kActions, fmt::format("{}/{}", path, "xyz"[axis]), &Action::path)
        ->write(request, arguments[axis]);
  }
  request.part = kWhole;
}

/// Leaves `request.message` empty if there is nothing to do.
void read_message(std::string_view message, Request& request) {
  const std::string_view address = address_of(message);
  request.address = address;
  // TouchDesigner adds this to its bundles.
  if (address == "/_samplerate") return;
  if (!address.starts_with(kRoot)) refuse_address();
  const auto [name, path] = split(address.substr(kRoot.size()));
  if (is_feedback(name, path)) return;
  check_name(name, "the playback's name");
  request.playback = name;

  for (const Action& action : kActions) {
    if (!path.starts_with(action.path)) continue;
    const std::string_view rest = path.substr(action.path.size());
    const bool has_word = action.kind == kWord && rest.starts_with('/');
    if (!rest.empty() && !has_word) continue;
    const std::vector<Argument> arguments = arguments_of(message);
    if (action.kind == kPoint) return write_point(request, action.path, arguments);
    // Several numbers are the samples of a time slice.
    const Argument& argument = arguments.back();
    if ((has_word || action.kind == kButton) && !pressed(argument)) return;
    return action.write(request, has_word ? Argument(std::string(rest.substr(1))) : argument);
  }
  refuse_address();
}

/// The playback's own, so that its labels come to be the house's.
std::string chase_timecode_of(const v1::PlaybackState& state) {
  if (state.settings().has_chase_timecode()) return state.settings().chase_timecode();
  if (state.settings().has_start_timecode()) return state.settings().start_timecode();
  throw InvalidInput("", "the playback has no start timecode to chase from; send a timecode instead of 1");
}

std::pair<double, double> range_s(const v1::PlaybackState& state) {
  const v1::PlaybackSettings& set = state.settings();
  const double out_s = set.has_out_s() ? std::min(set.out_s(), state.duration_s()) : state.duration_s();
  return {std::min(set.in_s(), out_s), out_s};
}

}  // namespace

std::vector<Reading> read_datagram(std::string_view datagram) {
  std::vector<std::string_view> messages;
  try {
    messages = unbundle(datagram);
  } catch (const ApiError& failure) {
    return {Refusal{"", failure.error()}};
  }
  std::vector<Reading> readings;
  for (const std::string_view message : messages) {
    Request request;
    try {
      read_message(message, request);
      if (request.message.request_case() != v1::ClientMessage::REQUEST_NOT_SET)
        readings.emplace_back(std::move(request));
    } catch (const std::exception& failure) {
      readings.emplace_back(Refusal{request.address, to_error(failure)});
    }
  }
  return readings;
}

v1::PlaybackSettings* settings_of(Request& request) {
  if (!request.message.has_command() || !request.message.command().commands(0).configure().has_set())
    return nullptr;
  return request.message.mutable_command()->mutable_commands(0)->mutable_configure()->mutable_set();
}

bool needs_state(const Request& request) {
  if (!request.message.has_command()) return request.fader || request.message.has_circle_take();
  const v1::PlaybackSettings& set = request.message.command().commands(0).configure().set();
  return set.has_chase_timecode() && set.chase_timecode().empty();
}

void complete(Request& request, const v1::PlaybackState& state) {
  if (request.fader) {
    const auto [in_s, out_s] = range_s(state);
    request.message.mutable_drive()->mutable_playhead()->set_time_s(std::lerp(in_s, out_s, *request.fader));
  } else if (request.message.has_circle_take()) {
    if (state.take() == 0) throw InvalidInput("", "the playback has no take yet; give it a slate, then play");
    request.message.mutable_circle_take()->set_number(state.take());
  } else {
    settings_of(request)->set_chase_timecode(chase_timecode_of(state));
  }
}

double fader_of(const v1::PlaybackState& state) {
  const auto [in_s, out_s] = range_s(state);
  return out_s > in_s ? std::clamp((state.time_s() - in_s) / (out_s - in_s), 0.0, 1.0) : 0;
}

}  // namespace camrail::osc
