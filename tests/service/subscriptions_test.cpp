#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class Subscriptions : public ServiceTest {
 protected:
  void SetUp() override {
    start();
    service->preload({bake(line_rail("a", 100))});
  }

  static v1::ClientMessage frames(const std::string& more = "") {
    return request("'watch_frames': {'playback': 'a', 'rate': {'numerator': 50}" + more + "}");
  }

  void call(const v1::ClientMessage& message) {
    ASSERT_FALSE(LocalClient(*service).call(message).has_error());
  }

  std::string last_closure() {
    return service->connections().status().closures().rbegin()->cause().message();
  }

  const v1::ClientMessage states = request("'watch_playback': {'playback': 'a'}");
};

TEST_F(Subscriptions, AWatcherGetsASnapshotAndThenEveryChangeInOrder) {
  call(command("a", "{'seek': {'time_s': 3}}"));
  run_for(1);
  LocalClient watcher(*service);
  const std::uint64_t subscription = watcher.call(states).subscription();
  for (int time_s = 4; time_s < 30; ++time_s) {
    call(command("a", "{'seek': {'time_s': " + std::to_string(time_s) + "}}"));
    clock.set(clock.now_ns() + 1000);
  }
  for (int time_s = 3; time_s < 30; ++time_s) {
    const v1::ServerMessage push = watcher.receive();
    EXPECT_EQ(push.id(), 0U);
    EXPECT_EQ(push.subscription(), subscription);
    EXPECT_EQ(push.state().legs().rbegin()->time_s(), time_s);
  }
}

TEST_F(Subscriptions, AWatcherIsToldWhenThePlaybackReachesItsEnd) {
  LocalClient watcher(*service);
  watcher.call(states);
  call(command("a", "{'play': {}}"));
  run_for(101);
  const v1::PlaybackState last = watcher.drain().back().state();
  EXPECT_EQ(last.mode(), v1::PLAYBACK_MODE_PAUSED);
  EXPECT_NEAR(last.time_s(), 100, 1e-9);
  EXPECT_EQ(alarm_ns(), 0);
}

TEST_F(Subscriptions, AWatcherIsToldWhenAnEditHasWaitedOutTheLead) {
  call(command("a", "{'configure': {'set': {'lead_s': 2}}}"));
  run_for(1);
  LocalClient watcher(*service);
  watcher.call(states);
  call(put_request(line_rail("a", 50)));
  run_for(1.9);
  EXPECT_NEAR(watcher.drain().back().state().duration_s(), 100, 1e-9);
  run_for(0.2);
  EXPECT_NEAR(watcher.receive().state().duration_s(), 50, 1e-9);
}

TEST_F(Subscriptions, FramesComeOnTheGridAndAreEqualForEqualRequests) {
  call(command("a", "{'play': {}}"));
  run_for(0.5037);
  LocalClient first(*service);
  LocalClient second(*service);
  LocalClient shifted(*service);
  first.call(frames());
  second.call(frames());
  shifted.call(frames(", 'offset_s': -0.25, 'offset_m': 2, 'space': 'unreal'"));
  for (int i = 26; i < 36; ++i) {
    run_for(0.02);
    const v1::Frame frame = first.receive().frame();
    EXPECT_EQ(frame.server_time_ns(), frame.tick() * 20'000'000);
    EXPECT_NEAR(frame.position().y(), i * 0.02, 1e-6);
    EXPECT_EQ(second.receive().frame().SerializeAsString(), frame.SerializeAsString());
    EXPECT_NEAR(shifted.receive().frame().position().x(), 100 * (i * 0.02 - 0.25 + 2), 1e-4);
  }
}

TEST_F(Subscriptions, ASlowSubscriberGetsTheNewestFrameAndACount) {
  LocalClient slow(*service);
  slow.call(frames());
  run_for(1);
  const auto pushes = slow.drain();
  ASSERT_EQ(pushes.size(), 1U);
  EXPECT_EQ(pushes[0].frame().server_time_ns(), clock.now_ns());
  EXPECT_EQ(pushes[0].missed_frames(), 49U);
}

TEST_F(Subscriptions, AWindowHoldsFramesBackUntilAcknowledged) {
  LocalClient client(*service);
  client.call(frames(", 'window': 2"));
  std::vector<std::int64_t> ticks;
  for (int i = 0; i < 5; ++i) {
    run_for(0.02);
    for (const auto& push : client.drain()) ticks.push_back(push.frame().tick());
  }
  ASSERT_EQ(ticks.size(), 2U);
  client.send(request("'acknowledge': {'subscription': 1, 'tick': " + std::to_string(ticks[0]) + "}"));
  const v1::ServerMessage newest = client.receive();
  EXPECT_EQ(newest.frame().tick(), ticks[0] + 4);
  EXPECT_EQ(newest.missed_frames(), 2U);
}

TEST_F(Subscriptions, OneThatNeverAcknowledgesIsEndedWithAReason) {
  LocalClient client(*service);
  client.call(frames(", 'window': 1"));
  run_for(0.02);
  client.receive();
  run_for(9.9);
  EXPECT_TRUE(client.drain().empty());
  run_for(0.2);
  EXPECT_EQ(client.receive().ended().reason(), "SLOW_CLIENT");
  EXPECT_THAT(last_closure(), HasSubstr("acknowledged no frame for 10 s"));
}

TEST_F(Subscriptions, OneThatNeverReadsFramesIsEvicted) {
  LocalClient client(*service);
  client.call(frames());
  run_for(10.1);
  EXPECT_EQ(client.session().outbox().woken().value().reason(), "SLOW_CLIENT");
  EXPECT_THAT(last_closure(), HasSubstr("read no frame for 10 s"));
}

TEST_F(Subscriptions, OneThatNeverReadsStatesIsEvictedRatherThanSkipped) {
  start({.backlog_bytes = 3000});
  LocalClient client(*service);
  client.call(states);
  for (int i = 0; i < 30; ++i) call(command("a", "{'stop': {}}"));
  EXPECT_EQ(client.session().outbox().woken().value().reason(), "SLOW_CLIENT");
  EXPECT_THAT(last_closure(), HasSubstr("3000 bytes of changes"));
}

TEST_F(Subscriptions, DeletingTheRailEndsThemWithAReason) {
  LocalClient client(*service);
  client.call(frames());
  client.call(states);
  client.receive();
  call(request("'delete_rail': {'name': 'a'}"));
  for (int i = 0; i < 2; ++i) EXPECT_EQ(client.receive().ended().message(), "\"a\" was deleted");
  EXPECT_EQ(client.session().outbox().subscriptions(), 0U);
}

TEST_F(Subscriptions, TheTimerStopsWithTheLastSubscriber) {
  LocalClient stays(*service);
  stays.call(frames());
  LocalClient(*service).call(frames(", 'offset_m': 1"));
  const auto unsubscribe = request("'unsubscribe': {'subscription': 1}");
  EXPECT_TRUE(stays.call(unsubscribe).has_unsubscribe());
  EXPECT_EQ(stays.call(unsubscribe).error().reason(), "SUBSCRIPTION_NOT_FOUND");
  run_for(0.1);
  EXPECT_EQ(alarm_ns(), 0);
  EXPECT_TRUE(stays.drain().empty());
}

TEST_F(Subscriptions, RefusesOneSubscriptionTooMany) {
  start({.subscriptions_per_connection = 1});
  LocalClient client(*service);
  EXPECT_TRUE(client.call(frames()).has_subscribed());
  EXPECT_EQ(client.call(states).error().reason(), "LIMIT_EXCEEDED");
}

}  // namespace
}  // namespace camrail::test
