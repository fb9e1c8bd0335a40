#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <bit>
#include <cmath>
#include <random>

#include "camrail/v1/camrail.pb.h"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;
using testing::HasSubstr;

/// Protobuf's own text format is the independent way to write what is expected.
void expect_reads_as(std::string_view json, const std::string& text_format) {
  v1::Rail expected;
  ASSERT_TRUE(pb::TextFormat::ParseFromString(text_format, &expected));
  EXPECT_EQ(from_json(json).DebugString(), expected.DebugString()) << json;
}

template <typename Message = v1::Rail>
void expect_refusal(std::string_view json, const std::string& field, const std::string& words) {
  const v1::Error error = failure_of([&] { from_json<Message>(json); });
  EXPECT_EQ(error.reason(), "INVALID_FIELD") << json.substr(0, 100);
  EXPECT_EQ(error.field(), field) << error.message();
  EXPECT_THAT(error.message(), HasSubstr(words));
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(ReadJson, TakesEveryFormOfAPoint) {
  for (const std::string point : {"[1, 2]", "[1, 2.0, 0]", R"({"x": 1, "y": "2"})", R"({"position": [1, 2]})",
                                  R"({"position": {"y": 2, "x": 1e0}})"}) {
    expect_reads_as(R"({"points": [)" + point + "]}", "points { position { x: 1 y: 2 } }");
  }
}

TEST(ReadJson, TakesCommentsAByteOrderMarkAndCamelCase) {
  expect_reads_as("\xEF\xBB\xBF// take 2\r\n{\"bank\": /* deg */ {\"maxDeg\": 0}} // end",
                  "bank { max_deg: 0 }");
}

TEST(ReadJson, TakesEnumWordsInAnyCaseWithOrWithoutTheirPrefix) {
  for (const std::string word : {"ease_in_out", "EASE_IN_OUT", "in_out", "easeInOut", "ease-in-out"}) {
    expect_reads_as(R"({"timing": {"ease": ")" + word + "\"}}", "timing { ease: EASE_IN_OUT }");
  }
  expect_reads_as(R"({"curve": "Linear", "frame": "FRAME_KIND_RMF", "space": 3})",
                  "curve: CURVE_LINEAR frame: FRAME_KIND_RMF space: SPACE_UNITY");
}

TEST(ReadJson, Takes64BitIntegersAsStringsOrNumbersButNeverRounded) {
  for (const char* json : {R"({"id": "18446744073709551615"})", R"({"id": 18446744073709551615})"}) {
    EXPECT_EQ(from_json<v1::ClientMessage>(json).id(), UINT64_MAX);
  }
  EXPECT_EQ(from_json<v1::ClientMessage>(R"({"id": 1e3})").id(), 1000);
  for (const std::string id : {"-1", "1.5", "18446744073709551616", "9007199254740993.0", "\"7x\""}) {
    expect_refusal<v1::ClientMessage>(R"({"id": )" + id + "}", "id", "a whole number from 0");
  }
}

TEST(ReadJson, SuggestsTheNearestKey) {
  expect_refusal(R"({"closd": true})", "", R"("closd"; did you mean "closed"?)");
  expect_refusal(R"({"timing": {"duration": 8}})", "timing", R"(did you mean "duration_s"?)");
  expect_refusal(R"({"points": [[0, 0], {"roll": 1}]})", "points[1]", R"(did you mean "roll_deg"?)");
  expect_refusal(R"({"bank": {"colour": 1}})", "bank", "the keys here are gain, max_deg");
}

TEST(ReadJson, RefusesAKeyGivenTwiceAndTwoOfAChoice) {
  expect_refusal(R"({"bank": {"max_deg": 1, "maxDeg": 2}})", "bank.max_deg", "is given twice");
  expect_refusal(R"({"points": [], "bank": {}, "points": []})", "points", "is given twice");
  expect_refusal<v1::Playhead>(R"({"time_s": 1, "fraction": 0})", "fraction", "cannot be given with time_s");
}

TEST(ReadJson, NamesThePlaceOfANullOrNonFiniteNumber) {
  expect_refusal(R"({"points": [[0, 0], [1, null]]})", "points[1].position.y", "is null");
  for (const std::string number : {"1e999", "\"NaN\"", "\"-Infinity\"", "NaN", "-Infinity"}) {
    expect_refusal(R"({"points": [[0, 0, )" + number + "]]}", "points[0].position.z", "is not finite");
  }
}

