// Each test stops a request between its steps, and lets another pass it.
#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class WriteRaces : public ServiceTest {
 protected:
  static constexpr Retention kLatestTwo{.revisions = 2};

  void SetUp() override {
    start({}, kLatestTwo);
    for (const double length_m : {10, 20}) call(put_request(line_rail("a", length_m)));
  }

  v1::ServerMessage call(const v1::ClientMessage& message) { return LocalClient(*service).call(message); }

  static v1::ClientMessage pin(const std::string& playback, int revision, const std::string& more = "") {
    return command(playback, "{'configure': {'set': {'pinned_revision': " + std::to_string(revision) + "}}}",
                   more);
  }

  /// The answer to `slow`, which is prepared before `others` come, and reaches the sequencer after them.
  v1::ServerMessage overtaken(const v1::ClientMessage& slow, const std::vector<v1::ClientMessage>& others) {
    LocalClient client(*service);
    jobs().held = true;
    client.send(slow);
    jobs().workers.run();
    JobQueue prepared = std::exchange(jobs().sequencer, {});
    jobs().held = false;
    for (const v1::ClientMessage& other : others) EXPECT_FALSE(call(other).has_error());
    prepared.run();
    jobs().settle();  // An edit that was overtaken is served again.
    return client.receive();
  }

  v1::PlaybackState state(const std::string& name) {
    return call(request("'get_playback': {'playback': '" + name + "'}")).get_playback();
  }

  v1::GetStatusResponse status() { return call(request("'get_status': {}")).get_status(); }
};

TEST_F(WriteRaces, APinIsRefusedIfItsPlaybackIsRemadeOnAnotherSource) {
  call(request("'put_sequence': {'sequence': {'name': 's', 'shots': [{'rail': 'a'}]}}"));
  call(request("'create_playback': {'name': 'p', 'source': 'a'}"));
  const auto answer = overtaken(pin("p", 1), {request("'delete_playback': {'playback': 'p'}"),
                                              request("'create_playback': {'name': 'p', 'source': 's'}")});
  EXPECT_THAT(answer.error().message(), HasSubstr("now plays \"s\""));
  start();
  EXPECT_EQ(state("p").source(), "s");
  EXPECT_TRUE(status().set_aside().empty());
}

TEST_F(WriteRaces, APinIsRefusedIfItsRevisionIsPrunedWhileItBakes) {
  EXPECT_EQ(overtaken(pin("a", 1), {put_request(line_rail("a", 30))}).error().reason(), "REVISION_NOT_FOUND");
}

TEST_F(WriteRaces, APrunedRevisionIsGoneThoughItsBakeIsAtHand) {
  const auto get = request("'get_rail': {'name': 'a', 'revision': 1}");
  EXPECT_TRUE(call(get).has_get_rail());
  call(put_request(line_rail("a", 30)));
  EXPECT_EQ(call(get).error().reason(), "REVISION_NOT_FOUND");
  EXPECT_EQ(call(pin("a", 1)).error().reason(), "REVISION_NOT_FOUND");
}

TEST_F(WriteRaces, AQueuedPinKeepsItsRevision) {
  call(pin("a", 1, ", 'at_ns': " + std::to_string(clock.now_ns() + kNanosPerSecond)));
  for (const double length_m : {30, 40}) call(put_request(line_rail("a", length_m)));
  run_for(2);
  crash();
  start();
  EXPECT_NEAR(state("a").duration_s(), 10, 1e-9);
}

TEST_F(WriteRaces, APinOfWhatPlaysHoldsThoughItComesDuringThePutThatReplacesIt) {
  start({}, {.revisions = 1});
  {
    LocalClient desk(*service);
    store->during_commit = [&] {
      jobs().held = true;
      desk.send(pin("a", 0));
      jobs().transport.run();
      jobs().held = false;
    };
    call(put_request(line_rail("a", 30)));
    EXPECT_TRUE(desk.receive().has_command());
  }
  run_for(1);
  crash();
  start();
  EXPECT_NEAR(state("a").duration_s(), 20, 1e-9);
}

TEST_F(WriteRaces, AnEditMeetsTheRevisionOfItsCommitAndNotOfItsBake) {
  const auto edit =
      request("'edit_rail': {'name': 'a', 'expected_revision': 2, 'edits': [{'replace': [1, 1]}]}");
  EXPECT_EQ(overtaken(edit, {put_request(line_rail("a", 30))}).error().reason(), "REVISION_CONFLICT");
}

TEST_F(WriteRaces, AnOutputIsRefusedIfItsPlaybackIsDeletedMeanwhile) {
  const auto add =
      request("'add_output': {'output': {'playback': 'a', 'destination': 'freed://127.0.0.1:9'}}");
  EXPECT_EQ(overtaken(add, {request("'delete_rail': {'name': 'a'}")}).error().reason(), "PLAYBACK_NOT_FOUND");
  start();
  EXPECT_TRUE(status().set_aside().empty());
}

TEST_F(WriteRaces, ACommandDuringItsSourcesDeleteLeavesNoRow) {
  {
    LocalClient desk(*service);
    store->during_commit = [&] {
      jobs().held = true;
      desk.send(command("a", "{'play': {}}"));
      jobs().transport.run();
      jobs().held = false;
    };
    EXPECT_TRUE(call(request("'delete_rail': {'name': 'a'}")).has_delete_rail());
  }
  start();
  EXPECT_TRUE(status().set_aside().empty());
  EXPECT_TRUE(store->rows(Table::kPlaybacks).empty());
}

TEST_F(WriteRaces, AFailedSaveIsToldAndRetriedUntilItHolds) {
  store->full = true;
  EXPECT_THAT(call(pin("a", 1)).command().state().save_error(), HasSubstr("disk is full"));
  EXPECT_THAT(call(command("a", "{'seek': {'time_s': 4}}")).command().state().save_error(),
              HasSubstr("full"));
  EXPECT_EQ(call(put_request(line_rail("a", 30))).error().reason(), "STORAGE_FAILED");
  run_for(5);
  EXPECT_EQ(state("a").time_s(), 4);
  EXPECT_THAT(state("a").save_error(), HasSubstr("full"));
  EXPECT_THAT(status().save_error(), HasSubstr("full"));

  store->full = false;
  run_for(1);
  EXPECT_EQ(state("a").save_error() + status().save_error(), "");
  crash();
  start();
  EXPECT_EQ(state("a").time_s(), 4);
  EXPECT_EQ(state("a").settings().pinned_revision(), 1);
}

TEST_F(WriteRaces, ADriverCostsAFewCommitsASecondAndAPausedShowNone) {
  const int before = store->commits;
  {
    LocalClient wheel(*service);
    for (int update = 0; update < 240; ++update) {
      wheel.call(request("'drive': {'playback': 'a', 'playhead': {'time_s': 3}}"));
      run_for(1.0 / 60);
    }
  }
  run_for(20);
  EXPECT_LE(store->commits - before, 12);
  EXPECT_EQ(alarm_ns(), 0);
}

}  // namespace
}  // namespace camrail::test
