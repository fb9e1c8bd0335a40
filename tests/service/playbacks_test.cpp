#include <fmt/core.h>

#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class PlaybackService : public ServiceTest {
 protected:
  void SetUp() override {
    start();
    service->preload({bake(line_rail("a", 100))});
  }

  v1::ServerMessage call(const v1::ClientMessage& message) { return LocalClient(*service).call(message); }

  v1::PlaybackState state(const std::string& name) {
    return call(request("'get_playback': {'playback': '" + name + "'}")).get_playback();
  }

  void put_sequence() {
    ASSERT_TRUE(call(request("'put_sequence': {'sequence': {'name': 's', 'shots': "
                             "[{'rail': 'a', 'out_s': 2}, {'rail': 'a', 'in_s': 90}]}}"))
                    .has_put_sequence());
  }
};

TEST_F(PlaybackService, PlaysARailByItsNameAlone) {
  ASSERT_TRUE(call(command("a", "{'play': {}}")).has_command());
  run_for(3);
  EXPECT_EQ(state("a").mode(), v1::PLAYBACK_MODE_PLAYING);
  EXPECT_NEAR(state("a").time_s(), 3, 1e-6);
  EXPECT_EQ(call(command("b", "{'play': {}}")).error().reason(), "PLAYBACK_NOT_FOUND");
}

TEST_F(PlaybackService, TwoPlaybacksShareARailButNotItsTime) {
  ASSERT_TRUE(call(request("'create_playback': {'name': 'p', 'source': 'a'}")).has_create_playback());
  call(command("p", "{'seek': {'time_s': 40}}"));
  run_for(1);
  EXPECT_EQ(state("p").time_s(), 40);
  EXPECT_EQ(state("a").time_s(), 0);
  EXPECT_EQ(call(request("'list_playbacks': {}")).list_playbacks().playbacks_size(), 1);
  EXPECT_EQ(call(request("'delete_playback': {'playback': 'a'}")).error().field(), "playback");
  EXPECT_TRUE(call(request("'delete_playback': {'playback': 'p'}")).has_delete_playback());
  start();
  EXPECT_EQ(state("p").name(), "");
}

TEST_F(PlaybackService, RailsSequencesAndPlaybacksShareOneSetOfNames) {
  put_sequence();
  call(request("'create_playback': {'name': 'p', 'source': 's'}"));
  EXPECT_THAT(call(put_request(line_rail("s", 1))).error().message(), HasSubstr("already a sequence"));
  EXPECT_THAT(call(put_request(line_rail("p", 1))).error().message(), HasSubstr("already a playback"));
  EXPECT_THAT(call(request("'create_playback': {'name': 'a', 'source': 's'}")).error().message(),
              HasSubstr("already a rail"));
}

TEST_F(PlaybackService, ASequenceFollowsItsRailAndKeepsItFromDeletion) {
  put_sequence();
  EXPECT_NEAR(call(sample_request("s", at_fraction(1))).sample().position().y(), 100, 1e-9);
  call(put_request(line_rail("a", 95)));
  start();
  const v1::Frame end = call(sample_request("s", at_fraction(1))).sample();
  EXPECT_NEAR(end.time_s(), 7, 1e-9);
  EXPECT_EQ(end.shot().revision(), 2U);
  EXPECT_EQ(call(request("'delete_rail': {'name': 'a'}")).error().reason(), "RAIL_IN_USE");
  EXPECT_TRUE(call(request("'delete_sequence': {'name': 's'}")).has_delete_sequence());
  EXPECT_TRUE(call(request("'delete_rail': {'name': 'a'}")).has_delete_rail());
}

TEST_F(PlaybackService, AScheduledCommandShowsInTheQueueAndCanBeCancelled) {
  const auto at = [&](int seconds) {
    return ", 'at_ns': " + std::to_string(clock.now_ns() + seconds * kNanosPerSecond);
  };
  const std::uint64_t play = call(command("a", "{'play': {}}", at(1))).command().id();
  call(command("a", "{'seek': {'time_s': 9}}", at(2)));
  EXPECT_EQ(state("a").queue_size(), 2);
  const auto cancel = request("'cancel': {'playback': 'a', 'id': " + std::to_string(play) + "}");
  EXPECT_EQ(call(cancel).cancel().queue_size(), 1);
  EXPECT_EQ(call(cancel).error().reason(), "COMMAND_NOT_FOUND");
  run_for(5);
  start();
  EXPECT_EQ(state("a").time_s(), 9);
}

TEST_F(PlaybackService, ControlRefusesOthersByNameUntilItEnds) {
  const auto take = request("'take_control': {'playback': 'a'}");
  const auto play = command("a", "{'play': {}}");
  {
    LocalClient desk(*service);
    desk.call(request("'hello': {'client_name': 'desk'}"));
    desk.call(take);
    EXPECT_THAT(call(play).error().message(), HasSubstr("controlled by \"desk\""));
    EXPECT_EQ(call(take).error().reason(), "CONTROL_HELD");
    EXPECT_EQ(call(request("'drive': {'playback': 'a', 'playhead': {'time_s': 1}}")).error().reason(),
              "CONTROL_HELD");
    EXPECT_TRUE(desk.call(play).has_command());

    desk.call(request("'release_control': {'playback': 'a'}"));
    EXPECT_TRUE(call(play).has_command());

    desk.call(take);
    LocalClient director(*service);
    EXPECT_TRUE(
        director.call(request("'take_control': {'playback': 'a', 'takeover': true}")).has_take_control());
    EXPECT_EQ(desk.call(play).error().reason(), "CONTROL_HELD");
  }
  EXPECT_TRUE(call(play).has_command());
}

