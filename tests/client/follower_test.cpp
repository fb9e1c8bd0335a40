#include <gmock/gmock.h>

#include <atomic>
#include <csignal>

#include "camrail/client/commands.hpp"
#include "tests/client/following.hpp"
#include "tests/support/doors.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/proxy.hpp"

namespace camrail::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Steady = std::chrono::steady_clock;

constexpr std::int64_t kSecond = 1'000'000'000;

/// Plays a straight rail on which y is the time. Returns when it started.
std::int64_t roll(const Daemon& daemon) {
  Client client(daemon.address("tcp"));
  client.put(line_rail("take", 1000));
  return command_take(client, R"([{"play": {}}])").effective_ns();
}

bool links_as(const Follower& follower, FollowerLink link) {
  return eventually([&] { return follower.status().link == link; });
}

/// The first frame for the present that is of that origin and passes `test`.
v1::Frame await_frame(
    const Follower& follower, FrameOrigin origin,
    const std::function<bool(const v1::Frame&)>& test = [](const v1::Frame&) { return true; }) {
  std::optional<FollowedFrame> seen;
  EXPECT_TRUE(eventually([&] {
    seen = follower.frame_at(Steady::now());
    return seen && seen->origin == origin && test(seen->frame);
  })) << follower.status().error.message();
  return seen ? seen->frame : v1::Frame{};
}

void expect_rolling_since(std::int64_t start_ns, const Follower& follower, FrameOrigin origin) {
  const v1::Frame frame =
      await_frame(follower, origin, [](const v1::Frame& seen) { return seen.time_s() > 0.2; });
  EXPECT_NEAR(frame.position().y(), static_cast<double>(frame.server_time_ns() - start_ns) / 1e9, 1e-6);
}

using Following = DoorTest;
CAMRAIL_ON_BOTH_DOORS(Following);

TEST_P(Following, GivesTheDaemonsBitsInAnyView) {
  Client client(address());
  client.put(winding_rail("take", 2));
  const auto played = command_take(client, R"([{"seek": {"time_s": 321}}, {"play": {}}])");
  const Follower follower(
      address(), "take",
      {.rate = FrameRate::parse("59.94"), .space = v1::SPACE_UNREAL, .offset_s = 0.033, .offset_m = -2});
  ASSERT_TRUE(catches_up(follower, played.state().change()));
  ask(client, R"({"watch_frames": {"playback": "take", "rate": "60000/1001", "space": "unreal",
                                   "offset_s": 0.033, "offset_m": -2}})");
  for (int i = 0; i < 10; ++i) {
    const v1::Frame sent = client.receive(kPatience).value().frame();
    const FollowedFrame local = follower.frame_at_tick(sent.tick()).value();
    EXPECT_EQ(local.origin, FrameOrigin::kLocal);
    EXPECT_EQ(write_json(local.frame), write_json(sent));
  }
}

TEST_P(Following, PlaysOnThroughASilentOutageAndThenCatchesUp) {
  const std::int64_t start_ns = roll(daemon);
  Proxy proxy(daemon.port(GetParam()));
  const Follower follower(proxy.address(GetParam()), "take", {.silence_timeout = 1s});
  await_frame(follower, FrameOrigin::kLocal);
  proxy.cut();
  Client client(address());
  command_take(client, R"([{"pause": {}}, {"seek": {"time_s": 700}}])");
  ASSERT_TRUE(links_as(follower, FollowerLink::kReconnecting));
  EXPECT_EQ(follower.status().error.reason(), "TIMED_OUT");
  expect_rolling_since(start_ns, follower, FrameOrigin::kLocal);
  proxy.restore();
  await_frame(follower, FrameOrigin::kLocal, [](const v1::Frame& frame) { return frame.time_s() == 700; });
  EXPECT_EQ(follower.status().restarts, 0);
}

TEST_P(Following, NoticesARestartAndFollowsTheNewDaemon) {
  roll(daemon);
  const Follower follower(address(), "take");
  await_frame(follower, FrameOrigin::kLocal);
  daemon.restart();
  Client client(address());
  command_take(client, R"([{"pause": {}}, {"seek": {"time_s": 700}}])");
  await_frame(follower, FrameOrigin::kLocal, [](const v1::Frame& frame) { return frame.time_s() == 700; });
  EXPECT_EQ(follower.status().restarts, 1);
}

