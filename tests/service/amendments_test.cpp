#include <fmt/core.h>

#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

class Amendments : public ServiceTest {
 protected:
  void SetUp() override {
    start();
    service->preload({bake(line_rail("a", 30, 4))});
    ids = outline();
  }

  v1::ServerMessage call(const std::string& json) { return LocalClient(*service).call(request(json)); }

  static std::string amend(const std::string& amendments, int key = 0) {
    return fmt::format("'edit_rail': {{'name': 'a', 'key': {}, 'amendments': [{}]}}", key, amendments);
  }

  static std::string set(std::uint64_t id, const char* field, const char* from, const char* to) {
    return fmt::format("{{'id': {}, 'fields': ['{}'], 'from': {{'point': {}}}, 'to': {{'point': {}}}}}", id,
                       field, from, to);
  }

  std::vector<std::uint64_t> outline() {
    const v1::ServerMessage answer = call("'get_rail': {'name': 'a', 'outline': true}");
    std::vector<std::uint64_t> found;
    for (const v1::OutlineEntry& entry : answer.get_rail().outline()) found.push_back(entry.id());
    return found;
  }

  v1::Rail rail() { return call("'get_rail': {'name': 'a'}").get_rail().rail(); }

  std::vector<std::uint64_t> ids;
};

TEST_F(Amendments, FindTheirPointAndMergeByField) {
  call("'edit_rail': {'name': 'a', 'expected_revision': 1, 'edits': [{'index': 1, 'insert': [0, 5]}]}");
  call(amend(set(ids[2], "position.z", "[0, 20, 0]", "[0, 20, 5]")));
  EXPECT_EQ(call(amend(set(ids[2], "position.x", "[0, 20, 0]", "[7, 20, 0]"))).edit_rail().info().revision(),
            4U);
  const v1::Vec3 moved = rail().points(3).position();
  EXPECT_THAT((std::vector{moved.x(), moved.y(), moved.z()}), testing::ElementsAre(7, 20, 5));
}

TEST_F(Amendments, ConflictOnOneFieldAndThenChangeNothing) {
  call(amend(set(ids[1], "marker", "{}", "{'marker': 'theirs'}")));
  const v1::Error error = call(amend(set(ids[0], "roll_deg", "{}", "{'roll_deg': 0}") + "," +
                                     set(ids[1], "marker", "{}", "{'marker': 'mine'}")))
                              .error();
  EXPECT_EQ(error.reason(), "EDIT_CONFLICT");
  EXPECT_EQ(error.field(), "amendments[1].from.marker");
  EXPECT_FALSE(rail().points(0).has_roll_deg());
  EXPECT_EQ(call(amend(fmt::format("{{'id': {}, 'from': {{'point': [0, 10]}}}}", ids[1]))).error().reason(),
            "EDIT_CONFLICT");
  EXPECT_EQ(call(amend(set(1, "marker", "{}", "{}"))).error().field(), "amendments[0].id");
  EXPECT_EQ(call(amend(set(ids[0], "colour", "{}", "{}"))).error().field(), "amendments[0].fields");
}

TEST_F(Amendments, AnOvertakenOneMergesAndARacingRetryCountsOnce) {
  LocalClient one(*service);
  LocalClient other(*service);
  LocalClient retry(*service);
  const std::string add =
      amend(fmt::format("{{'id': 77, 'after': {}, 'to': {{'point': [1, 5]}}}}", ids[0]), 9);
  jobs().held = true;
  one.send(request(amend(set(ids[3], "position.z", "[0, 30]", "[0, 30, 2]"))));
  other.send(request(add));
  retry.send(request(add));
  while (jobs().workers.size() > 0) jobs().workers.run();
  jobs().held = false;
  jobs().settle();
  EXPECT_EQ(other.drain().at(0).edit_rail().info().revision(), 3U);
  EXPECT_TRUE(retry.drain().at(0).edit_rail().repeated());
  EXPECT_THAT(outline(), testing::ElementsAre(ids[0], 77, ids[1], ids[2], ids[3]));
  EXPECT_EQ(rail().points(4).position().z(), 2);
}

TEST_F(Amendments, IdsAndKeysOutlastACrashAndAPut) {
  const std::string add = amend("{'id': 77, 'to': {'point': [0, -9]}}", 9);
  call(add);
  crash();
  start();
  EXPECT_TRUE(call(add).edit_rail().repeated());
  call("'put_rail': {'rail': {'name': 'a', 'points': [[0, 20], [0, -9], [0, 0], [3, 10], [0, 30]]}}");
  const std::vector<std::uint64_t> after = outline();
  EXPECT_THAT(after,
              testing::ElementsAre(ids[2], 77, ids[0], testing::Not(testing::AnyOfArray(ids)), ids[3]));
  EXPECT_TRUE(call(add).edit_rail().repeated());
}

TEST_F(Amendments, SetAndClearSettings) {
  const std::string before = rail().SerializeAsString();
  const auto stop = [](const char* from, const char* to) {
    return amend(
        fmt::format("{{'fields': ['lens.f_stop'], 'from': {{'rail': {}}}, 'to': {{'rail': {}}}}}", from, to));
  };
  call(stop("{}", "{'lens': {'f_stop': 4, 'focal_length_mm': 9}}"));
  EXPECT_TRUE(rail().lens().f_stop() == 4 && !rail().lens().has_focal_length_mm());
  call(stop("{'lens': {'f_stop': 4}}", "{}"));
  EXPECT_EQ(rail().SerializeAsString(), before);
  EXPECT_EQ(call(amend("{'fields': ['name'], 'from': {'rail': {}}, 'to': {'rail': {}}}")).error().reason(),
            "INVALID_FIELD");
}

}  // namespace
}  // namespace camrail::test