TEST_F(PlaybackService, OneClientDrivesUntilItFallsSilent) {
  const auto drive = request("'drive': {'playback': 'a', 'playhead': {'time_s': 5}}");
  {
    LocalClient wheel(*service);
    EXPECT_TRUE(wheel.call(drive).has_drive());
    EXPECT_THAT(call(drive).error().message(), HasSubstr("driven by"));
    run_for(1.5);
    EXPECT_FALSE(state("a").has_driver());
  }
  start();
  EXPECT_EQ(state("a").time_s(), 5);
  EXPECT_TRUE(call(drive).has_drive());
}

TEST_F(PlaybackService, ANewDriverIsNotHeldToTheLastOnesStamps) {
  const auto drive = [&](int time_s, double stamp_s) {
    return request(fmt::format("'drive': {{'playback': 'a', 'playhead': {{'time_s': {}}}, 'at_ns': {}}}",
                               time_s, clock.now_ns() + std::llround(stamp_s * 1e9)));
  };
  const auto place_after = [&](LocalClient& driver, int time_s, double stamp_s) {
    EXPECT_TRUE(driver.call(drive(time_s, stamp_s)).has_drive());
    run_for(0.01);
    return state("a").time_s();
  };
  LocalClient first(*service, "one channel");
  LocalClient second(*service, "one channel");
  EXPECT_EQ(place_after(first, 10, 0.9), 10);
  EXPECT_EQ(place_after(first, 20, 0), 10) << "its own updates stay in order";
  second.call(request("'take_control': {'playback': 'a', 'takeover': true}"));
  EXPECT_EQ(place_after(second, 30, -5), 30);
  second.call(request("'release_control': {'playback': 'a'}"));
  LocalClient third(*service, "elsewhere");
  EXPECT_EQ(place_after(third, 40, -9), 40);
}

TEST_F(PlaybackService, CommandsSentJustBeforeAHangUpAllTakeEffect) {
  jobs().held = true;
  {
    LocalClient desk(*service);
    desk.send(request("'take_control': {'playback': 'a'}"));
    desk.send(command("a", "{'seek': {'time_s': 4}}"));
    desk.send(command("a", "{'play': {}}"));
  }
  jobs().held = false;
  jobs().settle();
  run_for(1);
  EXPECT_NEAR(state("a").time_s(), 5, 1e-6);
  EXPECT_FALSE(state("a").has_controller());
}

TEST_F(PlaybackService, ComesBackPausedWhereItWasAtACleanStop) {
  call(command("a",
               "{'configure': {'set': {'rate': 2, 'loop': 'loop'}}}, {'seek': {'time_s': 7}}, {'play': {}}"));
  run_for(3);
  start();
  const v1::PlaybackState after = state("a");
  EXPECT_EQ(after.mode(), v1::PLAYBACK_MODE_PAUSED);
  EXPECT_NEAR(after.time_s(), 13, 1e-6);
  EXPECT_EQ(after.settings().rate(), 2);
  EXPECT_EQ(after.settings().loop(), v1::LOOP_LOOP);
}

TEST_F(PlaybackService, APinOutlastsEditsPruningAndARestart) {
  const Retention latest_only{.revisions = 1};
  start({}, latest_only);
  put_sequence();
  call(command("s", "{'configure': {'set': {'pinned_revision': 0}}}"));
  for (const double length_m : {93, 94, 95}) call(put_request(line_rail("a", length_m)));
  start({}, latest_only);
  EXPECT_NEAR(state("s").duration_s(), 12, 1e-9);
  EXPECT_EQ(call(request("'get_rail': {'name': 'a', 'revision': 2}")).error().reason(), "REVISION_NOT_FOUND");
  call(command("s", "{'configure': {'reset': ['pinned_revision']}}"));
  run_for(1);
  EXPECT_NEAR(state("s").duration_s(), 7, 1e-9);
}

TEST_F(PlaybackService, PinsAnEarlierRevision) {
  call(put_request(line_rail("a", 5)));
  ASSERT_TRUE(call(command("a", "{'configure': {'set': {'pinned_revision': 1}}}")).has_command());
  run_for(1);
  EXPECT_NEAR(state("a").duration_s(), 100, 1e-9);
  EXPECT_EQ(call(command("a", "{'configure': {'set': {'pinned_revision': 9}}}")).error().reason(),
            "REVISION_NOT_FOUND");
}

TEST_F(PlaybackService, AClockProbePassesARequestThatIsHeldUp) {
  start({.unsent_bytes = 1});
  LocalClient client(*service);
  client.send(sample_request("a", at_distance(1), 11));
  client.send(sample_request("a", at_distance(1), 12));
  client.send(request("'sync_clock': {'client_send_ns': 5}"));
  EXPECT_EQ(client.receive().id(), 11U);
  EXPECT_EQ(client.receive().sync_clock().server_receive_ns(), clock.now_ns());
  EXPECT_EQ(client.receive().id(), 12U);
}

}  // namespace
}  // namespace camrail::test