TEST_P(Following, SeesNothingOfACrashThatTheDaemonResumesFrom) {
  Daemon resuming({"--resume"});
  const std::int64_t start_ns = roll(resuming);
  Client client(resuming.address("tcp"));
  const std::int64_t pause_ns =
      client.command("take", {commands::pause()}, start_ns + 3 * kSecond).effective_ns();
  const Follower follower(resuming.address(GetParam()), "take");
  const v1::Frame first = await_frame(follower, FrameOrigin::kLocal);
  const auto before = follower.state();
  const Steady::time_point instant = Steady::now();
  const std::int64_t instant_ns = *follower.server_time_ns(instant);
  const auto doubt = *follower.status().clock_uncertainty;

  resuming.restart();
  // Each frame until the pause is the one that the first daemon planned.
  ASSERT_TRUE(eventually([&] {
    const FollowedFrame seen = follower.frame_at(Steady::now()).value();
    const std::int64_t rolled_ns = std::min(seen.frame.server_time_ns(), pause_ns) - start_ns;
    EXPECT_EQ(seen.origin, FrameOrigin::kLocal);
    EXPECT_EQ(seen.frame.cut(), first.cut());
    EXPECT_NEAR(seen.frame.time_s(), static_cast<double>(rolled_ns) / 1e9, 1e-9);
    return follower.state() != before && follower.state()->mode() == v1::PLAYBACK_MODE_PAUSED;
  }));
  const Steady::time_point now = Steady::now();
  const std::chrono::nanoseconds step(*follower.server_time_ns(now) - instant_ns);
  EXPECT_LE(std::chrono::abs(step - (now - instant)), doubt + *follower.status().clock_uncertainty);
  EXPECT_EQ(follower.status().restarts, 0);
}

TEST_P(Following, ReportsADeletedSourceAndWaitsForItToReturn) {
  roll(daemon);
  const Follower follower(address(), "take", {.silence_timeout = kPatience});
  await_frame(follower, FrameOrigin::kLocal);
  Client(address()).remove("take");
  ASSERT_TRUE(links_as(follower, FollowerLink::kNoPlayback));
  EXPECT_EQ(follower.status().error.reason(), "DELETED");
  EXPECT_FALSE(follower.frame_at(Steady::now()));
  expect_rolling_since(roll(daemon), follower, FrameOrigin::kLocal);
}

// Were a wait not cut short, it would outlast the test's own time limit.
TEST_P(Following, StopsWithoutWaitingForADaemonThatHangs) {
  daemon.process().signal(SIGSTOP);
  const Follower follower(address(), "take", {.silence_timeout = 1h});
  const Follower witness(address(), "take", {.silence_timeout = 200ms});
  ASSERT_TRUE(links_as(witness, FollowerLink::kReconnecting));
  EXPECT_EQ(follower.status().link, FollowerLink::kConnecting);
  EXPECT_FALSE(follower.frame_at(Steady::now()));
}

void add_unknown_field(google::protobuf::Message& message) {
  message.GetReflection()->MutableUnknownFields(&message)->AddVarint(999, 1);
}

/// What a newer daemon might send.
struct Novelty {
  const char* name;
  const char* cause;
  void (*add)(v1::ServerMessage&);
};

void PrintTo(const Novelty& novelty, std::ostream* out) { *out << novelty.name; }

void add_rail_field(v1::ServerMessage& message) {
  if (message.has_get_rail()) add_unknown_field(*message.mutable_get_rail()->mutable_rail());
}

void add_rail_enum(v1::ServerMessage& message) {
  if (message.has_get_rail()) message.mutable_get_rail()->mutable_rail()->set_space(v1::Space{99});
}

void add_sequence_field(v1::ServerMessage& message) {
  if (message.has_get_sequence()) add_unknown_field(*message.mutable_get_sequence()->mutable_sequence());
}

void add_leg_field(v1::ServerMessage& message) {
  if (!message.has_state()) return;
  for (v1::Leg& leg : *message.mutable_state()->mutable_legs()) add_unknown_field(leg);
}

void add_leg_enum(v1::ServerMessage& message) {
  if (!message.has_state()) return;
  for (v1::Leg& leg : *message.mutable_state()->mutable_legs()) leg.set_loop(v1::Loop{99});
}

void name_lost_revision(v1::ServerMessage& message) {
  if (message.has_state()) message.mutable_state()->mutable_versions(0)->set_revision(77);
}

using Fallback = testing::TestWithParam<Novelty>;
INSTANTIATE_TEST_SUITE_P(, Fallback,
                         testing::Values(Novelty{"RailField", "#999", add_rail_field},
                                         Novelty{"RailEnum", "space", add_rail_enum},
                                         Novelty{"SequenceField", "#999", add_sequence_field},
                                         Novelty{"LegField", "#999", add_leg_field},
                                         Novelty{"LegEnum", "loop", add_leg_enum},
                                         Novelty{"LostRevision", "revision 77", name_lost_revision}),
                         testing::PrintToStringParamName());

