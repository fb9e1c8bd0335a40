#include <random>

#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::ElementsAre;

/// A 10 s rail with markers "a" at 0 s, "m" at 4 s and "z" at 10 s, and a watcher.
class Markers : public ServiceTest {
 protected:
  void SetUp() override {
    start();
    watcher.emplace(*service);
    call(
        request("'put_rail': {'rail': {'name': 'r', 'curve': 'linear', 'points': [{'position': [0, 0], "
                "'marker': 'a'}, "
                "{'position': [0, 4], 'marker': 'm'}, {'position': [0, 10], 'marker': 'z'}]}}"));
    watcher->call(request("'watch_playback': {'playback': 'r'}"));
  }

  v1::ServerMessage call(const v1::ClientMessage& message) {
    v1::ServerMessage answer = LocalClient(*service).call(message);
    EXPECT_EQ(answer.error().message(), "");
    return answer;
  }

  /// Each as its name, "<" if in reverse, and the microseconds since the test began.
  std::vector<std::string> crossed() {
    std::vector<std::string> found;
    for (const v1::ServerMessage& push : watcher->drain()) {
      if (!push.has_marker()) continue;
      const v1::MarkerCrossing& crossing = push.marker();
      EXPECT_LE(crossing.server_time_ns(), clock.now_ns());
      found.push_back(crossing.marker() + (crossing.reverse() ? "<" : " ") +
                      std::to_string((crossing.server_time_ns() - began_ns + 500) / 1000));
    }
    return found;
  }

  std::int64_t began_ns = clock.now_ns();
  std::optional<LocalClient> watcher;
};

TEST_F(Markers, PlayingOnceCrossesEachButTheOneItStartsOn) {
  call(command("r", "{'play': {}}"));
  run_for(4.001);
  EXPECT_THAT(crossed(), ElementsAre("m 4000000"));
  run_for(20);
  EXPECT_THAT(crossed(), ElementsAre("z 10000000"));
}

TEST_F(Markers, ALoopInReverseCrossesThemOnEveryPass) {
  call(command(
      "r", "{'configure': {'set': {'rate': -2, 'loop': 'loop'}}}, {'seek': {'time_s': 6}}, {'play': {}}"));
  run_for(7);
  EXPECT_THAT(crossed(), ElementsAre("m<1000000", "a<3000000", "z<3000000", "m<6000000"));
}

TEST_F(Markers, APingPongCrossesItsTurningPointsOnce) {
  call(command("r", "{'configure': {'set': {'loop': 'ping_pong'}}}, {'play': {}}"));
  run_for(25);
  EXPECT_THAT(crossed(), ElementsAre("m 4000000", "z 10000000", "m<16000000", "a<20000000", "m 24000000"));
}

TEST_F(Markers, ASeekToOrOverOneCrossesNone) {
  call(command("r", "{'seek': {'marker': 'm'}}, {'play': {}}"));
  run_for(1);
  EXPECT_NEAR(call(request("'get_playback': {'playback': 'r'}")).get_playback().time_s(), 5, 1e-6);
  call(command("r", "{'seek': {'time_s': 1}}"));
  run_for(1);
  call(command("r", "{'seek': {'time_s': 8}}"));
  run_for(1);
  EXPECT_TRUE(crossed().empty());
  EXPECT_EQ(LocalClient(*service).call(command("r", "{'seek': {'marker': 'q'}}")).error().field(),
            "commands[0].seek.marker");
}

TEST_F(Markers, PausingExactlyOnOneDoesNotRepeatIt) {
  call(command("r", "{'configure': {'set': {'frame_rate': 24}}}"));
  run_for(1);
  const std::int64_t rolled_ns = call(command("r", "{'play': {}}")).command().effective_ns();
  call(command("r", "{'pause': {}}", ", 'at_ns': " + std::to_string(rolled_ns + 4 * kNanosPerSecond)));
  run_for(6);
  EXPECT_EQ(crossed().size(), 1U);
  call(command("r", "{'play': {}}"));
  run_for(1);
  EXPECT_TRUE(crossed().empty());
}

TEST_F(Markers, RandomPausesAndRatesNeitherLoseNorRepeatOne) {
  std::mt19937 random(4);
  call(command("r", "{'configure': {'set': {'loop': 'loop'}}}"));
  double travelled_s = 0;
  for (int step = 0; step < 150; ++step) {
    const int rate = static_cast<int>(random() % 6);
    const double wait_s = 0.25 * static_cast<double>(1 + random() % 8);
    call(command("r", "{'configure': {'set': {'rate': " + std::to_string(rate) + "}}}, {'play': {}}"));
    run_for(wait_s);
    travelled_s += rate * wait_s;
  }
  call(command("r", "{'pause': {}}"));
  run_for(1);
  std::string expected;
  for (int time_s = 1; time_s <= travelled_s; ++time_s)
    expected += time_s % 10 == 4 ? "m" : (time_s % 10 == 0 ? "za" : "");
  std::string names;
  for (const std::string& crossing : crossed()) names += crossing[0];
  EXPECT_EQ(names, expected);
}

TEST_F(Markers, ADriverCrossesOneWhileCoastingToRest) {
  call(request("'drive': {'playback': 'r', 'playhead': {'time_s': 3.65625}, 'rate': 1}"));
  run_for(2);
  // 0.25 s at full rate, and then 0.09375 s of the source takes half of the 0.25 s brake.
  EXPECT_THAT(crossed(), ElementsAre("m 375000"));
}

TEST_F(Markers, ASequenceHasThoseThatItsShotsShow) {
  const v1::ServerMessage put = call(
      request("'put_sequence': {'sequence': {'name': 's', 'shots': [{'rail': 'r', 'in_s': 1, 'out_s': 4}, "
              "{'rail': 'r', 'in_s': 4}, {'rail': 'r', 'in_s': 3, 'out_s': 5}]}}"));
  EXPECT_EQ(put.put_sequence().info().markers_size(), 3);
  watcher->drain();
  watcher->call(request("'watch_playback': {'playback': 's'}"));
  call(command("s", "{'play': {}}"));
  run_for(20);
  EXPECT_THAT(crossed(), ElementsAre("m 3000000", "z 9000000", "m 10000000"));
}

TEST_F(Markers, APlayheadMayBeAMarkerOrAPositionInTheRequestsSpace) {
  EXPECT_NEAR(call(request("'sample': {'rail': 'r', 'playhead': {'marker': 'm'}}")).sample().distance_m(), 4,
              1e-9);
  const auto nearest = request(
      "'sample': {'rail': 'r', 'space': 'unreal', 'playhead': {'nearest': {'position': [700, 50, 20]}}}");
  EXPECT_NEAR(call(nearest).sample().distance_m(), 7, 1e-6);
}

}  // namespace
}  // namespace camrail::test
