#include <fmt/core.h>

#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class Restart : public ServiceTest {
 protected:
  void SetUp() override {
    start();
    service->preload({bake(line_rail("a", 100))});
  }

  v1::ServerMessage call(const v1::ClientMessage& message) { return LocalClient(*service).call(message); }
  v1::PlaybackState state(const std::string& name = "a") {
    return call(request("'get_playback': {'playback': '" + name + "'}")).get_playback();
  }
  std::uint64_t clock_id() { return call(request("'hello': {}")).hello().clock_id(); }
  std::string in_s(int seconds) {
    return fmt::format(", 'at_ns': {}", clock.now_ns() + seconds * kNanosPerSecond);
  }

  std::uint64_t cut() {
    LocalClient watcher(*service);
    watcher.call(request("'watch_playback': {'playback': 'a'}"));
    return watcher.receive().state().legs().rbegin()->cut();
  }

  /// Stops it, changes its database, and starts it.
  void restart_after(const std::string& sql) {
    service->stop();
    crash();
    Database(folder.path() / "camrail.db").run_script(sql);
    start();
  }

  std::vector<std::string> set_aside() {
    std::vector<std::string> rows;
    const v1::ServerMessage answer = call(request("'get_status': {}"));
    for (const v1::SetAside& row : answer.get_status().set_aside())
      rows.push_back(row.kind() + " " + row.name());
    return rows;
  }
};

TEST_F(Restart, ACrashLeavesItPausedWithinASecondAndWithNoQueue) {
  const std::uint64_t before = clock_id();
  call(command("a", "{'play': {}}"));
  call(command("a", "{'seek': {'time_s': 50}}", in_s(20)));
  run_for(5.4);
  crash();
  run_for(60);
  start();
  EXPECT_EQ(state().mode(), v1::PLAYBACK_MODE_PAUSED);
  EXPECT_NEAR(state().time_s(), 4.9, 0.5);
  EXPECT_EQ(state().queue_size(), 0);
  EXPECT_NE(clock_id(), before);

  crash();
  resume = true;
  start();
  EXPECT_EQ(state().mode(), v1::PLAYBACK_MODE_PAUSED) << "the pause is the state to resume";
}

TEST_F(Restart, ResumingKeepsTheClockTheQueueAndItsAuthor) {
  resume = true;
  const std::uint64_t before = clock_id();
  {
    LocalClient desk(*service, "desk");
    desk.call(command("a", "{'play': {}}"));
    desk.call(command("a", "{'seek': {'time_s': 50}}", in_s(10)));
    desk.call(command("a", "{'pause': {}}", in_s(20)));
  }
  run_for(5);
  crash();
  run_for(7);
  clock.step_unix_time(3600 * kNanosPerSecond);
  start();
  service->play_on_loop("a");
  EXPECT_EQ(clock_id(), before);
  EXPECT_EQ(state().server_time_ns(), clock.now_ns());
  EXPECT_NEAR(state().time_s(), 52, 1e-6);
  EXPECT_EQ(state().settings().loop(), v1::LOOP_ONCE);
  ASSERT_EQ(state().queue_size(), 1);
  EXPECT_EQ(state().queue(0).client().address(), "desk");
  run_for(30);
  EXPECT_NEAR(state().time_s(), 60, 1e-6);
}

TEST_F(Restart, AfterARebootUnixTimeBridgesTheGapUnlessItWentBack) {
  resume = true;
  const std::uint64_t before = clock_id();
  call(command("a", "{'play': {}}"));
  run_for(5);
  crash();
  run_for(30);
  clock.reboot();
  start();
  EXPECT_NEAR(state().time_s(), 35, 1e-6);
  EXPECT_EQ(clock_id(), before);

  crash();
  run_for(30);
  clock.reboot();
  clock.step_unix_time(-3600 * kNanosPerSecond);
  start();
  EXPECT_NEAR(state().time_s(), 35, 1e-6);
  EXPECT_NE(clock_id(), before);
}