TEST_P(Fallback, InterpolatesTheDaemonsFrames) {
  const Daemon daemon;
  Client client(daemon.address("tcp"));
  client.put(line_rail("line", 1000));
  ask(client, R"({"put_sequence": {"sequence": {"name": "take", "shots": [{"rail": "line"}]}}})");
  const std::int64_t start_ns = command_take(client, R"([{"play": {}}])").effective_ns();
  const Proxy proxy(daemon.port("tcp"), {.rewrite = GetParam().add});
  const Follower follower(proxy.address("tcp"), "take", {.rate = FrameRate::parse("23.976")});
  ASSERT_TRUE(catches_up(follower, 0));
  expect_rolling_since(start_ns, follower, FrameOrigin::kDaemon);
  EXPECT_THAT(follower.status().fallback_cause, HasSubstr(GetParam().cause));
}

TEST(Follower, PlaysLocallyAgainOnceItCan) {
  const Daemon daemon;
  const std::int64_t start_ns = roll(daemon);
  const auto spoil_first = [](v1::ServerMessage& message) {
    if (message.get_rail().info().revision() == 1) add_rail_field(message);
  };
  const Proxy proxy(daemon.port("tcp"), {.rewrite = spoil_first});
  const Follower follower(proxy.address("tcp"), "take");
  await_frame(follower, FrameOrigin::kDaemon);
  Client client(daemon.address("tcp"));
  client.put(line_rail("take", 2000));
  expect_rolling_since(start_ns, follower, FrameOrigin::kLocal);
  EXPECT_TRUE(eventually([&] {
    const v1::ServerMessage answer = ask(client, R"({"get_status": {}})");
    std::uint32_t subscriptions = 0;
    for (const auto& connection : answer.get_status().clients()) subscriptions += connection.subscriptions();
    return subscriptions == 1;
  }));
}

TEST(Follower, FetchesOnlyTheRailsThatItLacks) {
  const Daemon daemon;
  Client client(daemon.address("tcp"));
  client.put(line_rail("a", 10));
  client.put(line_rail("b", 10));
  ask(client, R"({"put_sequence": {"sequence":
                  {"name": "take", "shots": [{"rail": "a"}, {"rail": "b"}, {"rail": "a"}]}}})");
  std::atomic<int> fetches = 0;
  const Proxy proxy(daemon.port("tcp"), {.rewrite = [&](const v1::ServerMessage& sent) {
                      fetches += sent.has_get_rail() ? 1 : 0;
                    }});
  const Follower follower(proxy.address("tcp"), "take", {.silence_timeout = kPatience});
  await_frame(follower, FrameOrigin::kLocal);
  client.put(line_rail("b", 20));
  const auto sought = command_take(client, R"([{"seek": {"time_s": 25}}])");
  ASSERT_TRUE(catches_up(follower, sought.state().change()));
  EXPECT_NEAR(follower.frame_at_server_time(sought.effective_ns() + kSecond).value().frame.position().y(), 15,
              1e-6);
  EXPECT_EQ(fetches, 3);
}

TEST(Follower, RefusesBadOptionsAtOnce) {
  const auto field_of = [](const std::string& name, const FollowerOptions& options) {
    const Daemon daemon;
    return error_of([&] { const Follower follower(daemon.address("tcp"), name, options); }).field();
  };
  EXPECT_EQ(field_of("", {}), "playback");
  EXPECT_EQ(field_of("take", {.offset_s = 6}), "offset_s");
  EXPECT_EQ(field_of("take", {.silence_timeout = 0s}), "silence_timeout");
}

TEST_P(Following, TellsTheStatusItsRoundTripAndDoubt) {
  roll(daemon);
  const Proxy proxy(daemon.port(GetParam()), {.delay = 20ms});
  const Follower follower(proxy.address(GetParam()), "take", {.client_name = "wall 3"});
  v1::ClientStatus listed;
  Client client(address());
  ASSERT_TRUE(eventually([&] {
    const v1::GetStatusResponse status = client.status();
    for (const v1::ClientStatus& each : status.clients()) {
      if (each.has_follower()) listed = each;
    }
    return listed.has_follower();
  }));
  EXPECT_EQ(listed.client().name(), "wall 3");
  EXPECT_EQ(listed.follower().playback(), "take");
  EXPECT_GE(listed.follower().round_trip_ns(), 40'000'000);
  EXPECT_GE(listed.follower().clock_uncertainty_ns(), 19'000'000);
  EXPECT_GE(follower.status().round_trip, 40ms);
}

TEST(Follower, JoinsThePagesOfALongRail) {
  const Daemon daemon;
  Client client(daemon.address("tcp"));
  client.put(line_rail("take", 9000, 9001));
  command_take(client, R"([{"seek": {"time_s": 8765}}])");
  const Follower follower(daemon.address("tcp"), "take", {.silence_timeout = kPatience});
  const auto sought = [](const v1::Frame& frame) { return frame.time_s() == 8765; };
  EXPECT_NEAR(await_frame(follower, FrameOrigin::kLocal, sought).position().y(), 8765, 1e-6);
}

}  // namespace
}  // namespace camrail::test
