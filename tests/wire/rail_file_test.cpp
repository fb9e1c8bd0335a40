#include "camrail/wire/rail_file.hpp"

#include <gmock/gmock.h>

#include "tests/support/temp_folder.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(RailFile, TheStemNamesARailThatHasNoName) {
  const test::TempFolder folder;
  EXPECT_EQ(read_rail_file(folder.write("my shot.v2.json", "{}")).name(), "my_shot.v2");
  EXPECT_EQ(read_rail_file(folder.write("other.json", R"({"name": "canyon"})")).name(), "canyon");
}

TEST(RailFile, EveryRefusalNamesTheFileAndTheCause) {
  const test::TempFolder folder;
  const auto refusal = [](const std::filesystem::path& path) {
    return failure_of([&] { bake_rail_file(path, {.json_bytes = 100}); }).message();
  };
  EXPECT_THAT(refusal(folder.path() / "gone.json"), AllOf(HasSubstr("gone.json"), HasSubstr("No such file")));
  EXPECT_THAT(refusal(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal(folder.write("a.json", R"({"alpha": null})")), HasSubstr("a.json\": alpha is null"));
  EXPECT_THAT(refusal(folder.write("b.json", R"({"points": [[0, 0]]})")), HasSubstr("b.json\": points"));
  EXPECT_THAT(refusal("/dev/zero"), HasSubstr("limit of 100 bytes"));
}

}  // namespace
}  // namespace camrail
