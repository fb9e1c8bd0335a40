#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

using ServiceLimits = ServiceTest;

TEST_F(ServiceLimits, RefusesOnePointTooMany) {
  start({.points_per_rail = 5});
  LocalClient client(*service);
  EXPECT_TRUE(client.call(put_request(line_rail("a", 1, 5))).has_put_rail());
  const v1::Error error = client.call(put_request(line_rail("a", 1, 6))).error();
  EXPECT_EQ(error.reason(), "LIMIT_EXCEEDED");
  EXPECT_EQ(error.field(), "points");
}

TEST_F(ServiceLimits, RefusesOneRailTooManyButStillReplaces) {
  start({.rails = 1});
  LocalClient client(*service);
  EXPECT_TRUE(client.call(put_request(line_rail("a", 1))).has_put_rail());
  EXPECT_THAT(client.call(put_request(line_rail("b", 1))).error().message(), HasSubstr("limit of 1 rails"));
  EXPECT_TRUE(client.call(put_request(line_rail("a", 2))).has_put_rail());
}

TEST_F(ServiceLimits, RefusesARailThatDoesNotFitInMemory) {
  const std::size_t one = bake(line_rail("a", 1, 500)).memory_bytes;
  start({.rail_memory_bytes = one * 3 / 2});
  LocalClient client(*service);
  EXPECT_TRUE(client.call(put_request(line_rail("a", 1, 500))).has_put_rail());
  EXPECT_THAT(client.call(put_request(line_rail("b", 1, 500))).error().message(),
              HasSubstr("bytes of memory"));
  EXPECT_TRUE(client.call(put_request(line_rail("a", 1, 500))).has_put_rail());
}

TEST_F(ServiceLimits, LoadsWhatWasStoredUnderHigherLimits) {
  start();
  service->preload({bake(line_rail("a", 1, 10))});
  start({.points_per_rail = 2, .rails = 0});
  EXPECT_EQ(service->show().catalog.find("a")->rail->info.point_count(), 10U);
}

TEST_F(ServiceLimits, RefusesOneConnectionTooManyUntilAnotherCloses) {
  start({.connections = 1});
  {
    const LocalClient first(*service);
    EXPECT_EQ(error_of([&] { const LocalClient second(*service); }).reason(), "TOO_MANY_CONNECTIONS");
  }
  EXPECT_NO_THROW(const LocalClient third(*service));
}

TEST_F(ServiceLimits, StopsTakingInputWhileTooMuchIsUnsent) {
  start({.unsent_bytes = 2000});
  service->preload({bake(line_rail("a", 1))});
  LocalClient client(*service);
  std::uint64_t sent = 0;
  while (client.session().wants_input() && sent < 1000)
    client.send(sample_request("a", at_fraction(1), ++sent));
  EXPECT_LT(sent, 20U);
  for (std::uint64_t id = 1; id <= sent; ++id) EXPECT_EQ(client.receive().id(), id);
  EXPECT_TRUE(client.session().wants_input());
}

}  // namespace
}  // namespace camrail::test