TEST(ReadJson, TakesNullAsUnsetExceptInsideAVector) {
  const auto rail =
      from_json(R"({"bank": null, "alpha": null, "limits": {"speed_mps": null}, "points": null})");
  EXPECT_FALSE(rail.has_bank());
  EXPECT_FALSE(rail.has_alpha());
  EXPECT_FALSE(rail.limits().has_speed_mps());
  EXPECT_EQ(from_json<v1::Playhead>(R"({"time_s": null, "fraction": 0.5})").fraction(), 0.5);
  expect_refusal(R"({"points": [{"position": {"x": null}}]})", "points[0].position.x", "is null");
}

TEST(ReadJson, TakesEitherAlphabetOfBase64WithOrWithoutPadding) {
  for (const std::string text : {"+/+/+w==", "-_-_-w==", "-_-_-w"}) {
    EXPECT_EQ(from_json<v1::PutSetRequest>(R"({"glb": ")" + text + "\"}").glb(), "\xfb\xff\xbf\xfb") << text;
  }
}

TEST(ReadJson, NamesTheTypeThatBelongs) {
  expect_refusal(R"({"closed": "yes"})", "closed", "true or false");
  expect_refusal(R"({"name": 7})", "name", "text in quotes");
  expect_refusal(R"({"alpha": "0,5"})", "alpha", "a number");
  expect_refusal(R"({"curve": "catmul"})", "curve", R"("catmul"; it must be one of catmull_rom, hermite)");
  expect_refusal(R"({"curve": 99})", "curve", "one of");
  expect_refusal(R"({"points": {"position": [0, 0]}})", "points", "must be a list");
  expect_refusal(R"({"points": [0, 0, 1]})", "points[0]", "[x, y, z]");
  expect_refusal(R"({"points": [[1]]})", "points[0].position", "has 1 number");
  expect_refusal(R"({"points": [[1, 2, 3, 4]]})", "points[0].position", "more than 3");
  expect_refusal("[[0, 0], [1, 1]]", "", R"({"points": [...]})");
  expect_refusal<v1::Frame>(R"({"orientation": [0, 0, 1]})", "orientation", "[x, y, z, w]");
}

TEST(ReadJson, GivesTheLineAndColumnOfASyntaxError) {
  expect_refusal("{\n \"title\": \"é\" ; }", "", "line 2, column 15");
  expect_refusal("{\"points\": [[0, 0],\n]}", "points[1]", "line 2, column 1: remove the comma");
  expect_refusal("{'points': []}", "", "straight double quotes");
  expect_refusal("{\"title\": \"caf\xE9\"}", "title", "not UTF-8");
  expect_refusal("{} {}", "", "expected end of input");
  expect_refusal(" \n", "", "empty");
  expect_refusal(std::string_view("{}\0{", 4), "", "zero bytes");
}

TEST(ReadJson, RefusesPastItsLimits) {
  Limits limits;
  limits.points_per_rail = limits.playheads_per_request = 2;
  limits.json_bytes = 200;
  const auto refusal = [&](const std::string& json, pb::Message&& out) {
    return failure_of([&] { read_json(json, out, limits); }).message();
  };
  EXPECT_EQ(refusal(R"({"points": [[0, 0], [1, 1]]})", v1::Rail()), "");
  EXPECT_EQ(refusal(R"({"points": [{}, {}, {}]})", v1::Rail()),
            "points has too many entries; the limit is 2");
  EXPECT_THAT(refusal(repeated(" ", 199) + "{}", v1::Rail()), HasSubstr("limit of 200 bytes"));
  const std::string nested =
      R"({"rails": [{"points": [{}, {}]}, {"points": [{}, {}]}], "sequences": [{"shots": [{}, {}]}]})";
  EXPECT_THAT(refusal(nested, v1::PutAllRequest()), HasSubstr("all lists"));
  expect_refusal(R"({"points": )" + repeated("[", 100'000), "points[0].position.x", "is a list");
  expect_refusal("{" + std::string(5'000'000, '\n') + "}", "", "limit of 4194304 bytes");
}

TEST(WriteJson, PutsAPointOnALineAndLeavesOutWhatIsUnset) {
  const std::string file = R"({
  "name": "canyon",
  "curve": "catmull_rom",
  "alpha": 0,
  "points": [
    [0, 0, 2],
    {"position": [20, 10, 0.1], "roll_deg": 0}
  ],
  "timing": {"duration_s": 8, "ease": "ease_in"}
})";
  EXPECT_EQ(write_json(from_json(file), JsonStyle::kIndented), file);
}

