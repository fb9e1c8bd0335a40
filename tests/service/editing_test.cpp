#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Editing : public ServiceTest {
 protected:
  void SetUp() override {
    start({}, {.revisions = 2});
    service->preload({bake(line_rail("a", 20, 3))});
  }

  v1::ServerMessage call(const v1::ClientMessage& message) { return LocalClient(*service).call(message); }

  v1::ServerMessage edit(int expected, const std::string& edits) {
    return call(request("'edit_rail': {'name': 'a', 'expected_revision': " + std::to_string(expected) +
                        ", 'edits': [" + edits + "]}"));
  }

  std::vector<double> ys() {
    const v1::ServerMessage answer = call(request("'get_rail': {'name': 'a'}"));
    std::vector<double> found;
    for (const v1::Point& point : answer.get_rail().rail().points()) found.push_back(point.position().y());
    return found;
  }

  std::vector<std::uint64_t> kept() {
    const v1::ServerMessage answer = call(request("'list_revisions': {'name': 'a'}"));
    std::vector<std::uint64_t> found;
    for (const v1::Revision& revision : answer.list_revisions().revisions())
      found.push_back(revision.revision());
    return found;
  }
};

TEST_F(Editing, SeveralPointEditsMakeOneRevisionAndSeeEachOther) {
  const auto answer = edit(1,
                           "{'index': 1, 'insert': [0, 5]}, {'index': 2, 'remove': {}}, "
                           "{'index': 2, 'replace': [0, 30]}, {'index': 3, 'insert': [0, 40]}");
  EXPECT_EQ(answer.edit_rail().info().revision(), 2U);
  EXPECT_THAT(ys(), ElementsAre(0, 5, 30, 40));
}

TEST_F(Editing, ARefusedEditChangesNothing) {
  EXPECT_EQ(edit(7, "{'index': 0, 'remove': {}}").error().reason(), "REVISION_CONFLICT");
  EXPECT_EQ(edit(1, "{'index': 0, 'remove': {}}, {'index': 2, 'remove': {}}").error().field(),
            "edits[1].index");
  EXPECT_EQ(edit(1, "{'index': 0}").error().field(), "edits[0]");
  EXPECT_EQ(edit(1, "{'remove': {}}, {'remove': {}}, {'remove': {}}").error().field(), "points");
  EXPECT_EQ(call(request("'edit_rail': {'name': 'a', 'edits': [{'remove': {}}]}")).error().field(),
            "expected_revision");
  EXPECT_THAT(ys(), ElementsAre(0, 10, 20));
}

TEST_F(Editing, ALabelKeepsARevisionThatWouldBePruned) {
  EXPECT_EQ(call(request("'label_revision': {'name': 'a', 'label': 'approved'}")).label_revision().revision(),
            1U);
  for (int i = 0; i < 4; ++i) call(put_request(line_rail("a", 1)));
  EXPECT_THAT(kept(), ElementsAre(5, 4, 1));
  EXPECT_EQ(call(request("'label_revision': {'name': 'a', 'revision': 3, 'label': 'x'}")).error().reason(),
            "REVISION_NOT_FOUND");
  call(request("'label_revision': {'name': 'a', 'revision': 1}"));
  call(put_request(line_rail("a", 1)));
  EXPECT_THAT(kept(), ElementsAre(6, 5));
}

TEST_F(Editing, RevertStoresAnEarlierRevisionAsTheNewest) {
  call(put_request(line_rail("a", 1)));
  EXPECT_EQ(call(request("'revert': {'name': 'a', 'revision': 1, 'expected_revision': 1}")).error().reason(),
            "REVISION_CONFLICT");
  EXPECT_EQ(call(request("'revert': {'name': 'a', 'revision': 1}")).revert().rail().revision(), 3U);
  EXPECT_THAT(ys(), ElementsAre(0, 10, 20));
}

TEST_F(Editing, RevertBringsBackADeletedRailAndSequenceAfterARestart) {
  call(request("'put_sequence': {'sequence': {'name': 's', 'shots': [{'rail': 'a'}]}}"));
  call(request("'delete_sequence': {'name': 's'}"));
  call(request("'delete_rail': {'name': 'a'}"));
  start();
  EXPECT_TRUE(call(request("'list_revisions': {'name': 'a'}")).list_revisions().deleted());
  EXPECT_THAT(call(request("'revert': {'name': 's'}")).error().message(), HasSubstr("no rail named \"a\""));
  EXPECT_EQ(call(request("'revert': {'name': 'a'}")).revert().rail().revision(), 2U);
  EXPECT_NEAR(call(request("'revert': {'name': 's'}")).revert().sequence().duration_s(), 20, 1e-9);
  EXPECT_EQ(call(request("'revert': {'name': 'never'}")).error().reason(), "RAIL_NOT_FOUND");
}

TEST_F(Editing, WatchersSeeTheChangesThatTheyAskedFor) {
  LocalClient all(*service);
  LocalClient one(*service);
  all.call(request("'watch_rails': {}"));
  one.call(request("'watch_rails': {'name': 'b'}"));
  edit(1, "{'index': 1, 'remove': {}}");
  call(put_request(line_rail("b", 1)));
  EXPECT_EQ(all.receive().change().rail().point_count(), 2U);
  EXPECT_EQ(all.receive().change().name(), "b");
  all.call(request("'unsubscribe': {'subscription': 1}"));
  call(request("'delete_rail': {'name': 'b'}"));
  EXPECT_TRUE(all.drain().empty());
  EXPECT_EQ(one.receive().change().rail().name(), "b");
  EXPECT_TRUE(one.receive().change().has_deleted());
}

}  // namespace
}  // namespace camrail::test
