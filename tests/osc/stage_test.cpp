#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/doors/osc/desk_memory.hpp"
#include "server/doors/osc/packet.hpp"
#include "server/doors/osc/waiting_line.hpp"

namespace camrail::osc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A desk whose requests all wait, until `calls` takes them.
class OscStage : public testing::Test {
 protected:
  void say(const std::string& path, const std::vector<Value>& values = {},
           const std::string& playback = "a") {
    const std::string address = "/camrail/" + playback + "/" + path;
    for (Reading& reading : read_datagram(encode(address, values))) {
      auto& request = std::get<Request>(reading);
      if (memory.apply(request)) line.add(std::move(request));
    }
  }

  std::vector<std::string> calls() {
    std::vector<std::string> texts;
    while (!line.empty()) {
      std::vector<Request> next = line.take();
      if (needs_state(next.front())) complete(next.front(), state);
      v1::ClientMessage call = joined(next);
      if (call.has_nudge()) call.mutable_nudge()->clear_playback();
      if (call.has_command()) call.mutable_command()->clear_playback();
      texts.push_back(call.has_nudge()     ? call.nudge().ShortDebugString()
                      : call.has_command() ? call.command().ShortDebugString()
                                           : call.ShortDebugString());
    }
    return texts;
  }

  DeskMemory memory;
  WaitingLine line;
  v1::PlaybackState state;
};

TEST_F(OscStage, AMinuteOfNudgesIsOneCallAheadOfAPause) {
  for (int i = 7200; i >= 0; --i) {
    for (const char* path : {"nudge/pan", "nudge/tilt", "nudge/roll", "nudge/offset/y"}) say(path, {i});
    say("nudge/zoom", {i + 2});
    say("fader", {0.5F});
  }
  say("pause");
  EXPECT_THAT(calls(), ElementsAre("nudge { pan_deg: 0 tilt_deg: 0 roll_deg: 0 offset_y_m: 0 zoom: 2 }",
                                   HasSubstr("drive"), "commands { pause { } }"));
}

TEST_F(OscStage, ANudgeIsReplacedAcrossACommandButAFaderIsNot) {
  for (int i = 0; i < 2; ++i) {
    say("nudge/pan", {i});
    say("fader", {i});
    say("step", {1});
  }
  EXPECT_THAT(calls(), ElementsAre(HasSubstr("drive"), HasSubstr("step"), "nudge { pan_deg: 1 }",
                                   HasSubstr("drive"), HasSubstr("step")));
}

TEST_F(OscStage, AClearTakesAwayOnlyWhatCameBeforeIt) {
  say("nudge/pan", {5});
  say("nudge/clear");
  say("nudge/offset", {1, 2, 3});
  say("nudge/offset/y", {0});
  EXPECT_THAT(calls(), ElementsAre("nudge { offset_x_m: 1 offset_y_m: 0 offset_z_m: 3 } clear: true"));
}

TEST_F(OscStage, AGlideCountsForLaterNudgesOfItsPlayback) {
  say("nudge/pan", {1});
  say("nudge/glide", {0});
  say("nudge/tilt", {2});
  say("nudge/roll", {3}, "b");
  EXPECT_THAT(calls(), ElementsAre("nudge { pan_deg: 1 }", "nudge { tilt_deg: 2 } glide_s: 0",
                                   "nudge { roll_deg: 3 }"));
}

TEST_F(OscStage, APointKeepsItsOtherAxesAndItsShare) {
  say("nudge/look_at", {1, 2, 3});
  say("nudge/look_at/y", {0});
  EXPECT_THAT(calls(), ElementsAre("nudge { look_at { x: 1 z: 3 } }"));
  say("nudge/look_at/share", {0.5F});
  say("nudge/look_at/share", {7});
  calls();
  say("nudge/look_at/x", {4});
  EXPECT_THAT(calls(), ElementsAre("nudge { look_at { x: 4 z: 3 } look_at_share: 0.5 }"));
  say("nudge/clear");
  say("nudge/look_at/z", {5});
  EXPECT_THAT(calls(), ElementsAre("nudge { look_at { x: 4 z: 5 } } clear: true"));
}

TEST_F(OscStage, NudgesThatArePutBackComeOneAtATime) {
  say("nudge/pan", {1});
  say("nudge/tilt", {2});
  line.put_back(line.take());
  say("nudge/pan", {3});
  EXPECT_THAT(calls(), ElementsAre("nudge { pan_deg: 1 }", "nudge { tilt_deg: 2 }", "nudge { pan_deg: 3 }"));
}

TEST_F(OscStage, APlayMayHaveATimecodeAndARunUp) {
  say("play/run_up", {0});
  say("play/run_up", {1.5F});
  say("run_up", {2});
  say("play/at/10:00:00:00", {1});
  say("run_up", {0});
  say("play");
  EXPECT_THAT(calls(), ElementsAre("commands { play { run_up_s: 1.5 } }",
                                   R"(commands { play { run_up_s: 2 } } at_timecode: "10:00:00:00")",
                                   "commands { play { } }"));
}

TEST_F(OscStage, ChaseComesOnAtTheDesksLastTimecodeOrThePlaybacks) {
  say("chase", {1});
  EXPECT_THROW(calls(), InvalidInput);
  state.mutable_settings()->set_start_timecode("01:00:00:00");
  say("chase/on");
  say("chase", {"02:00:00:00"});
  say("chase", {0});
  say("chase", {1});
  EXPECT_THAT(calls(), ElementsAre(HasSubstr("01:00:00:00"), HasSubstr("02:00:00:00"),
                                   HasSubstr(R"(reset: "chase_timecode")"), HasSubstr("02:00:00:00")));
}

TEST_F(OscStage, TheLastTakeIsCircled) {
  say("take/circle");
  EXPECT_THROW(calls(), InvalidInput);
  state.set_take(7);
  say("take/uncircle");
  EXPECT_THAT(calls(), ElementsAre(R"(circle_take { playback: "a" number: 7 uncircle: true })"));
}

TEST_F(OscStage, WhatADeskKeepsAndWhatWaitsAreBounded) {
  for (int i = 0; i < 256; ++i) say("nudge/glide", {1}, "p" + std::to_string(i));
  EXPECT_THROW(say("nudge/glide", {1}), ApiError);
  say("nudge/pan", {1});
  for (int i = 1; i < 512; ++i) say("step", {1});
  EXPECT_THROW(say("step", {1}), ApiError);
  say("nudge/pan", {2});
  EXPECT_EQ(calls().back(), "nudge { pan_deg: 2 }");
}

}  // namespace
}  // namespace camrail::osc
