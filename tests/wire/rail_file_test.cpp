#include "camrail/wire/rail_file.hpp"

#include <gmock/gmock.h>

#include "tests/support/temp_folder.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

using testing::AllOf;
using testing::HasSubstr;

v1::Rail read_rail_file(const std::filesystem::path& path) {
  return std::get<v1::Rail>(read_source_file(path, {.json_bytes = 100}));
}

TEST(RailFile, TheStemNamesARailThatHasNoName) {
  const test::TempFolder folder;
  EXPECT_EQ(read_rail_file(folder.write("my shot.v2.json", "{}")).name(), "my_shot.v2");
  EXPECT_EQ(read_rail_file(folder.write("other.json", R"({"name": "canyon"})")).name(), "canyon");
}

TEST(RailFile, EveryRefusalNamesTheFileAndTheCause) {
  const test::TempFolder folder;
  const auto refusal = [](const std::filesystem::path& path) {
    return failure_of([&] {
             const v1::Rail rail = read_rail_file(path);
             blaming_file(path, [&] { return bake(rail); });
           })
        .message();
  };
  EXPECT_THAT(refusal(folder.path() / "gone.json"), AllOf(HasSubstr("gone.json"), HasSubstr("No such file")));
  EXPECT_THAT(refusal(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal(folder.write("a.json", R"({"points": [null]})")),
              HasSubstr("a.json\": points[0] is null"));
  EXPECT_THAT(refusal(folder.write("b.json", R"({"points": [[0, 0], [0, 0]]})")),
              HasSubstr("b.json\": points"));
  EXPECT_THAT(refusal("/dev/zero"), HasSubstr("limit of 100 bytes"));
}

TEST(RailFile, AFileWithShotsIsReadAndFaultedAsASequence) {
  const test::TempFolder folder;
  const auto read = [&](const char* text) { return read_source_file(folder.write("scene 1.json", text)); };
  const auto refusal = [&](const char* text) { return failure_of([&] { read(text); }).message(); };
  EXPECT_EQ(std::get<v1::Sequence>(read(R"({"title": "A", "shots": []})")).name(), "scene_1");
  EXPECT_THAT(refusal(R"({"shots": [{"rail": "a", "in": 1}]})"), HasSubstr("shots[0] has the unknown key"));
  EXPECT_THAT(refusal(R"({"shots": [null]})"), HasSubstr("shots[0] is null"));
  EXPECT_THAT(refusal(R"({"points": [[0]]})"), HasSubstr("points[0]"));
}

}  // namespace
}  // namespace camrail