TEST_F(Restart, AnEditThatOutranItsPlaybacksSaveIsStillFollowed) {
  resume = true;
  call(command("a", "{'seek': {'time_s': 5}}"));
  run_for(1);
  call(put_request(line_rail("a", 40)));
  crash();
  run_for(1);
  start();
  EXPECT_NEAR(state().duration_s(), 40, 1e-9);
}

TEST_F(Restart, TheCutNeverFallsThoughADriversLastUpdatesAreLost) {
  resume = true;
  std::uint64_t seen = 0;
  {
    LocalClient wheel(*service);
    for (int time_s = 1; time_s < 9; ++time_s) {
      wheel.call(request(fmt::format("'drive': {{'playback': 'a', 'playhead': {{'time_s': {}}}}}", time_s)));
      run_for(0.01);
    }
    seen = cut();
  }
  crash();
  start();
  EXPECT_GT(cut(), seen);
}

TEST_F(Restart, ADamagedRailIsSetAsideWithWhatNeedsItAndTheRestPlays) {
  call(put_request(line_rail("a", 50)));
  call(put_request(line_rail("b", 7)));
  call(request("'put_sequence': {'sequence': {'name': 's', 'shots': [{'rail': 'a'}]}}"));
  call(request("'create_playback': {'name': 'p', 'source': 's'}"));
  call(request("'add_output': {'output': {'playback': 'p', 'destination': 'freed://127.0.0.1:9'}}"));
  restart_after("UPDATE revisions SET body = X'00ff' WHERE name = 'a' AND revision = 2");
  EXPECT_THAT(set_aside(), testing::ElementsAre("revision a", "revision s", "playback p", "output p"));
  EXPECT_NEAR(state("b").duration_s(), 7, 1e-9);
  EXPECT_EQ(state("a").name(), "") << "an earlier revision would be another shot";

  EXPECT_EQ(call(request("'revert': {'name': 'a'}")).revert().rail().revision(), 3);
  EXPECT_TRUE(call(request("'revert': {'name': 's'}")).has_revert());
  start();
  EXPECT_TRUE(set_aside().empty());
  const Database database(folder.path() / "camrail.db");
  EXPECT_EQ(database.integer("SELECT count(*) FROM set_aside"), 4);
  EXPECT_EQ(database.integer("SELECT revision FROM set_aside WHERE body = X'00ff'"), 2);
}

TEST_F(Restart, APlaybackWhosePinIsGoneKeepsItsOtherSettings) {
  call(put_request(line_rail("a", 50)));
  call(command("a", "{'configure': {'set': {'rate': 2, 'pinned_revision': 1}}}, {'seek': {'time_s': 3}}"));
  run_for(1);
  restart_after("DELETE FROM revisions WHERE revision = 1");
  EXPECT_THAT(call(request("'get_status': {}")).get_status().set_aside(0).cause(),
              HasSubstr("revision 1 of"));
  EXPECT_EQ(state().settings().rate(), 2);
  EXPECT_EQ(state().time_s(), 3);
  EXPECT_FALSE(state().settings().has_pinned_revision());
}

TEST_F(Restart, NoDamagedRowOfAnyTableStopsIt) {
  resume = true;
  call(command("a", "{'play': {}}"));
  call(request("'put_set': {}"));
  call(request("'add_output': {'output': {'playback': 'a', 'destination': 'freed://127.0.0.1:9'}}"));
  restart_after(
      "UPDATE playbacks SET checksum = 1; UPDATE outputs SET checksum = 1; UPDATE assets SET checksum = 1");
  EXPECT_THAT(set_aside(),
              testing::UnorderedElementsAre("asset clock", "asset entries of a", "asset identity",
                                            "asset set", "playback a", "output a"));
  EXPECT_EQ(state().mode(), v1::PLAYBACK_MODE_PAUSED);
}

}  // namespace
}  // namespace camrail::test
