#include "tests/service/stage.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class House : public StageTest {
 protected:
  void lock_to(const char* rate, const std::string& label) {
    start_with_line();
    cue_signal(rate, label);
    run_signal(3);
    ASSERT_EQ(house_time().lock(), v1::HOUSE_LOCK_LOCKED);
    ASSERT_EQ(add_output(", 'timecode': 'house'").error().message(), "");
    tapes.back()->keeps_frames = false;
  }

  /// From that packet on, each is the generator's next frame, on its edge. Returns the worst error.
  std::int64_t expect_unbroken(std::size_t from = 0) {
    const auto& packets = tapes.back()->packets;
    const std::int64_t first = signal->frame(packets.at(from).timecode);
    std::int64_t worst_ns = 0;
    for (std::size_t i = from; i < packets.size() && !HasFailure(); ++i) {
      const std::int64_t frame = first + static_cast<std::int64_t>(i - from);
      EXPECT_EQ(packets[i].timecode, signal->label(frame));
      worst_ns = std::max(worst_ns, std::abs(packets[i].server_ns - edge_ns(frame)));
    }
    return worst_ns;
  }

  const Tape::Packet& packet_at(const std::string& label) {
    return *std::ranges::find(tapes.back()->packets, label, &Tape::Packet::timecode);
  }
};

TEST_F(House, RunsFromTheTimeOfDayOnTheTicksOfItsRate) {
  // The clock starts at 08:00:00 UTC: 863,136.86 frames, and 2,157.8 labels to each 72 s of drop-frame.
  house.emplace(*FrameRate::parse("29.97"), "00:00:00;00");
  start_with_line();
  EXPECT_THAT(house_time().timecode(), testing::AnyOf("08:00:00;00", "08:00:00;01"));
  EXPECT_EQ(house_time().lock(), v1::HOUSE_LOCK_INTERNAL);
  add_output(", 'timecode': 'house', 'rate': '60000/1001'");
  order("{'play': {'from_start': true}}", ", 'at_timecode': '08:00:02:00'");
  run_for(3);
  const auto* first = &packet_at("08:00:02;00");
  EXPECT_EQ(std::tuple(first[0].time_s, first[0].sub_frame, first[1].sub_frame), std::tuple(0, 0, 1));
  EXPECT_EQ(first[1].timecode, "08:00:02;00");
  EXPECT_NEAR(first[2].time_s, 1001.0 / 30000, 2e-9);
  EXPECT_EQ(first[0].cut, first[-1].cut + 1);
}

class HouseForAnHour : public House, public testing::WithParamInterface<double> {};

