#include <gtest/gtest.h>

#include "tests/fuzz/target.hpp"

namespace camrail::fuzz {
namespace {

// A seed that the schema or a reader has left behind would have the fuzzer test only its refusal.
TEST(FuzzTargets, AcceptTheirSeedsAndRefuseJunk) {
  for (const Target& target : all_targets()) {
    for (const std::string& seed : target.seeds())
      EXPECT_TRUE(target.run(seed)) << target.name << " refused " << testing::PrintToString(seed);
    EXPECT_FALSE(target.run(std::string(64, '?'))) << target.name;
  }
}

}  // namespace
}  // namespace camrail::fuzz
