#include "tests/service/stage.hpp"

namespace camrail::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Takes : public StageTest {
 protected:
  std::vector<v1::Take> takes() {
    run_for(0.001);
    const v1::ListTakesResponse listed = call("'list_takes': {'playback': 'line'}").list_takes();
    return {listed.takes().begin(), listed.takes().end()};
  }

  std::vector<v1::Frame> frames_of(int number) {
    std::vector<v1::Frame> frames;
    std::string token;
    do {
      const v1::ServerMessage page = call(fmt::format(
          "'read_take': {{'playback': 'line', 'number': {}, 'page_token': '{}'}}", number, token));
      EXPECT_EQ(page.error().message(), "");
      frames.insert(frames.end(), page.read_take().frames().begin(), page.read_take().frames().end());
      token = page.read_take().next_page_token();
    } while (!token.empty());
    return frames;
  }

  /// The take's frames are a run of those that the first output sent, to the bit.
  void expect_as_sent(int number, std::size_t count) {
    const std::vector<v1::Frame> frames = frames_of(number);
    ASSERT_EQ(frames.size(), count);
    auto sent = std::ranges::find(tapes[0]->frames, frames[0].server_time_ns(), &v1::Frame::server_time_ns);
    ASSERT_GE(tapes[0]->frames.end() - sent, count);
    for (const v1::Frame& frame : frames)
      ASSERT_EQ(frame.SerializeAsString(), (sent++)->SerializeAsString()) << frame.timecode();
  }

  void put_line(int length_m) {
    call(fmt::format("'put_rail': {{'rail': {{'name': 'line', 'points': [[0, 0], [{}, 1]]}}}}", length_m));
  }

  void roll_for(double seconds) {
    order("{'play': {'from_start': true}}");
    run_for(seconds);
    order("{'pause': {}}");
    run_for(0.1);
  }
};

TEST_F(Takes, AreTheFramesThatWereSentThroughNudgesEditsPruningAndARestart) {
  signal_speed = 0.9999;
  jitter_ns = 500'000;
  start_with_line({}, {.revisions = 2});
  cue_signal("29.97", "23:59:30;00");
  run_signal(3);
  add_output(", 'timecode': 'house', 'rate': '60000/1001'");
  set("'slate': '12A', 'out_s': 40.04");
  order("{'play': {'from_start': true, 'run_up_s': 1}}", ", 'at_timecode': '23:59:32;00'");
  for (int frame = 0; frame < 1300; ++frame) {
    v1::NudgeRequest nudge;
    nudge.set_playback("line");
    nudge.mutable_nudge()->set_pan_deg(10 * std::sin(frame * 0.1));
    service->show().playbacks.nudge({}, nudge);
    if (frame % 300 == 100) put_line(100 + frame);
    run_signal(1);
  }
  for (int i = 0; i < 5; ++i) put_line(50 + i);
  start({}, {.revisions = 2});
  for (int i = 0; i < 5; ++i) put_line(60 + i);
  const v1::Take take = takes().at(0);
  EXPECT_EQ(std::tuple(take.slate(), take.state(), take.nudged(), take.versions_size()),
            std::tuple("12A", v1::TAKE_STATE_COMPLETE, true, 5));
  // The house is 4 ms behind by then, so its frame 1,200 comes after the roll has ended.
  EXPECT_EQ(std::tuple(take.start_timecode(), take.end_timecode()), std::tuple("23:59:32;00", "00:00:11;29"));
  EXPECT_GT(read_take_head(*store, {"line", 1})->part_starts_ns.size(), 2);
  expect_as_sent(1, 2400);

  EXPECT_TRUE(call("'remove_take': {'playback': 'line', 'number': 1}").has_remove_take());
  start({}, {.revisions = 2});
  put_line(70);
  EXPECT_FALSE(service->show().history.find("line", 1));
  EXPECT_EQ(store->read_asset(TakeId{"line", 1}.part_asset(1), 0, 1).revision, 0);
}

