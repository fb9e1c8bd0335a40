#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

class PutAll : public ServiceTest {
 protected:
  PutAll() { start(); }

  /// A straight rail that lasts as many seconds as it has metres.
  static std::string straight(const std::string& name, int metres) {
    return "{'name': '" + name + "', 'points': [[0, 0], [0, " + std::to_string(metres) + "]]}";
  }

  v1::ServerMessage put(const std::string& rails, const std::string& sequences = "",
                        const std::string& more = "") {
    return LocalClient(*service).call(
        request("'put_all': {'rails': [" + rails + "], 'sequences': [" + sequences + "]" + more + "}"));
  }

  std::uint64_t revision(const std::string& name) {
    const DocumentPtr document = service->show().catalog.find(name);
    return document ? document->revision() : 0;
  }

  const std::string cut = "{'name': 'cut', 'shots': [{'rail': 'a'}, {'rail': 'b'}]}";
};

TEST_F(PutAll, StoresASequenceWithItsRailsInOneCommit) {
  const int before = store->commits;
  const v1::PutAllResponse stored = put(straight("a", 3) + "," + straight("b", 4), cut).put_all();
  EXPECT_EQ(store->commits, before + 1);
  EXPECT_EQ(stored.rails(1).name(), "b");
  EXPECT_NEAR(stored.sequences(0).duration_s(), 7, 1e-9);
  start();
  EXPECT_EQ(revision("cut"), 1U);
}

TEST_F(PutAll, StoresNoneIfAnyIsRefusedAndNamesTheEntry) {
  const std::string good = straight("a", 3);
  EXPECT_EQ(put(good + ", {'name': 'b', 'points': [[0, 0], {}]}").error().field(),
            "rails[1].points[1].position");
  EXPECT_EQ(put(good + "," + good).error().field(), "rails[1].name");
  const v1::Error lacking = put(good, cut).error();
  EXPECT_EQ(lacking.reason(), "RAIL_NOT_FOUND");
  EXPECT_EQ(lacking.field(), "sequences[0].shots[1].rail");
  store->full = true;
  EXPECT_EQ(put(good + "," + straight("b", 4), cut).error().reason(), "STORAGE_FAILED");
  EXPECT_EQ(revision("a"), 0U);
  EXPECT_EQ(put("").error().field(), "rails");
}

TEST_F(PutAll, CountsItsEntriesTogetherAgainstALimit) {
  start({.rails = 2});
  EXPECT_EQ(put(straight("a", 1) + "," + straight("b", 1) + "," + straight("c", 1)).error().field(),
            "rails[2]");
  EXPECT_EQ(put(straight("a", 1) + "," + straight("b", 1)).put_all().rails_size(), 2);
}

TEST_F(PutAll, AStoredSequenceSeesAllItsRailsChangeAtOnce) {
  put(straight("a", 3) + "," + straight("b", 4), cut);
  LocalClient watcher(*service);
  watcher.call(request("'watch_rails': {'name': 'cut'}"));
  put(straight("a", 30) + "," + straight("b", 40));
  const std::vector<v1::ServerMessage> changes = watcher.drain();
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_NEAR(changes[0].change().sequence().duration_s(), 70, 1e-9);
}

TEST_F(PutAll, SkipsWhatIsStoredJustSoOnlyIfAsked) {
  put(straight("a", 3) + "," + straight("b", 4), cut);
  const v1::PutAllResponse again =
      put(straight("a", 3) + "," + straight("b", 5), cut, ", 'skip_unchanged': true").put_all();
  EXPECT_THAT(again.unchanged(), testing::ElementsAre("a", "cut"));
  EXPECT_EQ(revision("a") + revision("b") + revision("cut"), 4U);
  put(straight("a", 3));
  EXPECT_EQ(revision("a"), 2U);
}

}  // namespace
}  // namespace camrail::test
