#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <stdexcept>

#include "camrail/document/framing.hpp"
#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

/// Moves up to `most` bytes from the front of `stream` into `reader`.
void feed(FrameReader& reader, std::string_view& stream, std::size_t most) {
  const std::span<char> room = reader.room();
  const std::size_t count = stream.copy(room.data(), std::min(room.size(), most));
  reader.filled(count);
  stream.remove_prefix(count);
}

TEST(Framing, TheLengthIsFourBytesBigEndian) {
  std::string stream;
  append_framed(stream, std::string(0x0102, 'a'));
  EXPECT_EQ(stream, "\0\0\x01\x02"s + std::string(0x0102, 'a'));
}

TEST(Framing, MessagesSurviveAnyCuttingOfTheStream) {
  std::mt19937 random(5);
  std::vector<std::string> sent;
  std::string stream;
  for (int i = 0; i < 200; ++i) {
    sent.emplace_back(random() % (i % 10 == 0 ? 40'000 : 6), static_cast<char>(i));
    append_framed(stream, sent.back());
  }
  FrameReader reader(40'000);
  std::vector<std::string> received;
  for (std::string_view rest = stream; !rest.empty();) {
    feed(reader, rest, 1 + random() % (random() % 4 == 0 ? 9000 : 5));
    while (const auto message = reader.next()) received.emplace_back(*message);
  }
  EXPECT_TRUE(received == sent);
  EXPECT_FALSE(reader.mid_message());
}

TEST(Framing, ALengthIsJudgedAtOnceAndTakesNoMemory) {
  constexpr std::size_t kLimit = 0x01000000;
  std::string_view at_limit("\x01\0\0\0", 4);
  FrameReader waiting(kLimit);
  feed(waiting, at_limit, 4);
  EXPECT_EQ(waiting.next(), std::nullopt);
  EXPECT_TRUE(waiting.mid_message());
  EXPECT_LT(waiting.room().size(), kLimit / 100);

  std::string_view over_limit("\x01\0\0\x01", 4);
  FrameReader refusing(kLimit);
  feed(refusing, over_limit, 4);
  EXPECT_EQ(failure_of([&] { refusing.next(); }).reason(), "MESSAGE_TOO_LARGE");
}

std::string name_refusal(const std::string& name) {
  return failure_of([&] { check_name(name, "name"); }).message();
}

TEST(Names, MayHoldAnyScript) {
  for (const std::string& name : {"Take_2-b.v3"s, "峡谷"s, "é"s, std::string(128, 'a')}) {
    EXPECT_EQ(name_refusal(name), "");
  }
}

TEST(Names, ARefusalGivesTheRuleOrANameThatWorks) {
  EXPECT_EQ(name_refusal(""), "name is missing");
  EXPECT_THAT(name_refusal(std::string(129, 'a')), HasSubstr("the limit is 128"));
  EXPECT_THAT(name_refusal("my shot/1"), HasSubstr(R"(try "my_shot_1")"));
  EXPECT_THAT(name_refusal(".hidden"), HasSubstr(R"(try "_hidden")"));
  EXPECT_THAT(name_refusal("a\xC2\x9B"), HasSubstr(R"(try "a_")"));
}

TEST(Names, AStemIsCutBetweenCharactersAndLosesBrokenBytes) {
  EXPECT_EQ(name_from_stem(std::string(127, 'a') + "é"), std::string(127, 'a'));
  EXPECT_EQ(name_from_stem("caf\xE9"), "caf_");
}

TEST(Errors, QuotedTextIsEscapedAndCutBetweenCharacters) {
  EXPECT_EQ(in_quotes("a\n\x1b\"é"), R"("a\n\x1b\"é")");
  EXPECT_EQ(in_quotes(std::string(159, 'a') + "éé"), "\"" + std::string(159, 'a') + "\"...");
}

TEST(Errors, BadInputIsTheUsersFaultAndTheUnforeseenIsOurs) {
  const v1::Error input = to_error(InvalidInput("alpha", "is odd"));
  EXPECT_EQ(input.code(), v1::CODE_INVALID_ARGUMENT);
  EXPECT_EQ(input.field(), "alpha");
  EXPECT_EQ(input.message(), "alpha is odd");
  EXPECT_EQ(to_error(std::runtime_error("oops")).code(), v1::CODE_INTERNAL);
  EXPECT_EQ(to_error(ApiError(reason::kRailNotFound, "gone")).code(), v1::CODE_NOT_FOUND);
}

}  // namespace
}  // namespace camrail