TEST_F(Takes, EachRollWithASlateIsOneAndNoNumberComesTwice) {
  start_with_line();
  add_output(", 'rate': 25");
  set("'frame_rate': 25, 'start_timecode': '01:00:00:00'");
  roll_for(1);
  EXPECT_TRUE(takes().empty());
  set("'slate': 'A'");
  roll_for(1);
  order("{'configure': {'set': {'slate': 'B'}}}, {'play': {'from_start': true}}");
  run_for(1);
  EXPECT_TRUE(call("'circle_take': {'playback': 'line', 'number': 2}").circle_take().circled());
  EXPECT_THAT(call("'remove_take': {'playback': 'line', 'number': 2}").error().message(),
              HasSubstr("is rolling"));
  order("{'seek': {'time_s': 50}}");
  run_for(1);
  order("{'play': {'from_start': true}}");
  run_for(1);
  order("{'stop': {}}");
  run_for(0.1);
  std::vector<std::string> listed;
  for (const v1::Take& take : takes())
    listed.push_back(
        fmt::format("{} {} {} {}", take.number(), take.slate(), take.circled(), take.end_timecode()));
  EXPECT_THAT(listed, ElementsAre("1 A false 01:00:01:00", "2 B true 01:00:50:24", "3 B false 01:00:00:24"));
  expect_as_sent(1, 26);
  expect_as_sent(2, 50);
  expect_as_sent(3, 25);

  call("'remove_take': {'playback': 'line', 'number': 3}");
  EXPECT_EQ(call("'read_take': {'playback': 'line', 'number': 3}").error().reason(), "TAKE_NOT_FOUND");
  call("'remove_output': {'name': 'line'}");
  order("{'play': {}}");
  run_for(1);
  EXPECT_TRUE(call("'delete_rail': {'name': 'line'}").has_delete_rail());
  start();
  EXPECT_EQ(takes().back().state(), v1::TAKE_STATE_COMPLETE);
  expect_as_sent(1, 26);
  put_line(10);
  set("'slate': 'C'");
  roll_for(1);
  EXPECT_EQ(takes().back().number(), 5);
}

TEST_F(Takes, OneThatACrashCutShortIsKeptAndMarked) {
  resume = true;
  start_with_line();
  add_output(", 'rate': 50");
  order("{'configure': {'set': {'slate': 'A'}}}, {'play': {'from_start': true}}");
  run_for(2.3);
  crash();
  start();
  run_for(1);
  const std::vector<v1::Take> both = takes();
  ASSERT_EQ(both.size(), 2);
  EXPECT_EQ(both[0].state(), v1::TAKE_STATE_CUT_SHORT);
  EXPECT_EQ(both[1].state(), v1::TAKE_STATE_ROLLING);
  EXPECT_EQ(both[1].rate().numerator(), 50);
  expect_as_sent(1, 100);
  EXPECT_THAT(call("'export_file': {'rail': 'line', 'take': 1, 'format': 'csv'}").export_file().notes(),
              ElementsAre(HasSubstr("cut short")));
}

TEST_F(Takes, AFullDiskLosesNone) {
  start_with_line();
  add_output(", 'rate': 50");
  set("'slate': 'A'");
  store->full = true;
  roll_for(10);
  roll_for(1);
  EXPECT_EQ(call("'circle_take': {'playback': 'line', 'number': 1}").error().reason(), "STORAGE_FAILED");
  store->full = false;
  run_for(1);
  ASSERT_EQ(takes().size(), 2);
  EXPECT_FALSE(takes()[0].circled());
  expect_as_sent(1, 500);
}

TEST_F(Takes, ALostIndexIsMadeAgain) {
  start_with_line({}, {.revisions = 1});
  set("'slate': 'A'");
  roll_for(1);
  crash();
  Database(folder.path() / "camrail.db").run("UPDATE assets SET checksum = 0 WHERE name = 'takes'");
  start({}, {.revisions = 1});
  put_line(10);
  roll_for(1);
  put_line(11);
  EXPECT_EQ(takes().size(), 2);
  EXPECT_EQ(frames_of(1).size(), 60);
}

TEST_F(Takes, ANudgeOutlastsARestartAndIsToldInTheSourcesSpace) {
  start_with_line();
  call("'put_rail': {'rail': {'name': 'ue', 'space': 'unreal', 'points': [[0, 0, 0], [900, 0, 0]]}}");
  call("'nudge': {'playback': 'ue', 'nudge': {'zoom': 2, 'look_at': [100, 100, 0]}, 'glide_s': 5}");
  EXPECT_EQ(call("'nudge': {'playback': 'ue', 'nudge': {'zoom': 0}}").error().field(), "nudge.zoom");
  start();
  EXPECT_EQ(write_json(call("'get_playback': {'playback': 'ue'}").get_playback().nudge()),
            R"({"zoom":2,"look_at":[100,100,0],"look_at_share":1})");
  call("'add_output': {'output': {'playback': 'ue', 'destination': 'x'}}");
  run_for(0.1);
  EXPECT_NEAR(tapes[0]->frames.at(0).pan_deg(), 45, 1e-9);
  call("'nudge': {'playback': 'ue', 'clear': true}");
  EXPECT_FALSE(call("'get_playback': {'playback': 'ue'}").get_playback().has_nudge());
}

}  // namespace
}  // namespace camrail::test