TEST(WriteJson, PrintsZerosInAnswers) {
  const std::string json =
      write_json(from_json<v1::ServerMessage>(R"({"sample": {"orientation": {"w": 1}}})"));
  EXPECT_THAT(json, testing::StartsWith(R"({"id":"0","sample":{"rail":"","revision":"0","distance_m":0,)"));
  EXPECT_THAT(json, HasSubstr(R"("orientation":[0,0,0,1],"bank_deg":0,)"));
}

TEST(WriteJson, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(json_string("é\"\n\x1b\x7f\xC2\x9B"), R"("é\"\n\u001b\u007f\u009b")");
}

TEST(Json, EveryDoubleReadsBackBitForBit) {
  std::mt19937_64 random(7);
  v1::Rail rail;
  for (const double edge : {-0.0, 5e-324, 1e15, 1e16, 0x1p63, -0x1p63, 0x1p64, 1.7976931348623157e308}) {
    rail.add_points()->set_roll_deg(edge);
  }
  while (rail.points_size() < 5000) {
    if (const auto value = std::bit_cast<double>(random()); std::isfinite(value)) {
      rail.add_points()->mutable_position()->set_y(value);
    }
  }
  for (const JsonStyle style : {JsonStyle::kOneLine, JsonStyle::kIndented}) {
    EXPECT_TRUE(from_json(write_json(rail, style)).SerializeAsString() == rail.SerializeAsString());
  }
}

void fill(pb::Message& message, std::mt19937& random);

void fill(pb::Message& message, const pb::FieldDescriptor& field, std::mt19937& random) {
  const pb::Reflection& reflection = *message.GetReflection();
  if (field.message_type() != nullptr) {
    return fill(field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                    : *reflection.MutableMessage(&message, &field),
                random);
  }
  std::string value = std::to_string(random() % 1000);
  if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING) value = "\"é" + value + "\"";
  if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_BOOL) value = "true";
  if (const pb::EnumDescriptor* type = field.enum_type()) {
    value = type->value(static_cast<int>(random() % type->value_count()))->name();
  }
  ASSERT_TRUE(pb::TextFormat::ParseFieldValueFromString(value, &field, &message)) << field.full_name();
}

void fill(pb::Message& message, std::mt19937& random) {
  const pb::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    for (auto times = random() % 3; times > 0; --times) fill(message, *type.field(i), random);
  }
}

/// Holds the whole schema to the types that have a JSON form here, whatever is added to it.
template <typename Envelope>
void expect_every_call_round_trips() {
  std::mt19937 random(11);
  const pb::Descriptor& type = *Envelope::descriptor();
  for (int round = 0; round < 50 * type.field_count(); ++round) {
    Envelope message;
    fill(message, *type.field(round % type.field_count()), random);
    std::string stock;
    ASSERT_TRUE(pb::util::MessageToJsonString(message, &stock).ok());
    for (const std::string& json : {stock, write_json(message), write_json(message, JsonStyle::kIndented)}) {
      ASSERT_EQ(from_json<Envelope>(json).DebugString(), message.DebugString()) << json;
    }
  }
}

TEST(Json, EveryCallReadsBackFromOurFormAndFromProtobufsOwn) {
  expect_every_call_round_trips<v1::ClientMessage>();
  expect_every_call_round_trips<v1::ServerMessage>();
}

TEST(Json, DamagedTextIsReadOrRefusedInValidUtf8) {
  const std::string clean =
      R"({"title": "é", /* c */ "points": [[0, 1e1], {"position": {"x": 1}, "tangent": [1, 2, 3]}], "curve": 2})";
  constexpr std::string_view kBytes = "{}[]\",:/*\\-.e0n \n\xC3\xFF";
  std::mt19937 random(3);
  for (int round = 0; round < 5000; ++round) {
    std::string text = clean;
    text.replace(random() % text.size(), random() % 12, random() % 3, kBytes[random() % kBytes.size()]);
    const v1::Error error = failure_of([&] { from_json(text); });
    ASSERT_THAT(error.reason(), testing::AnyOf("", "INVALID_FIELD")) << text;
    ASSERT_TRUE(v1::Error().ParseFromString(error.SerializeAsString())) << text;
  }
}

}  // namespace
}  // namespace camrail
