#include <csignal>

#include "camrail/client/client.hpp"
#include "camrail/client/commands.hpp"
#include "tests/cli/helpers.hpp"
#include "tests/support/doors.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail::test {
namespace {

using testing::ContainsRegex;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

/// 4 s of the dolly, then a cut to its last 2 s.
constexpr const char* kCutscene =
    R"({"shots": [{"rail": "dolly", "out_s": 4}, {"rail": "dolly", "in_s": 3}]})";

class PlaybackCommands : public DoorTest {
 protected:
  void SetUp() override { output_of({"put", dolly, "--server", address()}); }

  std::vector<std::string> words(const std::string& line) const {
    return split(line + " --server " + address(), ' ');
  }
  std::string run(const std::string& line) const { return output_of(words(line)); }

  /// The state once the command has taken effect.
  v1::PlaybackState after(const std::string& line) {
    const auto done = from_json<v1::CommandResponse>(run(line + " --format json"));
    EXPECT_TRUE(eventually([&] { return client.server_time_ns() >= done.effective_ns(); }));
    return client.get_playback(done.state().name());
  }

  TempFolder folder;
  std::string dolly = folder.write("dolly.json", kDolly);
  std::string cutscene = folder.write("cutscene.json", kCutscene);
  Client client{address(), {.name = "tablet\n\x1B[2J"}};
};
CAMRAIL_ON_BOTH_DOORS(PlaybackCommands);

TEST_P(PlaybackCommands, SeekStepAndStopMoveThePlayhead) {
  EXPECT_NEAR(after("seek dolly --distance 3").time_s(), 1.5, 1e-9);
  EXPECT_NEAR(after("seek dolly --frame 50 --fps 25").time_s(), 2, 1e-9);
  run("set dolly --fps 24 --start-timecode 01:00:00:00 --in 1");
  EXPECT_NEAR(after("seek dolly --timecode 01:00:02:12").time_s(), 2.5, 1e-9);
  EXPECT_EQ(after("step dolly --frames -13").timecode(), "01:00:01:23");
  EXPECT_EQ(after("step dolly").timecode(), "01:00:02:00");
  EXPECT_EQ(after("stop dolly").time_s(), 1);
}

TEST_P(PlaybackCommands, PlayAppliesItsSettingsAndResetUndoesThem) {
  const std::string defaults = client.get_playback("dolly").settings().DebugString();
  const v1::PlaybackState state =
      after("play dolly --rate -0.5 --in 1 --out 4 --loop ping-pong --lead 0.01 --fps 29.97 --pin");
  EXPECT_EQ(state.mode(), v1::PLAYBACK_MODE_PLAYING);
  EXPECT_THAT(run("status dolly"),
              HasSubstr("rate=-0.5 in=1 out=4 loop=ping_pong lead=0.01 fps=30000/1001 pin-revision=1\n"));
  EXPECT_EQ(after("pause dolly").mode(), v1::PLAYBACK_MODE_PAUSED);
  EXPECT_FALSE(after("set dolly --unpin").settings().has_pinned_revision());
  EXPECT_EQ(after("set dolly --reset all").settings().DebugString(), defaults);

  const v1::PlaybackState waiting = after("play dolly --time 2 --pre-roll 600");
  EXPECT_EQ(waiting.mode(), v1::PLAYBACK_MODE_PRE_ROLL);
  EXPECT_EQ(waiting.time_s(), 2);
  EXPECT_EQ(after("play dolly --from-start --pre-roll 600").time_s(), 0);
}

TEST_P(PlaybackCommands, ScheduledCommandsQueueUntilCancelled) {
  constexpr std::int64_t kHourNs = 3'600'000'000'000;
  const std::int64_t now_ns = client.server_time_ns();
  const auto first = from_json<v1::CommandResponse>(run("play dolly --after 3600 --format json"));
  EXPECT_GE(first.effective_ns(), now_ns + kHourNs);
  EXPECT_LE(first.effective_ns(), client.server_time_ns() + kHourNs);
  const std::string later = std::to_string(now_ns + 2 * kHourNs);
  EXPECT_THAT(run("stop dolly --at " + later), HasSubstr(", at " + later + "\n"));
  EXPECT_THAT(run("status"), ContainsRegex("play +#[0-9]+ camrail .*@.*\ndolly .* stop "));

  run("cancel dolly --id " + std::to_string(first.id()));
  EXPECT_EQ(client.get_playback("dolly").queue_size(), 1);
  expect_failure(words("cancel dolly --id " + std::to_string(first.id())), 1, "not in the queue");
  run("cancel dolly --all");
  EXPECT_EQ(client.get_playback("dolly").queue_size(), 0);
}

TEST_P(PlaybackCommands, AControllerIsNamedAsPlainTextUntilATakeover) {
  client.take_control("dolly");
  expect_failure(words("play dolly"), 1, "tablet");
  const std::string text = run("status");
  EXPECT_THAT(text, HasSubstr(R"(tablet\n\x1b[2J)"));
  EXPECT_EQ(text.find('\x1B'), std::string::npos);
  EXPECT_THAT(run("status --format json"),
              ContainsRegex(R"(^\{"rails":\[\{"name":"dolly".*"clients":\[.*\}.$)"));
  const v1::PlaybackState state = after("seek dolly --time 2 --takeover");
  EXPECT_EQ(state.time_s(), 2);
  EXPECT_FALSE(state.has_controller());
}

TEST_P(PlaybackCommands, ACreatedPlaybackMovesAloneAndCanBeDeleted) {
  run("create second --source dolly");
  EXPECT_EQ(after("seek second --fraction 1").time_s(), 5);
  EXPECT_EQ(client.get_playback("dolly").time_s(), 0);
  expect_failure(words("get second"), 1, "name its source, \"dolly\"");
  expect_failure(words("delete second --expected-revision 1"), 1, "no revision");
  run("delete second");
  expect_failure(words("status second"), 1, "second");
}

TEST_P(PlaybackCommands, WatchPrintsTheCameraAtEachTick) {
  const std::int64_t start_ns =
      from_json<v1::CommandResponse>(run("play dolly --rate 0.01 --format json")).effective_ns();
  auto rows =
      columns(run("watch dolly --fps 100 --count 8 --window 2 --offset-s 2 --offset-m 1 --space unreal"));
  ASSERT_EQ(rows["tick"].size(), 8);
  for (std::size_t i = 1; i < 8; ++i) {
    EXPECT_EQ(rows["tick"][i], rows["tick"][i - 1] + 1 + rows["missed_frames"][i]);
    const double elapsed_s = rows["tick"][i] / 100 + 2 - static_cast<double>(start_ns) / 1e9;
    EXPECT_NEAR(rows["y"][i], 100 * (1 + 2 * 0.01 * elapsed_s), 1e-4);
  }
}

TEST_P(PlaybackCommands, WatchEndsCleanlyOnCtrlCButFailsOnADelete) {
  Process stopped(camrail_command(words("watch dolly --fps 5")));
  Process states(camrail_command(words("watch dolly --state")));
  ASSERT_TRUE(eventually([&] { return !stopped.out().empty() && !states.out().empty(); }));
  stopped.signal(SIGINT);
  EXPECT_EQ(stopped.wait().status, 0);

  client.command("dolly", {commands::play()});
  client.remove("dolly");
  const Outcome outcome = states.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, "camrail: \"dolly\" was deleted\n");
  EXPECT_EQ(from_json<v1::PlaybackState>(split(outcome.out, '\n').at(1)).legs(1).rate(), 1);
}

