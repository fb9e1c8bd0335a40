#include <gtest/gtest.h>

#include "camrail/wire/playback_convert.hpp"
#include "camrail/wire/playback_frame.hpp"
#include "camrail/wire/sampling.hpp"
#include "camrail/wire/source_convert.hpp"
#include "tests/playback/helpers.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail::test {
namespace {

std::string frame_bytes(std::span<const Leg> legs, const View& view, std::int64_t server_ns) {
  v1::Frame frame;
  write_frame(legs, view, server_ns, frame);
  return frame.SerializeAsString();
}

v1::Frame sampled(const Source& subject, std::string_view playhead) {
  v1::Frame frame;
  sample(subject, from_json<v1::Playhead>(playhead), v1::SPACE_UNSPECIFIED, frame);
  return frame;
}

std::vector<Command> commands(const std::string& list) {
  return to_commands(from_json<v1::CommandRequest>(R"({"commands": [)" + list + "]}"),
                     [](std::uint64_t revision) { return source(line(5, revision)); });
}

NamedRail find_line(const std::string& name, std::uint64_t /*held*/ = 0) { return {name, 7, line(10).rail}; }

TEST(PlaybackWire, LegsSurviveExactly) {
  const View view{fps("60"), Space::kUnreal, 1000, -0.5};
  for (unsigned seed = 0; seed < 6; ++seed) {
    RandomUser user(seed);
    Playback playback(user.versions[0], {}, kStartNs);
    for (int call = 0; call < 200; ++call) {
      user.act(playback, ns(call * 0.1));
      v1::PlaybackState sent;
      write_legs(playback.legs(), sent);
      v1::PlaybackState state;
      ASSERT_TRUE(state.ParseFromString(sent.SerializeAsString()));
      std::vector<SourcePtr> sources;
      for (const v1::SourceVersion& version : state.versions()) {
        const bool first = version.SerializeAsString() == version_of(*user.versions[0]).SerializeAsString();
        sources.push_back(user.versions[first ? 0 : 1]);
      }
      const std::vector<Leg> legs = to_legs(state, sources);
      for (int look = 0; look < 5; ++look) {
        const std::int64_t server_ns = ns(call * 0.1 + user.number(-1, 2));
        ASSERT_EQ(frame_bytes(legs, view, server_ns), frame_bytes(playback.legs(), view, server_ns)) << seed;
      }
    }
  }
}

TEST(PlaybackWire, AFrameHasItsTickLabelsAndOffsets) {
  Deck deck(source(line(10)));
  deck.send(
      0, commands(
             R"({"configure": {"set": {"frame_rate": 25, "start_timecode": "10:00:00:00"}}}, {"play": {}})"));
  const auto request = from_json<v1::WatchFramesRequest>(
      R"({"rate": 50, "space": "unreal", "offset_s": 0.2, "offset_m": -1})");
  v1::Frame frame;
  write_frame(deck.playback.legs(), to_view(request, {}), ns(2), frame);
  EXPECT_EQ(frame.tick(), kStartNs / 20'000'000 + 100);
  EXPECT_EQ(frame.frame_number(), 55);
  EXPECT_EQ(frame.timecode(), "10:00:02:05");
  EXPECT_NEAR(frame.position().x(), 120, 1e-6);
  v1::PlaybackState state;
  deck.playback.advance(ns(1));
  write_summary(deck.playback, ns(1), state);
  EXPECT_EQ(state.mode(), v1::PLAYBACK_MODE_PLAYING);
  EXPECT_EQ(state.timecode(), "10:00:01:00");
}

TEST(PlaybackWire, SettingsAreStoredAndReset) {
  Deck deck(source(line(10)));
  deck.send(
      0, commands(
             R"({"configure": {"set": {"rate": -2, "in_s": 1, "out_s": 4, "loop": "ping_pong", "lead_s": 0.5,
      "frame_rate": "29.97", "start_timecode": "01:00:00;00", "pinned_revision": 3}}})"));
  const PlaybackSettings set = deck.playback.resting_place().settings;
  const PlaybackSettings read = to_settings(to_message(set), set.pinned);
  EXPECT_TRUE(read.rate == -2 && read.in_s == 1 && read.out_s == 4 && read.loop == Loop::kPingPong &&
              read.lead_s == 0.5);
  EXPECT_TRUE(read.frame_rate == fps("30000/1001") && read.start_timecode == "01:00:00;00" &&
              read.pinned->revision() == 3);
  deck.send(
      1,
      commands(
          R"({"configure": {"reset": ["rate", "in_s", "out_s", "loop", "lead_s", "frame_rate", "pinned_revision"]}})"));
  EXPECT_EQ(to_message(deck.playback.resting_place().settings).SerializeAsString(),
            to_message(PlaybackSettings{}).SerializeAsString());
}

