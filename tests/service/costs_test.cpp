// What each call of the table can be made to cost, and where.

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "tests/service/service_test.hpp"
#include "tests/support/heap.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kMib = 1U << 20U;
constexpr int kBigPoints = 8000;

v1::Rail wiggly_rail(const std::string& name, int points, double phase = 0) {
  v1::Rail rail = line_rail(name, points, points);
  for (int i = 0; i < points; ++i) {
    rail.mutable_points(i)->mutable_position()->set_x(std::sin(i * 0.7 + phase));
    if (i % 40 == 1) rail.mutable_points(i)->set_marker(fmt::format("marker{}", i));
  }
  rail.mutable_limits()->set_accel_mps2(0.01);
  return rail;
}

std::string repeated(const std::string& json, int count) {
  std::string list = json;
  for (int i = 1; i < count; ++i) list += ", " + json;
  return list;
}

/// Notes that it was used, and leaves the job to the usual queue.
class NotingExecutor final : public Executor {
 public:
  NotingExecutor(ThreadKind place, JobQueue& queue, std::vector<ThreadKind>& used)
      : place_(place), queue_(queue), used_(used) {}

  void post(Job job) override {
    used_.push_back(place_);
    queue_.post(std::move(job));
  }
  void drop(std::uint64_t owner) override { queue_.drop(owner); }

 private:
  ThreadKind place_;
  JobQueue& queue_;
  std::vector<ThreadKind>& used_;
};

/// The heap's peak is then how far it got ahead of the account.
void count_against(const MemoryAccount& account) {
  static const MemoryAccount* counted = nullptr;
  static std::int64_t before_bytes = 0;
  counted = &account;
  before_bytes = static_cast<std::int64_t>(account.bytes());
  heap() = {.allowed = [] { return static_cast<std::int64_t>(counted->bytes()) - before_bytes; }};
}

class Costs : public ServiceTest {
 protected:
  ~Costs() override { heap() = {}; }

  Executors executors() override { return {transport_, jobs().sequencer, readers_, editors_, long_work_}; }

  void start_with_big_rail(const Limits& limits = {}) {
    start(limits);
    for (const double phase : {0.0, 1.0}) service->preload({bake(wiggly_rail("big", kBigPoints, phase))});
  }

  std::size_t bytes(Use use) { return service->show().account.bytes(use); }

  std::vector<ThreadKind> used;

 private:
  NotingExecutor transport_{ThreadKind::kTransport, jobs().transport, used};
  NotingExecutor readers_{ThreadKind::kReader, jobs().workers, used};
  NotingExecutor editors_{ThreadKind::kEditor, jobs().workers, used};
  NotingExecutor long_work_{ThreadKind::kLong, jobs().workers, used};
};

