#include "camrail/v1/check.pb.h"
#include "tests/cli/helpers.hpp"
#include "tests/support/doors.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail::test {
namespace {

using testing::ContainsRegex;

class CheckCommand : public DoorTest {
 protected:
  TempFolder folder;
  /// Its speed is 6τ(1 − τ) × 10 m/s.
  std::string fast = folder.write("fast.json", R"({"points": [[0, 0], [100, 0]],
      "timing": {"duration_s": 10, "ease": "ease_in_out"}, "limits": {"speed_mps": 12.6}})");
  std::string corner = folder.write("corner.json", R"({"curve": "linear", "points": [[0, 0], [4, 0], [4, 4]],
      "limits": {"accel_mps2": 5}})");
};
CAMRAIL_ON_BOTH_DOORS(CheckCommand);

TEST_P(CheckCommand, ReportsABreachAlikeForAFileAndAStoredRail) {
  output_of({"put", fast, "--server", address()});
  const Outcome stored = run_camrail({"check", "fast", "--server", address()});
  EXPECT_EQ(stored.status, 1);
  EXPECT_THAT(stored.err, ContainsRegex("fast has 1 breach of its limits"));
  EXPECT_THAT(stored.out, ContainsRegex("\nspeed_mps +12.600 +15.000 +3.000 +7.000 +21.600 +78.400\n"));
  EXPECT_THAT(stored.out, ContainsRegex("shortest duration within the limits: 11.905 s"));
  EXPECT_EQ(run_camrail({"check", fast}).out, stored.out);
  EXPECT_THAT(output_of({"check", folder.write("dolly.json", kDolly)}), ContainsRegex("\nspeed_mps +2.000 "));
  expect_failure({"check", "absent", "--server", address()}, 1, "absent");
}

TEST_P(CheckCommand, LeavesAnUnboundedValueOutOfJson) {
  output_of({"put", corner, "--server", address()});
  const auto checked = from_json<v1::CheckRailResponse>(
      run_camrail({"check", "corner", "--format", "json", "--server", address()}).out);
  EXPECT_EQ(checked.revision(), 1);
  ASSERT_EQ(checked.breaches_size(), 1);
  EXPECT_EQ(checked.breaches(0).quantity(), v1::QUANTITY_ACCEL_MPS2);
  EXPECT_FALSE(checked.breaches(0).has_value());
  EXPECT_EQ(checked.peaks(1).unbounded_at(0).distance_m(), 4);
  EXPECT_FALSE(checked.has_shortest_duration_s());
}

}  // namespace
}  // namespace camrail::test