TEST_P(PlaybackCommands, WatchEndsCleanlyWhenItsReaderLeaves) {
  for (const char* line : {"watch dolly --fps 200", "watch dolly --state"}) {
    std::vector<std::string> command = camrail_command(words(line));
    command.insert(command.begin(), {"bash", "-o", "pipefail", "-c", R"("$@" | head -n 1)", "bash"});
    const Outcome outcome = Process(command).wait();
    EXPECT_EQ(outcome.status, 0) << line;
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_P(PlaybackCommands, WrongUsageGivesStatus2) {
  expect_failure(words("seek dolly"), 2, "exactly one of --time");
  expect_failure(words("set dolly"), 2, "name a setting");
  expect_failure(words("set dolly --reset speed"), 2, "rate, in, out");
  expect_failure(words("set dolly --pin --unpin"), 2, "only one of --pin");
  expect_failure(words("play dolly --loop forever"), 2, "once, loop, ping_pong");
  expect_failure(words("play dolly --from-start --time 1"), 2, "only one of --from-start");
  expect_failure(words("pause dolly --after 1 --at 1"), 2, "only one of --after");
  expect_failure(words("pause dolly --after 1e300"), 2, "a week");
  expect_failure(words("cancel dolly"), 2, "--id and --all");
  expect_failure(words("watch dolly --fps 2000"), 2, "from 1 to 1000");
  expect_failure(words("watch dolly --state --fps 24"), 2, "prints no frames");
}

TEST_P(PlaybackCommands, ASequenceIsPutReadSampledAndDeleted) {
  const std::string from_file = run("sample " + cutscene + " --fps 1");
  EXPECT_THAT(columns(from_file)["x"], Pointwise(DoubleNear(1e-6), {0, 2, 4, 6, 6, 8, 10}));
  EXPECT_THAT(columns(from_file)["shot"], testing::ElementsAre(0, 0, 0, 0, 1, 1, 1));
  EXPECT_EQ(run("put " + cutscene), "cutscene: revision 1, 2 shots, 6.000 s\n");
  EXPECT_EQ(run("sample cutscene --fps 1"), from_file);
  EXPECT_THAT(run("info cutscene"), HasSubstr("2, starting at 0.000, 4.000 s"));
  EXPECT_THAT(run("list"), ContainsRegex("\ncutscene +1 +2 +6.000\n"));
  const std::string printed = run("get cutscene");
  EXPECT_THAT(printed, HasSubstr(R"({"rail": "dolly", "out_s": 4},)"));
  EXPECT_THAT(run("put " + folder.write("saved.json", printed)), HasSubstr("cutscene: revision 2"));

  expect_failure(words("flatten cutscene"), 1, "is a sequence");
  expect_failure(words("bezier " + cutscene), 1, "is a sequence");
  expect_failure(words("delete dolly"), 1, "cutscene");
  run("delete cutscene");
  run("delete dolly");
  expect_failure(words("put " + cutscene), 1, "cutscene.json");
}

TEST(Serve, StoresSequencesAfterTheirRailsAndNothingIfOneIsBad) {
  const TempFolder folder;
  const std::string dolly = folder.write("dolly.json", kDolly);
  const Daemon daemon({folder.write("cutscene.json", kCutscene), dolly});
  EXPECT_EQ(Client(daemon.address("tcp")).get_sequence("cutscene").info().duration_s(), 6);

  const std::string data = folder.path() / "data";
  const std::string orphan = folder.write("orphan.json", R"({"shots": [{"rail": "dolly"}]})");
  const std::string bad = folder.write("bad.json", R"({"shots": [{"rail": "gone"}]})");
  expect_failure({"serve", "--tcp-port=0", "--grpc-port=0", "--http-port=0", "--data", data, dolly, bad}, 1,
                 "bad.json");
  expect_failure({"serve", "--tcp-port=0", "--grpc-port=0", "--http-port=0", "--data", data, orphan}, 1,
                 "no rail named \"dolly\"");
}

TEST(Sample, TakesAndPrintsFrameNumbersAndTimecode) {
  const TempFolder folder;
  const std::string dolly = folder.write("dolly.json", kDolly);
  const auto sample = [&](const std::string& options) {
    return output_of(split("sample " + dolly + " " + options, ' '));
  };
  const std::string by_frame = sample("--fps 29.97 --start-timecode 00:00:59;00 --frame=29,30");
  EXPECT_THAT(by_frame, ContainsRegex("frame_number,timecode\n.*,29,00:00:59;29\n.*,30,00:01:00;02\n"));
  EXPECT_THAT(columns(by_frame)["x"], Pointwise(DoubleNear(1e-6), {2 * 29 * 1001 / 30000.0, 2.002}));
  EXPECT_EQ(sample("--fps 29.97 --start-timecode 00:00:59;00 --timecode=00:00:59;29,00:01:00;02"), by_frame);
  EXPECT_THAT(sample("--fps 24"), testing::EndsWith(",120,00:00:05:00\n"));
  expect_failure({"sample", dolly, "--frame=1"}, 2, "need --fps");
  expect_failure({"sample", dolly, "--frame=1,2.5", "--fps=24"}, 2, "entry 2 of --frame");
  expect_failure({"sample", dolly, "--timecode=00:01:00;00", "--fps=29.97"}, 1, "timecode");
}

}  // namespace
}  // namespace camrail::test
