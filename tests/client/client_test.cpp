#include "camrail/client/client.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "tests/support/doors.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

using namespace std::chrono_literals;

v1::ClientMessage sample_request(const std::string& name, double distance_m) {
  v1::ClientMessage request;
  request.mutable_sample()->set_rail(name);
  request.mutable_sample()->mutable_playhead()->set_distance_m(distance_m);
  return request;
}

/// Distance d is at x = d.
v1::Rail line() { return from_json(R"({"name": "line", "points": [[0, 0], [10000, 0]]})"); }

std::vector<v1::Playhead> every_metre(int count) {
  std::vector<v1::Playhead> playheads(count);
  for (int i = 0; i < count; ++i) playheads[i].set_distance_m(i);
  return playheads;
}

class ClientCalls : public test::DoorTest {
 protected:
  Client client{address()};
};
CAMRAIL_ON_BOTH_DOORS(ClientCalls);

TEST_P(ClientCalls, PutsReadsListsAndRemoves) {
  EXPECT_EQ(client.put(line(), 0).revision(), 1);
  EXPECT_EQ(failure_of([&] { client.put(line(), 0); }).reason(), "REVISION_CONFLICT");
  EXPECT_EQ(client.get("line").rail().DebugString(), line().DebugString());
  EXPECT_NEAR(client.info("line").length_m(), 10'000, 1e-6);
  EXPECT_NEAR(client.sample("line", every_metre(4)[3], {.space = v1::SPACE_UNREAL}).position().y(), 300,
              1e-4);
  EXPECT_EQ(client.list().at(0).name(), "line");
  EXPECT_EQ(failure_of([&] { client.remove("line", 9); }).reason(), "REVISION_CONFLICT");
  client.remove("line", 1);
  EXPECT_EQ(failure_of([&] { client.info("line"); }).reason(), "RAIL_NOT_FOUND");
}

TEST_P(ClientCalls, JoinsThePagesOfALargeRail) {
  constexpr int kCount = 20'005;
  v1::Rail rail = from_json(R"({"name": "zigzag", "curve": "linear", "bank": {"gain": 0}})");
  for (int i = 0; i < kCount; ++i) {
    v1::Vec3& position = *rail.add_points()->mutable_position();
    position.set_x(i);
    position.set_y(i % 2);
  }
  const v1::RailInfo info = client.put(rail);
  const v1::GetRailResponse stored = client.get("zigzag");
  EXPECT_TRUE(stored.rail().SerializeAsString() == rail.SerializeAsString());
  EXPECT_EQ(stored.info().warnings_size(), info.warnings_size());
  const v1::ExportBezierResponse bezier = client.export_bezier("zigzag");
  EXPECT_EQ(bezier.control_points_size(), 3 * (kCount - 1) + 1);
  EXPECT_EQ(bezier.next_page_token(), "");
  EXPECT_EQ(client.flatten("zigzag", 0.01).vertices_size(), kCount);
}

TEST_P(ClientCalls, SamplesMoreThanFitsOneRequest) {
  client.put(line());
  const v1::SampleBatchResponse answer = client.sample_batch("line", every_metre(9000));
  ASSERT_EQ(answer.frames_size(), 9000);
  for (int i = 0; i < 9000; ++i) ASSERT_NEAR(answer.frames(i).position().x(), i, 1e-6);
}

/// Replaces the rail after every request, as another user might.
class EditedMeanwhile final : public RailReader {
 public:
  explicit EditedMeanwhile(Client& client) : client_(client) {}

  v1::ServerMessage call(v1::ClientMessage request) override {
    v1::ServerMessage answer = client_.call(std::move(request));
    client_.put(line());
    return answer;
  }

 private:
  std::size_t playheads_per_request() override { return 2; }

  Client& client_;
};

TEST_P(ClientCalls, ABatchNeverMixesRevisions) {
  client.put(line());
  const v1::SampleBatchResponse answer = EditedMeanwhile(client).sample_batch("line", every_metre(3));
  ASSERT_EQ(answer.frames_size(), 3);
  for (const v1::Frame& frame : answer.frames()) EXPECT_EQ(frame.revision(), 1);
  EXPECT_EQ(client.info("line").revision(), 3);
}

TEST_P(ClientCalls, ADriveReachesASubscriberUnderTheClientsName) {
  client.put(line());
  const std::uint64_t subscription = client.watch_playback("line");
  EXPECT_EQ(client.receive(test::kPatience).value().subscription(), subscription);

  Client wheel(address(), {.name = "hand wheel"});
  wheel.drive("line", every_metre(8)[7]);
  const v1::PlaybackState state = client.receive(test::kPatience).value().state();
  EXPECT_EQ(state.driver().name(), "hand wheel");
  EXPECT_NEAR(state.legs().rbegin()->time_s(), 7, 1e-6);

  client.unsubscribe(subscription);
  EXPECT_EQ(failure_of([&] { client.unsubscribe(subscription); }).reason(), "SUBSCRIPTION_NOT_FOUND");
}

TEST_P(ClientCalls, ACallKeepsPipelinedAnswersForReceive) {
  client.put(line());
  const std::uint64_t good = client.send(sample_request("line", 7));
  const std::uint64_t bad = client.send(sample_request("missing", 7));
  EXPECT_FALSE(client.hello().version().empty());
  std::map<std::uint64_t, v1::ServerMessage> answers;
  while (answers.size() < 2) {
    const v1::ServerMessage answer = client.receive(test::kPatience).value();
    answers[answer.id()] = answer;
  }
  EXPECT_NEAR(answers[good].sample().position().x(), 7, 1e-6);
  EXPECT_EQ(answers[bad].error().reason(), "RAIL_NOT_FOUND");
  EXPECT_FALSE(client.receive(0s).has_value());
}

TEST_P(ClientCalls, SendingMoreThanTheBuffersHoldDoesNotDeadlock) {
  client.put(line());
  // Each answer takes about 0.7 MB; the daemon stops reading while 1 MiB is unsent.
  v1::ClientMessage batch;
  batch.mutable_sample_batch()->set_rail("line");
  for (const v1::Playhead& playhead : every_metre(4096))
    *batch.mutable_sample_batch()->add_playheads() = playhead;
  std::set<std::uint64_t> waiting;
  for (int i = 0; i < 30; ++i) waiting.insert(client.send(batch));
  waiting.insert(client.send(sample_request(std::string(15 << 20, 'x'), 0)));
  while (!waiting.empty()) ASSERT_EQ(waiting.erase(client.receive(test::kPatience).value().id()), 1);
}

TEST_P(ClientCalls, AnOversizedRequestIsNamedAsTheCause) {
  const auto huge = sample_request(std::string(17 << 20, 'x'), 0);
  EXPECT_EQ(failure_of([&] { client.call(huge); }).reason(), "MESSAGE_TOO_LARGE");
}

TEST_P(ClientCalls, AFrozenDaemonTimesOutAndItsLateAnswerIsNotMistaken) {
  client.put(line());
  Client hasty(address(), {.call_timeout = 1s});
  daemon.process().signal(SIGSTOP);
  // The signal takes effect a moment after it is sent.
  ASSERT_TRUE(test::eventually(
      [&] { return failure_of([&] { hasty.call(sample_request("line", 1)); }).reason() == "TIMED_OUT"; }));
  daemon.process().signal(SIGCONT);
  EXPECT_NEAR(hasty.receive(test::kPatience).value().sample().distance_m(), 1, 1e-9);
}

TEST_P(ClientCalls, ADeadDaemonFailsEveryCallAndEveryNewClient) {
  client.hello();
  daemon.process().signal(SIGKILL);
  daemon.process().wait();
  EXPECT_EQ(failure_of([&] { client.hello(); }).reason(), "CONNECTION_FAILED");
  EXPECT_EQ(failure_of([&] { client.receive(1s); }).reason(), "CONNECTION_FAILED");
  EXPECT_THAT(failure_of([&] { Client{address()}.hello(); }).message(),
              testing::HasSubstr("cannot connect to " + address()));
}

}  // namespace
}  // namespace camrail
