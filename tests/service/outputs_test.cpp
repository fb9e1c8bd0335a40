#include <fmt/core.h>

#include "tests/service/stage.hpp"

// After the standard headers that Boost 1.74's Asio needs.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

namespace camrail::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

using OutputsTest = StageTest;

TEST_F(OutputsTest, ADelayShowsAnEarlierCameraAtTheSameTick) {
  start_with_line();
  for (const char* delay : {"", ", 'delay_frames': 3", ", 'delay_ms': -20"}) {
    ASSERT_TRUE(add_output(std::string(", 'rate': {'numerator': 25}") + delay).has_add_output());
  }
  LocalClient(*service).call(command("line", "{'play': {}}"));
  run_for(2);
  std::vector<double> x;
  for (const auto& tape : tapes) {
    ASSERT_EQ(tape->frames.size(), 50);
    EXPECT_EQ(tape->frames.back().server_time_ns(), clock.now_ns());
    x.push_back(tape->frames.back().position().x());
  }
  EXPECT_THAT(x, ElementsAre(DoubleNear(2, 1e-6), DoubleNear(1.88, 1e-6), DoubleNear(2.02, 1e-6)));
}

TEST_F(OutputsTest, TheLastOneRemovedLeavesNoTimer) {
  start_with_line();
  add_output("");
  run_for(1);
  LocalClient(*service).call(request("'remove_output': {'name': 'line'}"));
  run_for(1);
  EXPECT_EQ(tapes[0]->frames.size(), 60);
  EXPECT_EQ(alarm_ns(), 0);
}

TEST_F(OutputsTest, AChangeLosesNoTickAndSendsNoneTwice) {
  start_with_line();
  add_output(", 'rate': {'numerator': 50}");
  std::mt19937 random(5);
  for (int change = 0; change < 200; ++change) {
    // Half of them find a tick due, and not yet sent.
    run_for(0.001 * static_cast<double>(random() % 50));
    if (change % 2 == 0) clock.set(std::max(*service->show().tickers[0].due_ns(), clock.now_ns()));
    ASSERT_EQ(
        call(fmt::format("'set_output': {{'output': {{'name': 'line', 'delay_ms': {}}}}}", random() % 3))
            .error()
            .message(),
        "");
  }
  std::vector<std::int64_t> times_ns;
  for (const auto& tape : tapes) {
    for (const Tape::Packet& packet : tape->packets) times_ns.push_back(packet.server_ns);
  }
  ASSERT_GT(times_ns.size(), 250);
  for (std::size_t i = 1; i < times_ns.size(); ++i) ASSERT_EQ(times_ns[i] - times_ns[i - 1], 20'000'000) << i;
}

TEST_F(OutputsTest, AChangeTouchesOnlyWhatItNames) {
  start_with_line();
  add_output(", 'yaw_deg': 9, 'delay_frames': 2, 'camera_id': 4");
  add_output(", 'name': 'other'");
  const auto change = [&](const std::string& rest) {
    return call("'set_output': {'output': {'name': 'line'" + rest + "}");
  };
  v1::Output now = change(", 'delay_ms': 5}").set_output().output();
  EXPECT_EQ(std::tuple(now.yaw_deg(), now.delay_frames(), now.delay_ms(), now.camera_id()),
            std::tuple(9, 0, 5, 4));
  now = change("}, 'fields': ['yaw_deg', 'delay_frames', 'delay_ms']").set_output().output();
  EXPECT_EQ(std::tuple(now.yaw_deg(), now.delay_ms(), now.camera_id()), std::tuple(0, 0, 4));
  EXPECT_EQ(change("}, 'fields': ['pitch']").error().field(), "fields[0]");
  EXPECT_EQ(change(", 'delay_ms': 9000}").error().field(), "delay_ms");
  EXPECT_EQ(change(", 'destination': '1'}, 'fields': ['destination', 'camera_id']").error().reason(),
            "NAME_TAKEN");
  EXPECT_EQ(call("'set_output': {'output': {'name': 'none'}}").error().reason(), "OUTPUT_NOT_FOUND");
  start();
  EXPECT_EQ(call("'list_outputs': {}").list_outputs().outputs(0).output().SerializeAsString(),
            now.SerializeAsString());
}

TEST_F(OutputsTest, TicksWithinOneFrameOfThePlaybackAreNumbered) {
  start_with_line();
  add_output(", 'rate': {'numerator': 60}");
  order("{'configure': {'set': {'frame_rate': 30}}}, {'play': {}}");
  run_for(1);
  for (std::size_t i = 1; i < 60; ++i) {
    EXPECT_EQ(tapes[0]->packets[i].timecode, fmt::format("00:00:00:{:02}", (i - 1) / 2));
    EXPECT_EQ(tapes[0]->packets[i].sub_frame, (i - 1) % 2);
  }
}

TEST_F(OutputsTest, OneOverTheLimitIsRefused) {
  start_with_line({.outputs = 2});
  EXPECT_TRUE(add_output("").has_add_output());
  EXPECT_TRUE(add_output("").has_add_output());
  EXPECT_THAT(add_output("").error().message(), HasSubstr("limit of 2 outputs"));
}

TEST_F(OutputsTest, TicksThatCameTooLateAreCountedAsMissed) {
  boost::asio::io_context context;
  const boost::asio::ip::udp::socket receiver(context, {boost::asio::ip::address_v4::loopback(), 0});
  start();
  LocalClient client(*service);
  client.call(request("'put_rail': {'rail': {'name': 'line', 'points': [[0, 0], [100, 0]]}}"));
  client.call(request(
      fmt::format("'add_output': {{'output': {{'playback': 'line', 'destination': 'freed://127.0.0.1:{}'}}}}",
                  receiver.local_endpoint().port())));
  run_for(0.5);
  clock.set(clock.now_ns() + kNanosPerSecond);
  run_for(0);
  const v1::OutputStatus status = client.call(request("'get_status': {}")).get_status().outputs(0);
  EXPECT_EQ(status.sent_frames(), 31);
  EXPECT_EQ(status.missed_frames(), 59);
}

}  // namespace
}  // namespace camrail::test
