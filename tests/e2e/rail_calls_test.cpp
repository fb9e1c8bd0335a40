#include <gmock/gmock.h>

#include <atomic>
#include <set>
#include <thread>

#include "camrail/client/client.hpp"
#include "tests/support/doors.hpp"
#include "tests/support/messages.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class RailCalls : public DoorTest {
 protected:
  Client client{address()};
};
CAMRAIL_ON_BOTH_DOORS(RailCalls);

TEST_P(RailCalls, PutsSamplesListsAndDeletes) {
  EXPECT_NEAR(client.put(line_rail("a", 10)).length_m(), 10, 1e-12);
  const v1::Frame frame = client.sample("a", at_distance(4), {.space = v1::SPACE_UNREAL});
  EXPECT_NEAR(frame.position().x(), 400, 1e-9);
  EXPECT_EQ(frame.rail(), "a");
  EXPECT_EQ(frame.revision(), 1U);
  EXPECT_EQ(client.list().size(), 1U);
  client.remove("a");
  EXPECT_TRUE(client.list().empty());
  EXPECT_EQ(error_of([&] { client.sample("a", at_distance(4)); }).reason(), "RAIL_NOT_FOUND");
}

TEST_P(RailCalls, AnExpectedRevisionRefusesALostUpdate) {
  EXPECT_EQ(client.put(line_rail("a", 1), 0).revision(), 1U);
  EXPECT_EQ(error_of([&] { client.put(line_rail("a", 2), 0); }).reason(), "REVISION_CONFLICT");
  EXPECT_EQ(client.put(line_rail("a", 3), 1).revision(), 2U);
  EXPECT_THAT(error_of([&] { client.put(line_rail("a", 4), 1); }).message(), HasSubstr("is at revision 2"));
  EXPECT_EQ(error_of([&] { client.remove("a", 1); }).reason(), "REVISION_CONFLICT");
  EXPECT_NEAR(client.info("a").length_m(), 3, 1e-12);
}

TEST_P(RailCalls, OnlyOneOfManyRacingEditsWins) {
  client.put(line_rail("a", 1));
  std::atomic<int> wins = 0;
  {
    std::vector<std::jthread> editors;
    editors.reserve(6);
    for (int i = 0; i < 6; ++i) {
      editors.emplace_back([&] {
        wins += error_of([&] { Client(address()).put(line_rail("a", 2, 300), 1); }).reason().empty() ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(wins, 1);
}

TEST_P(RailCalls, APipelinedSampleSeesThePutBeforeIt) {
  for (int length = 1; length <= 20; ++length) {
    client.send(put_request(line_rail("a", length)));
    client.send(sample_request("a", at_fraction(1)));
  }
  for (int length = 1; length <= 20; ++length) {
    EXPECT_TRUE(client.receive(kPatience).value().has_put_rail());
    EXPECT_NEAR(client.receive(kPatience).value().sample().position().y(), length, 1e-9);
  }
}

TEST_P(RailCalls, ReplacingARailUnderAStreamNeverMixesRevisions) {
  constexpr int kRevisions = 30;
  client.put(line_rail("a", 1));
  Client editor(address());
  std::uint64_t seen = 1;
  // Revision n is n metres long.
  for (int length = 2; length <= kRevisions; ++length) {
    editor.send(put_request(line_rail("a", length)));
    while (seen < static_cast<std::uint64_t>(length)) {
      const v1::SampleBatchResponse batch = client.call(batch_request("a", 300)).sample_batch();
      ASSERT_GE(batch.frames(0).revision(), seen);
      seen = batch.frames(0).revision();
      for (const v1::Frame& frame : batch.frames()) {
        ASSERT_NEAR(frame.position().y(), frame.fraction() * static_cast<double>(seen), 1e-9);
      }
    }
  }
}

TEST_P(RailCalls, TheLargestRailComesBackWholeInPages) {
  const v1::Rail rail = line_rail("long", 1000, 100'000);
  client.put(rail);
  EXPECT_TRUE(client.get("long").rail().SerializeAsString() == rail.SerializeAsString());
  EXPECT_EQ(client.export_bezier("long").control_points_size(), 3 * 99'999 + 1);
  EXPECT_EQ(client.flatten("long", 0.01).vertices_size(), 100'000);
}

TEST_P(RailCalls, ListsMoreRailsThanOnePageHolds) {
  for (int i = 0; i < 101; ++i) client.put(line_rail("rail" + std::to_string(i), 1));
  std::set<std::string> names;
  for (const v1::RailInfo& info : client.list()) EXPECT_TRUE(names.insert(info.name()).second);
  EXPECT_EQ(names.size(), 101U);
}

TEST_P(RailCalls, TheLargestBatchFitsAStockGrpcClient) {
  const std::string name(128, 'n');
  v1::Rail rail = line_rail(name, 10, 5);
  rail.set_curve(v1::CURVE_NATURAL);
  *rail.mutable_points(2)->mutable_position() = [] {
    v1::Vec3 off_axis;
    off_axis.set_x(3);
    off_axis.set_z(2);
    return off_axis;
  }();
  client.put(rail);
  EXPECT_LT(client.call(batch_request(name, 4096)).ByteSizeLong(), 4U << 20U);
  EXPECT_EQ(error_of([&] { client.call(batch_request(name, 4097)); }).reason(), "LIMIT_EXCEEDED");
}

}  // namespace
}  // namespace camrail::test