TEST_P(HouseForAnHour, SendsOnePacketAFrameAcrossMidnightAndDroppedLabels) {
  signal_speed = 1 + GetParam() * 1e-6;
  jitter_ns = 100'000;
  lock_to("29.97", "23:31:00;02");
  run_signal(107'892);
  EXPECT_NEAR(static_cast<double>(tapes[0]->packets.size()), 107'892, 1);
  const std::int64_t worst_ns = expect_unbroken();
  RecordProperty("worst_error_us", static_cast<int>(worst_ns / 1000));
  EXPECT_LT(worst_ns, 300'000);
  EXPECT_THAT(house_time().timecode(), testing::StartsWith("00:31:00;0"));
  EXPECT_EQ(std::tuple(tapes[0]->missed, house_time().jumps(), house_time().warning()), std::tuple(0, 0, ""));
}

INSTANTIATE_TEST_SUITE_P(Ppm, HouseForAnHour, testing::Values(100, -100));

TEST_F(House, FreewheelsIgnoresACorruptFrameAndFollowsAJumpWithOneCut) {
  signal_speed = 1.0001;
  jitter_ns = 300'000;
  lock_to("25", "10:00:00:00");
  ASSERT_EQ(set("'chase_timecode': '10:00:02:00'"), "");
  run_signal(250);
  run_signal(50, /*heard=*/false);
  EXPECT_EQ(house_time().lock(), v1::HOUSE_LOCK_FREEWHEEL);
  EXPECT_NEAR(house_time().freewheel_s(), 2, 0.01);
  run_signal(25);
  run_signal(1, /*heard=*/false);
  report("17:00:13:03", edge_ns(signal_frame - 1));
  run_signal(25);
  EXPECT_LT(expect_unbroken(), 500'000);
  EXPECT_EQ(std::tuple(house_time().lock(), house_time().ignored_frames(), house_time().jumps()),
            std::tuple(v1::HOUSE_LOCK_LOCKED, 1, 0));
  const auto& packets = tapes[0]->packets;
  for (const auto* packet = &packet_at("10:00:02:01"); packet != &packets.back(); ++packet) {
    ASSERT_NEAR(packet->time_s, signal->frame(packet->timecode) / 25.0 - 2, 3e-4);
    ASSERT_NEAR(packet[1].time_s - packet->time_s, 0.04, 1e-4);
  }
  EXPECT_EQ(packets.back().cut, 0);

  const std::size_t before = packets.size();
  cue_signal("25", "10:00:50:00");
  run_signal(50);
  EXPECT_LT(expect_unbroken(before + 4), 500'000);
  EXPECT_NEAR(packet_at("10:00:51:00").time_s, 49, 3e-4);
  EXPECT_EQ(std::tuple(packets.back().cut, house_time().jumps()), std::tuple(1, 1));
}

TEST_F(House, AChaseStopsWithTheSignalAndNothingElseMovesIt) {
  lock_to("24", "01:00:10:00");
  set("'chase_timecode': '01:00:00:00', 'lead_s': 0.1");
  run_signal(24);
  EXPECT_THAT(order("{'pause': {}}"), HasSubstr("--reset chase"));
  EXPECT_THAT(call("'drive': {'playback': 'line', 'playhead': {'time_s': 1}}").error().message(),
              HasSubstr("chases"));
  for (int i = 0; i < 24; ++i) {
    run_signal(1, /*heard=*/false);
    report("01:00:05:12", clock.now_ns());
  }
  const auto& packets = tapes[0]->packets;
  EXPECT_EQ(house_time().lock(), v1::HOUSE_LOCK_STOPPED);
  EXPECT_EQ(std::tuple(packets.back().timecode, packets.back().time_s), std::tuple("01:00:05:12", 5.5));
  EXPECT_NEAR(static_cast<double>(packets.size()), 48, 1);
  cue_signal("24", "01:00:05:12");
  run_signal(48);
  EXPECT_NEAR(packet_at("01:00:07:00").time_s, 7, 1e-6);
  EXPECT_EQ(order("{'configure': {'reset': ['chase_timecode']}}, {'stop': {}}"), "");
  run_signal(24);
  EXPECT_EQ(packets.back().time_s, 0);
}

TEST_F(House, AChaseKeepsToTheRangeAndTheLoop) {
  signal_speed = 0.9999;
  jitter_ns = 300'000;
  for (const auto& [loop, at_10_s] : {std::pair{"once", 4.0}, {"loop", 1.4}, {"ping_pong", 3.6}}) {
    tapes.clear();
    lock_to("25", "01:00:00:00");
    set(fmt::format("'chase_timecode': '01:00:00:00', 'in_s': 1, 'out_s': 4, 'loop': '{}'", loop));
    run_signal(275);
    EXPECT_EQ(packet_at("01:00:00:20").time_s, 1);
    EXPECT_NEAR(packet_at("01:00:10:10").time_s, at_10_s, 3e-4) << loop;
    // One for the in point, and one for each wrap.
    EXPECT_EQ(tapes.back()->packets.back().cut - tapes.back()->packets.front().cut, loop[0] == 'l' ? 3 : 0)
        << loop;
    call("'remove_output': {'name': 'line'}");
  }
}

TEST_F(House, ARollWaitsForItsFrameThroughDriftAndJumps) {
  signal_speed = 1.0001;
  lock_to("24", "10:00:00:00");
  set("'in_s': 5");
  ASSERT_EQ(order("{'play': {'from_start': true, 'run_up_s': 1}}", ", 'at_timecode': '10:01:00:00'"), "");
  cue_signal("24", "10:05:00:00");
  run_signal(std::int64_t{24} * 70);
  EXPECT_EQ(tapes[0]->packets.back().time_s, 5);
  cue_signal("24", "10:00:40:00");
  run_signal(std::int64_t{24} * 21);
  EXPECT_NEAR(packet_at("10:00:59:00").time_s, 4.5, 1e-4);
  EXPECT_NEAR(packet_at("10:01:00:00").time_s, 5, 1e-4);
}

TEST_F(House, WhatCannotBeDoneSaysWhatToDoAndPlaybackGoesOn) {
  start_with_line();
  order("{'play': {}}");
  EXPECT_THAT(order("{'stop': {}}", ", 'at_timecode': '10:00:00:00'"), HasSubstr("--house-fps"));
  EXPECT_THAT(set("'chase_timecode': '10:00:00:00'"), HasSubstr("--house-fps"));
  EXPECT_EQ(add_output(", 'timecode': 'house'").error().reason(), "NO_HOUSE_TIME");
  signal_speed = 1000.0 / 1001;
  cue_signal("24", "13:00:00:00");
  run_signal(72);
  EXPECT_THAT(house_time().warning(), HasSubstr("23.976 frames a second, but house time is set to 24"));
  for (const char* past : {"13:00:01:00", "00:30:00:00"})
    EXPECT_THAT(order("{'stop': {}}", fmt::format(", 'at_timecode': '{}'", past)), HasSubstr("has passed"));
  EXPECT_THAT(order("{'play': {'run_up_s': 3}}", ", 'at_timecode': '13:00:05:00'"),
              HasSubstr("name a later frame"));
  EXPECT_THAT(order("{'stop': {}}", ", 'at_timecode': '13:00:09:24'"), HasSubstr("the last is 23"));
  EXPECT_THAT(set("'chase_timecode': '13:00:09;00'"), HasSubstr("drop-frame"));
  EXPECT_EQ(add_output(", 'timecode': 'house', 'rate': 25").error().reason(), "RATE_MISMATCH");
  const std::string other = fmt::format(
      "'report_timecode': {{'source': 'mtc', 'timecode': '01:00:00:00', 'rate': 25, 'at_ns': '{}'}}",
      clock.now_ns());
  EXPECT_EQ(call(other).error().reason(), "CONTROL_HELD");
  run_for(1.5);
  EXPECT_THAT(call(other).error().message(),
              HasSubstr("set the generator to 24, or start the daemon again with --house-fps 25"));
  const v1::PlaybackState state = call("'get_playback': {'playback': 'line'}").get_playback();
  EXPECT_NEAR(state.time_s(), 4.5, 0.1);
  EXPECT_EQ(state.queue_size(), 0);
}

TEST_F(House, ASignalAtHalfTheHouseRateCountsTwoFrames) {
  house.emplace(*FrameRate::parse("59.94"), "00:00:00;00");
  lock_to("29.97", "00:00:59;20");
  run_signal(20);
  EXPECT_EQ((&packet_at("00:00:59;59") + 1)->timecode, "00:01:00;04");
  EXPECT_NEAR(static_cast<double>(packet_at("00:01:00;04").server_ns - edge_ns(10)), 0, 1000);
}

TEST_F(House, ADaemonThatResumesFreewheelsOnWithItsChaseAndItsQueue) {
  resume = true;
  signal_speed = 1.0001;
  lock_to("25", "10:00:00:00");
  set("'chase_timecode': '10:00:00:00'");
  order("{'configure': {'reset': ['chase_timecode']}}, {'pause': {}}", ", 'at_timecode': '10:00:14:00'");
  run_signal(250);
  crash();
  run_for(1);
  start();
  run_for(5);
  EXPECT_EQ(house_time().lock(), v1::HOUSE_LOCK_FREEWHEEL);
  EXPECT_LT(expect_unbroken(), 100'000);
  EXPECT_NEAR(packet_at("10:00:13:00").time_s, 13, 1e-4);
  EXPECT_NEAR(tapes.back()->packets.back().time_s, 14, 2e-3);
  EXPECT_EQ(tapes.back()->packets.back().cut, tapes[0]->packets.back().cut);
}

}  // namespace
}  // namespace camrail::test
