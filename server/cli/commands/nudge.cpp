#include <utility>

#include "camrail/wire/convert.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kPan{"--pan", "DEG", "Turn the camera this far to the right"};
constexpr Option kTilt{"--tilt", "DEG", "And upward"};
constexpr Option kRoll{"--roll", "DEG", "And clockwise"};
constexpr Option kOffset{"--offset", "X,Y,Z", "Move it by these metres: right, forward, up"};
constexpr Option kZoom{"--zoom", "FACTOR", "Multiply its focal length; 1 leaves it"};
constexpr Option kLookAt{"--look-at", "X,Y,Z", "Aim it at this point, in the rail's own space"};
constexpr Option kShare{"--look-at-share", "F", "How far to turn toward that point, 0 to 1; default 1"};
constexpr Option kClear{"--clear", "", "Take away all that the other options do not set",
                        Option::Kind::kSwitch};
constexpr Option kGlide{"--glide", "SECONDS", "How long it takes to get there; default 0.25"};

void nudge(const Arguments& arguments) {
  if (arguments.count({kPan, kTilt, kRoll, kOffset, kZoom, kLookAt, kShare, kClear}) == 0)
    throw UsageError("say how, such as with --pan or --clear");
  v1::NudgeRequest request;
  request.set_playback(rail_name(arguments, kPlayback));
  request.set_clear(arguments.has(kClear));
  if (const auto glide_s = arguments.number(kGlide)) request.set_glide_s(*glide_s);
  v1::Nudge& hand = *request.mutable_nudge();
  if (const auto pan_deg = arguments.number(kPan)) hand.set_pan_deg(*pan_deg);
  if (const auto tilt_deg = arguments.number(kTilt)) hand.set_tilt_deg(*tilt_deg);
  if (const auto roll_deg = arguments.number(kRoll)) hand.set_roll_deg(*roll_deg);
  if (const auto offset = three_numbers(arguments, kOffset)) {
    hand.set_offset_x_m(offset->x);
    hand.set_offset_y_m(offset->y);
    hand.set_offset_z_m(offset->z);
  }
  if (const auto zoom = arguments.number(kZoom)) hand.set_zoom(*zoom);
  if (const auto point = three_numbers(arguments, kLookAt)) write_message(*point, *hand.mutable_look_at());
  if (const auto share = arguments.number(kShare)) hand.set_look_at_share(*share);
  Client client = connect(arguments);
  in_control(arguments, client, request.playback(), [&] { return client.nudge(request); });
}

}  // namespace

Command nudge_command() {
  return {
      "nudge",
      "Lay an operator's hand over a playback's move, with no revision and no cut",
      {kPlayback, kPan, kTilt, kRoll, kOffset, kZoom, kLookAt, kShare, kClear, kGlide, kTakeover, kServer},
      R"(A value replaces the one before; they do not add up. What is not named stays as it is.

Examples:
  camrail nudge canyon --pan 2.5 --tilt=-1 --glide 1
  camrail nudge canyon --look-at 4,10,1.6
  camrail nudge canyon --clear)",
      nudge};
}

}  // namespace camrail::cli