TEST(PlaybackWire, ARefusalNamesItsField) {
  EXPECT_EQ(describe(commands(R"({"seek": {"time_s": 1}}, {"play": {}})")), "seek, play");
  EXPECT_EQ(refused_field([] { commands("{}"); }), "commands[0]");
  EXPECT_EQ(refused_field([] { commands(R"({"seek": {}})"); }), "commands[0].seek");
  EXPECT_EQ(refused_field([] { commands(R"({"configure": {"reset": ["out"]}})"); }),
            "commands[0].configure.reset[0]");
  EXPECT_EQ(refused_field([] { commands(R"({"step": {"frame_rate": 1001}})"); }),
            "commands[0].step.frame_rate");
  EXPECT_EQ(refused_field([] { commands(R"({"step": {"frame_rate": "film"}})"); }),
            "commands[0].step.frame_rate");
  EXPECT_EQ(refused_field([] { to_view(from_json<v1::WatchFramesRequest>(R"({"offset_s": 6})"), {}); }),
            "offset_s");
}

TEST(Sampling, TakesAndGivesFrameNumbersAndTimecode) {
  const SourcePtr rail = source(line(100));
  const v1::Frame drop = sampled(*rail, R"({"timecode": "00:01:00;02", "frame_rate": 29.97})");
  EXPECT_EQ(drop.frame_number(), 1800);
  EXPECT_EQ(drop.time_s(), 60.06);
  EXPECT_EQ(drop.timecode(), "00:01:00;02");
  EXPECT_EQ(sampled(*rail, R"({"frame_number": 25, "frame_rate": "24", "start_timecode": "01:00:00:00"})")
                .timecode(),
            "01:00:01:01");
  EXPECT_EQ(sampled(*rail, R"({"distance_m": 2.5, "frame_rate": {"numerator": 24}})").frame_number(), 60);
  EXPECT_FALSE(sampled(*rail, R"({"time_s": 2})").has_frame_number());
  EXPECT_EQ(refused_field([&] { sampled(*rail, R"({"frame_number": 1})"); }), "playhead.frame_number");
}

TEST(Sampling, OnASequenceNamesTheShot) {
  auto scene = from_json<v1::Sequence>(
      R"({"name": "scene", "shots": [{"rail": "a", "out_s": 4}, {"rail": "b", "in_s": 6}]})");
  check_sequence(scene, find_line);
  const SourcePtr played = to_source(scene, 2, find_line);
  EXPECT_EQ(describe(scene, *played).shot_starts_s(1), 4);
  EXPECT_EQ(version_of(*played).rails_size(), 2);
  const v1::Frame frame = sampled(*played, R"({"fraction": 0.75})");
  EXPECT_TRUE(frame.rail() == "scene" && frame.revision() == 2 && frame.time_s() == 6);
  EXPECT_TRUE(frame.shot().rail() == "b" && frame.shot().revision() == 7 && frame.shot().time_s() == 8);
  EXPECT_EQ(refused_field([&] { sampled(*played, R"({"distance_m": 1})"); }), "playhead.distance_m");
  scene.mutable_shots(1)->clear_rail();
  EXPECT_EQ(refused_field([&] { check_sequence(scene, find_line); }), "shots[1].rail");
}

TEST(CommandMessages, ComeBackAsTheyWere) {
  const SourcePtr pinned = source(line(10, 7));
  for (
      const char* json :
      {R"({"play": {"from_start": true, "pre_roll_s": 2}})", R"({"pause": {}})", R"({"stop": {}})",
       R"({"seek": {"distance_m": 1}})", R"({"seek": {"fraction": 1}})", R"({"seek": {"time_s": 1}})",
       R"({"seek": {"parameter": 1}})", R"({"seek": {"marker": "m"}})",
       R"({"seek": {"frame_number": 3, "frame_rate": 24}})",
       R"({"seek": {"timecode": "01:00:00:01", "start_timecode": "01:00:00:00"}})",
       R"({"seek": {"nearest": {"position": [1, 2, 3], "hint_m": 0}}})",
       R"({"step": {"frames": -2, "frame_rate": 25}})",
       R"({"configure": {"set": {"rate": 2, "in_s": 1, "out_s": 3, "loop": "loop", "lead_s": 1,
                                     "frame_rate": 24, "start_timecode": "", "pinned_revision": 7}}})",
       R"({"configure": {"set": {"pinned_revision": 0}, "reset": ["out_s", "frame_rate", "pinned_revision"]}})"}) {
    const auto message = from_json<v1::Command>(json);
    const Command command = to_command(message, [&](std::uint64_t) { return SourcePtr(pinned); });
    EXPECT_EQ(to_message(command).DebugString(), message.DebugString());
  }
}

}  // namespace
}  // namespace camrail::test