/// Each call at its costliest, in an order in which all succeed.
std::vector<v1::ClientMessage> costly_requests() {
  const std::string shots = repeated("{'rail': 'big', 'out_s': 200, 'blend_s': 0}", 1000);
  const std::string seeks = repeated("{'seek': {'marker': 'marker41'}}", 8);
  const std::string edit =
      "{'name': 'big', 'expected_revision': 2, 'edits': [{'index': 0, 'replace': [0, -1, 2]}]}";
  v1::ClientMessage set = request("'put_set': {}");
  std::string& glb = *set.mutable_put_set()->mutable_glb() = std::string("glTF\2\0\0\0\0\0\x20\0", 12);
  glb.resize(2 * kMib);
  v1::ClientMessage file = request("'import_file': {'file_name': 'take.csv', 'simplify_m': 0.1}");
  std::string& csv = *file.mutable_import_file()->mutable_data() = "time,x,y\n";
  for (int i = 0; i < 20'000; ++i) csv += std::to_string(i) + "," + std::to_string(i) + ",0\n";
  std::vector<v1::ClientMessage> requests{put_request(wiggly_rail("other", kBigPoints)), file,
                                          batch_request("big", 4096), batch_request("big", 16), set};
  for (const std::string& json : std::vector<std::string>{
           "'hello': {'client_name': 'costs'}",
           "'sync_clock': {}",
           "'sample': {'rail': 'big', 'playhead': {'fraction': 0.5}}",
           "'sample': {'rail': 'big', 'playhead': {'nearest': {'position': [0, 9, 0]}}}",
           "'sample': {'rail': 'big', 'revision': 1, 'playhead': {'fraction': 0.5}}",
           "'get_rail': {'name': 'big'}",
           "'list_rails': {}",
           "'flatten_rail': {'rail': 'big', 'tolerance_m': 1e-6}",
           "'export_bezier': {'rail': 'big'}",
           "'check_rail': {'rail': 'big'}",
           "'watch_rails': {}",
           "'put_sequence': {'sequence': {'name': 'cut', 'shots': [" + shots + "]}}",
           "'put_all': {'skip_unchanged': true, 'rails': [{'name': 'a', 'points': [[0, 0], [1, 1]]}], "
           "'sequences': [{'name': 'b', 'shots': [" +
               shots + "]}]}",
           "'get_sequence': {'name': 'cut'}",
           ("'put_sequence': {'sequence': {'name': 'chase', 'shots': ["
            "{'rail': 'big', 'revision': 1, 'out_s': 200}, "
            "{'rail': 'big', 'out_s': 200, 'blend_s': 50, 'target': 'other', 'target_offset': [0, 9, 0]}]}}"),
           "'check_rail': {'rail': 'chase'}",
           ("'process_rail': {'rail': 'big', 'name': 'clean', 'steps': {'despike': true, 'smooth_s': 5, "
            "'out_s': 100, 'speed': 2, 'simplify_m': 0.01}}"),
           "'process_rail': {'rail': 'big', 'steps': {'out_s': 100}}",
           "'delete_sequence': {'name': 'chase'}",
           "'list_sequences': {}",
           "'create_playback': {'name': 'p', 'source': 'cut'}",
           "'watch_playback': {'playback': 'p'}",
           "'watch_frames': {'playback': 'p', 'window': 4}",
           "'take_control': {'playback': 'p'}",
           "'command': {'playback': 'p', 'commands': [" + seeks + ", {'play': {}}]}",
           "'cancel': {'playback': 'p'}",
           "'nudge': {'playback': 'p', 'clear': true, 'nudge': {'pan_deg': 1, 'look_at': [0, 9, 0]}}",
           ("'report_timecode': {'source': 'ltc', 'timecode': '01:00:00:00', 'rate': 25, "
            "'at_ns': '1800000000000000000', 'stopped': true}"),
           "'get_house_time': {}",
           "'list_takes': {'playback': 'big'}",
           "'circle_take': {'playback': 'big', 'number': 1}",
           "'read_take': {'playback': 'big', 'number': 1, 'rate': 1000}",
           "'export_file': {'rail': 'big', 'take': 1, 'format': 'fbx', 'frame_rate': 1000}",
           "'export_file': {'rail': 'big', 'take': 1, 'format': 'json', 'frame_rate': 1000}",
           "'remove_take': {'playback': 'big', 'number': 1}",
           "'drive': {'playback': 'big', 'playhead': {'nearest': {'position': [0, 9, 0]}}}",
           "'release_control': {'playback': 'p'}",
           "'get_playback': {'playback': 'p'}",
           "'list_playbacks': {}",
           "'preview_rail': {'edit': " + edit + "}",
           "'edit_rail': " + edit,
           "'get_rail': {'name': 'big', 'whole': true, 'outline': true}",
           ("'edit_rail': {'name': 'big', 'key': 5, 'amendments': [{'fields': ['lens.f_stop'], 'from': "
            "{'rail': {}}, 'to': {'rail': {'lens': {'f_stop': 4}}}}]}"),
           "'select': {'name': 'big', 'id': 9}",
           "'add_note': {'name': 'big', 'note': {'id': 1, 'text': '" + std::string(1000, 'x') + "'}}",
           "'list_notes': {'name': 'big'}",
           "'remove_note': {'name': 'big', 'id': 1}",
           "'export_file': {'rail': 'big', 'format': 'csv', 'frame_rate': 1}",
           "'export_file': {'rail': 'big', 'format': 'gltf', 'frame_rate': 1}",
           "'label_revision': {'name': 'big', 'revision': 1, 'label': 'good'}",
           "'list_revisions': {'name': 'big'}",
           "'revert': {'name': 'big', 'revision': 1}",
           "'get_set': {}",
           "'add_output': {'output': {'name': 'o', 'playback': 'p', 'destination': 'freed://127.0.0.1:9'}}",
           "'set_output': {'output': {'name': 'o', 'delay_ms': 5}}",
           "'list_outputs': {}",
           "'remove_output': {'name': 'o'}",
           "'get_status': {}",
           "'get_cluster': {}",
           "'backup': {}",
           "'acknowledge': {'subscription': 3}",
           "'unsubscribe': {'subscription': 3}",
           "'delete_playback': {'playback': 'p'}",
           "'delete_sequence': {'name': 'cut'}",
           "'delete_rail': {'name': 'other'}"}) {
    requests.push_back(request(json));
  }
  return requests;
}

TEST_F(Costs, EveryCallRunsInItsPlaceAndWithinItsMemory) {
  start_with_big_rail();
  LocalClient client(*service);
  client.call(command("big", "{'configure': {'set': {'slate': 'A'}}}, {'play': {}}"));
  run_for(5);
  client.call(command("big", "{'pause': {}}"));
  run_for(1);
  std::set<const Call*> walked;
  for (const v1::ClientMessage& asked : costly_requests()) {
    const Call& call = *find_call(asked);
    SCOPED_TRACE(v1::ClientMessage::descriptor()->FindFieldByNumber(call.request)->name());
    walked.insert(&call);
    const std::string bytes = asked.SerializeAsString();
    // Protobuf builds a file's descriptors at their first use.
    ASSERT_GT(asked.SpaceUsedLong(), 0U);
    used.clear();
    count_against(service->show().account);
    client.session().receive(bytes);
    const std::size_t allocations_on_the_door = heap().allocations;
    jobs().settle();
    const std::int64_t uncharged_bytes = heap().peak_bytes;
    for (const v1::ServerMessage& answer : client.drain()) EXPECT_EQ(answer.error().message(), "");

    EXPECT_LT(allocations_on_the_door, 400U);
    const bool on_the_door = call.place == ThreadKind::kAhead || call.place == ThreadKind::kDoor;
    EXPECT_TRUE(call.costlier != nullptr ||
                (on_the_door ? used.empty() : std::ranges::count(used, call.place) > 0));
    // The one transport thread, and the one sequencer as it answers, take theirs outside the account.
    const bool charged =
        !used.empty() && (used.back() == ThreadKind::kReader || used.back() == ThreadKind::kLong);
    EXPECT_LT(uncharged_bytes, (charged ? 0 : call.kib * 1024) + 300'000);
  }
  // These two are for a cluster's nodes alone.
  for (const char* json : {"'node_beat': {}", "'watch_node': {}"}) {
    walked.insert(find_call(request(json)));
    EXPECT_THAT(client.call(request(json)).error().message(), HasSubstr("no node of a cluster"));
  }
  EXPECT_EQ(walked.size(), all_calls().size());
  EXPECT_EQ(bytes(Use::kWork), 0U);
}

TEST_F(Costs, WhatSearchesOrBakesLeavesTheDoor) {
  start_with_big_rail();
  const std::string nearest = "{'nearest': {'position': [0, 9, 0]}}";
  const std::map<std::string, std::vector<ThreadKind>> cases{
      {"'sample': {'rail': 'big', 'revision': 2, 'playhead': {'time_s': 1}}", {}},
      {"'sample': {'rail': 'big', 'playhead': " + nearest + "}", {ThreadKind::kReader}},
      {"'sample': {'rail': 'big', 'revision': 1, 'playhead': {'time_s': 1}}", {ThreadKind::kLong}},
      {"'sample_batch': {'rail': 'big', 'playheads': [" + repeated(nearest, 9) + "]}", {ThreadKind::kLong}},
      {"'flatten_rail': {'rail': 'big', 'revision': 1, 'tolerance_m': 1}", {ThreadKind::kLong}}};
  LocalClient client(*service);
  for (const auto& [json, places] : cases) {
    used.clear();
    EXPECT_EQ(client.call(request(json)).error().message(), "");
    EXPECT_EQ(used, places) << json;
  }
}

TEST_F(Costs, AClientThatLeavesTakesItsWorkAlongButItsEditCommits) {
  start_with_big_rail();
  jobs().held = true;
  LocalClient(*service).send(request("'check_rail': {'rail': 'big'}"));
  EXPECT_EQ(jobs().workers.size(), 0U);
  LocalClient(*service).send(put_request(wiggly_rail("other", 500)));
  jobs().held = false;
  jobs().settle();
  EXPECT_TRUE(service->show().catalog.find("other"));
  EXPECT_EQ(bytes(Use::kMessages), 0U);
}

TEST_F(Costs, WorkEndsAtItsDeadlineAndWhenTheDaemonStops) {
  start_with_big_rail({.work_s = 5});
  LocalClient client(*service);
  const auto check_after = [&](const std::function<void()>& meanwhile) {
    jobs().held = true;
    client.send(request("'check_rail': {'rail': 'big'}"));
    meanwhile();
    jobs().held = false;
    jobs().settle();
    return client.receive().error();
  };
  EXPECT_EQ(check_after([&] { clock.set(clock.now_ns() + 4 * kNanosPerSecond); }).reason(), "");
  const v1::Error late = check_after([&] { clock.set(clock.now_ns() + 6 * kNanosPerSecond); });
  EXPECT_EQ(late.reason(), "TIMED_OUT");
  EXPECT_THAT(late.message(), HasSubstr("--work-timeout-s"));
  EXPECT_EQ(check_after([&] { service->halt(); }).reason(), "SHUTTING_DOWN");
}

TEST_F(Costs, ABakeThatCannotFitIsRefusedBeforeItHasTakenTheMemory) {
  start({.rail_memory_bytes = kMib});
  LocalClient client(*service);
  const std::string put = put_request(wiggly_rail("a", 100'000)).SerializeAsString();
  heap() = {};
  client.session().receive(put);
  jobs().settle();
  EXPECT_LT(heap().peak_bytes, service->show().account.most_bytes());
  EXPECT_THAT(client.receive().error().message(), HasSubstr("--max-rail-memory-bytes"));
}

TEST_F(Costs, EditsToAPlayingRailKeepNoMoreBakesThanFit) {
  start_with_big_rail({.rail_memory_bytes = 32 * kMib});
  LocalClient client(*service);
  client.call(command("big", "{'play': {}}"));
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(client.call(put_request(wiggly_rail("big", kBigPoints, i))).error().message(), "");
    EXPECT_LE(service->show().account.bytes(), service->show().account.most_bytes());
    run_for(0.2);
  }
}

TEST_F(Costs, ViewersWhoReadNothingLeaveRoomForTheOperator) {
  tokens = {{"view-token"}, {"control-token"}};
  start_with_big_rail({.rail_memory_bytes = 32 * kMib});
  const auto join = [&](const char* token) {
    auto client = std::make_unique<LocalClient>(*service);
    client->call(request(fmt::format("'hello': {{'token': '{}'}}", token)));
    return client;
  };
  std::vector<std::unique_ptr<LocalClient>> viewers;
  for (int i = 0; i < 30; ++i) viewers.emplace_back(join("view-token"))->send(batch_request("big", 4096));
  EXPECT_LE(bytes(Use::kViewersMessages), service->show().account.most_bytes() / 4);
  EXPECT_THAT(viewers.back()->receive().error().message(), HasSubstr("--max-rail-memory-bytes"));
  EXPECT_TRUE(join("control-token")->call(batch_request("big", 4096)).has_sample_batch());
  viewers.clear();
  EXPECT_EQ(bytes(Use::kViewersMessages), 0U);
}

TEST_F(Costs, SubscriptionsShareABudgetOfWhichViewersLeaveSome) {
  tokens = {{"view-token"}, {"control-token"}};
  start({.distinct_frames = 800, .sent_frames = 1600});
  service->preload({bake(line_rail("a", 10))});
  LocalClient viewer(*service);
  LocalClient desk(*service);
  viewer.call(request("'hello': {'token': 'view-token'}"));
  desk.call(request("'hello': {'token': 'control-token'}"));
  const auto watch = [](LocalClient& client, int offset_m) {
    const auto json = fmt::format(
        "'watch_frames': {{'playback': 'a', 'rate': {{'numerator': 100}}, 'offset_m': {}}}", offset_m);
    return client.call(request(json)).error().message();
  };
  for (int i = 0; i < 7; ++i) EXPECT_EQ(watch(viewer, i), "");
  EXPECT_THAT(watch(viewer, 7), HasSubstr("--max-distinct-frames"));
  for (int i = 0; i < 7; ++i) EXPECT_EQ(watch(viewer, i), "");
  EXPECT_THAT(watch(viewer, 0), HasSubstr("--max-sent-frames"));
  EXPECT_EQ(watch(desk, 7), "");
  viewer.call(request("'unsubscribe': {'subscription': 1}"));
  viewer.call(request("'unsubscribe': {'subscription': 2}"));
  run_for(0.01);
  EXPECT_EQ(watch(viewer, 1), "");
}

TEST_F(Costs, AStateStaysSmallHoweverManyVersionsASequenceHas) {
  start();
  service->preload({bake(line_rail("a", 10))});
  const auto put = request("'put_sequence': {'sequence': {'name': 'cut', 'shots': [" +
                           repeated("{'rail': 'a'}", 1000) + "]}}");
  LocalClient client(*service);
  client.call(put);
  client.call(command("cut", "{'play': {}}"));
  for (int i = 0; i < 100; ++i) {
    ASSERT_TRUE(client.call(put_request(line_rail("a", 11 + i))).has_put_rail());
    run_for(0.06);
  }
  client.send(request("'watch_playback': {'playback': 'cut'}"));
  const v1::ServerMessage state = client.drain().back();
  EXPECT_GT(state.state().legs_size(), 1);
  EXPECT_LT(state.ByteSizeLong(), kMib + kMib / 4);
}

}  // namespace
}  // namespace camrail::test
