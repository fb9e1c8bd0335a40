#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/tracking/lens_map.hpp"
#include "server/formats/tracking/opentrackio_frame.hpp"
#include "server/formats/tracking/tracking_reader.hpp"

namespace camrail {
namespace {

using Encoding = OpenTrackFrame::Encoding;
using testing::HasSubstr;
using testing::Not;

const TrackedPose kWorkedPose{{1, 2, 1.5}, {30, 10, 5}};
constexpr const char* kUuid = "4d079615-4858-403f-97b9-7b60d5ba2c51";

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  return bytes;
}

std::string framed(std::string_view payload, Encoding encoding = Encoding::kJson) {
  return write_opentrack_frame({encoding, 7, payload});
}

std::vector<double> numbers(const TrackedPose& pose) {
  const auto& [p, angles] = pose;
  return {p.x, p.y, p.z, angles.pan_deg, angles.tilt_deg, angles.roll_deg};
}

auto near(const TrackedPose& pose, double tolerance) {
  return testing::Pointwise(testing::DoubleNear(tolerance), numbers(pose));
}

template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InvalidInput& failure) {
    return failure.what();
  }
  return "accepted";
}

std::string refusal(const std::string& datagram) {
  const TrackingReader::Found found = TrackingReader().read(datagram, "", 0);
  return found.faults.empty() ? "accepted" : found.faults.front();
}

TEST(Freed, MatchesKnownPacketsByteForByte) {
  constexpr double kEdgeM = 131.071984375;
  const std::vector<std::pair<const char*, FreedPacket>> known{
      {"d100df78aa0047ef000000000000000000000000004000001501d1ff12",
       {0, {{}, {-65.05731201171875, 0.561981201171875, 0}}, 16384, 5377, 53759}},
      {"d1002198d8ffeb940000000000000000000000000028c60013b9d1ffd6",
       {0, {{}, {67.194091796875, -0.1595458984375, 0}}, 10438, 5049, 53759}},
      {"d10100000000000000000000000000000000000000000000000000006e", {1}},
      {"d1010f000005000002800000fa0001f400017700000000000000000071", {1, kWorkedPose}},
      {"d1ffe94000f9e000ffffffff0600ffffff01770008000000055511186c",
       {255, {{-1, -0.000015625, 1.5}, {-45.5, -12.25, -3.0517578125e-05}}, 524288, 1365, 4376}},
      {"d100a60000d30000a600008000008000008000000000000000000000d0",
       {0, {Vec3(-131.072), {-180, -90, -180}}}},
      {"d1005a00002d00005a00007fffff7fffff7fffffffffffffffffffff1f",
       {0, {Vec3(kEdgeM), {180, 90, 180}}, 16777215, 16777215, 65535}}};
  for (const auto& [hex, packet] : known) {
    EXPECT_EQ(encode_freed(packet), from_hex(hex)) << hex;
    const FreedPacket read = decode_freed(from_hex(hex));
    EXPECT_EQ(numbers(read.pose), numbers(packet.pose)) << hex;
    EXPECT_EQ(std::tie(read.camera_id, read.zoom, read.focus, read.spare),
              std::tie(packet.camera_id, packet.zoom, packet.focus, packet.spare));
  }
}

TEST(Freed, HoldsWhatDoesNotFitAtTheEdge) {
  const FreedPacket read = decode_freed(encode_freed({1, {{131.072, -500, 1e300}}, 1U << 24U}));
  EXPECT_EQ(read.pose.position_m, Vec3(131.071984375, -131.072, 131.071984375));
  EXPECT_EQ(read.zoom, 16777215U);
  EXPECT_TRUE(fits_freed(-131.072) && fits_freed(131.07199));
  EXPECT_FALSE(fits_freed(131.072) || fits_freed(-131.07201) || fits_freed(std::nan("")));
}

TEST(Freed, BringsAnglesIntoRangeWithoutTurningTheCamera) {
  const auto sent = [](HeadAngles angles) {
    return numbers(decode_freed(encode_freed({1, {{}, angles}})).pose);
  };
  EXPECT_EQ(sent({750, -350, -190}), numbers({{}, {30, 10, 170}}));
  EXPECT_EQ(sent({30, 100, 5}), numbers({{}, {-150, 80, -175}}));
}

TEST(Freed, NamesWhatIsWrongWithADatagram) {
  const std::string good = encode_freed({1, kWorkedPose});
  EXPECT_THAT(refusal(good.substr(0, 28)), HasSubstr("29 bytes, not 28"));
  EXPECT_THAT(refusal(good.substr(0, 28) + "x"), HasSubstr("checksum"));
  EXPECT_THAT(refusal("\xda" + good.substr(1)), HasSubstr("message DA"));
  EXPECT_THAT(refusal(""), HasSubstr("neither"));
}

TEST(Tracking, RandomPosesComeBackWithinEachResolution) {
  std::mt19937_64 random(6);
  const auto within = [&](double size) { return std::uniform_real_distribution(-size, size)(random); };
  for (int i = 0; i < 500; ++i) {
    const TrackedPose pose{{within(131), within(131), within(1e-4)}, {within(180), within(90), within(180)}};
    const TrackedPose freed = decode_freed(encode_freed({1, pose})).pose;
    ASSERT_THAT(numbers(freed), near(pose, 0.5 / 32768));
    ASSERT_THAT(numbers({freed.position_m}), near({pose.position_m}, 0.5 / 64000));
    ASSERT_EQ(numbers(decode_opentrack(encode_opentrack({.pose = pose})).pose), numbers(pose));
  }
}

TEST(OpenTrack, MatchesKnownHeadersAndPansLeft) {
  EXPECT_EQ(write_opentrack_frame({Encoding::kJson, 1, "{}"}),
            from_hex("4f54726b0001000100000000800214fc7b7d"));
  EXPECT_EQ(write_opentrack_frame({Encoding::kCbor, 65535, "\xa0"}),
            from_hex("4f54726b0002ffff0000000080012ca1a0"));
  const std::string transforms = R"("transforms":[{"translation":{"x":1,"y":2,"z":1.5},)"
                                 R"("rotation":{"pan":-30,"tilt":10,"roll":5},"id":"Camera"}]})";
  const std::string payload =
      R"({"protocol":{"name":"OpenTrackIO","version":[1,0,1]},"sourceNumber":1,)" + transforms;
  EXPECT_EQ(framed(payload), from_hex("4f54726b000100070000000080b3fc09") + payload);
  const OpenTrackSample read = decode_opentrack(framed(payload));
  EXPECT_EQ(numbers(read.pose), numbers(kWorkedPose));
  EXPECT_EQ(read.sequence, 7U);
  EXPECT_THAT(encode_opentrack({.pose = kWorkedPose}), testing::EndsWith(transforms));
  EXPECT_FALSE(decode_opentrack(framed("\xa0", Encoding::kCbor)).has_pose);
}

TEST(OpenTrack, TheLongestSampleFitsAFrameAndReadsBack) {
  constexpr double kLong = 1.2345678901234567e-100;
  const FrameRate rate = *FrameRate::from_ratio(2147483647, 2147483646);
  const OpenTrackSample sample{kUuid,
                               kUuid,
                               200,
                               {Vec3(-kLong), {kLong, -kLong, -kLong}},
                               4294967295,
                               rate,
                               8'999'999'999'999'999'999,
                               {{"23:59:59;119", rate}},
                               kLong,
                               2 * kLong,
                               3 * kLong,
                               {{kLong, 2 * kLong}}};
  const std::string datagram = encode_opentrack(sample);
  EXPECT_LE(datagram.size(), 16U + 1456);
  const OpenTrackSample read = decode_opentrack(datagram);
  const auto fields = [](const OpenTrackSample& s) {
    return std::tuple(s.sample_id, s.source_id, s.source_number, numbers(s.pose), s.sequence, s.time_ns,
                      s.timecode.value().text, s.focal_length_mm, s.focus_distance_m, s.f_stop,
                      s.sensor.value().width_mm, s.sensor.value().height_mm);
  };
  EXPECT_EQ(fields(read), fields(sample));
  EXPECT_TRUE(read.sample_rate == rate && read.timecode->rate == rate);
}

TEST(OpenTrack, LeavesOutWhatTheSchemaForbids) {
  const std::string datagram =
      encode_opentrack({.time_ns = -1,
                        .timecode = {{"00:00:00:120", *FrameRate::from_ratio(121, 1)}},
                        .focus_distance_m = std::numeric_limits<double>::infinity(),
                        .f_stop = 0});
  for (const char* key : {"timecode", "lens", "Timestamp", "internal"})
    EXPECT_THAT(datagram, Not(HasSubstr(key)));
}

TEST(OpenTrack, ComposesAChainFromTheStageToTheCamera) {
  // A dolly turned to face -X, at twice the size, carries an arm that points 30° up, and the camera rolls on
  // it.
  const OpenTrackSample sample = decode_opentrack(framed(R"({"transforms":[
      {"translation":{"x":1,"y":2},"rotation":{"pan":90},"scale":{"x":2,"y":2,"z":2}},
      {"translation":{"z":1},"rotation":{"tilt":30}},
      {"translation":{"y":2},"rotation":{"roll":5}}]})"));
  EXPECT_THAT(numbers(sample.pose), near({{1 - 2 * std::sqrt(3), 2, 4}, {-90, 30, 5}}, 1e-12));
}

TEST(OpenTrack, ReadsAnyIdAsTextThatIsSafeToPrint) {
  const auto sample = decode_opentrack(framed(R"({"sourceId":"Cam:A \"\u001b\\","sampleId":"urn:uuid:17"})"));
  EXPECT_EQ(sample.source_id, "Cam:A %22%1B%5C");
  EXPECT_EQ(sample.sample_id, "17");
  EXPECT_EQ(plain_id(sample.source_id), sample.source_id);
  EXPECT_EQ(plain_id("URN:UUID:4D079615-4858-403F-97B9-7B60D5BA2C51"), kUuid);
  EXPECT_EQ(plain_id(std::string(5000, '\n')).size(), 128U);
  EXPECT_TRUE(is_plain_uuid(kUuid));
  EXPECT_FALSE(is_plain_uuid(std::string(36, 'a')));
}

TEST(OpenTrack, ReadsCbor) {
  // {"lens": {"fStop": 4.0}}, as a half-precision float.
  EXPECT_EQ(decode_opentrack(framed(from_hex("a1646c656e73a1656653746f70f94400"), Encoding::kCbor)).f_stop,
            4);
  EXPECT_EQ(refusal(framed(from_hex("a1646c656e73a1656653746f70f97e00"), Encoding::kCbor)),
            "lens.fStop must be finite");
}

TEST(OpenTrack, NamesWhatIsWrongWithADatagram) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"OTrk", "cut short"},
      {framed("{}") + " ", "promises 2 bytes, but 3"},
      {framed("{}").substr(0, 16) + "[]", "checksum"},
      // The sums of these 16 bytes are 764 and 6,420: 0xFE and 0x2D modulo 255.
      {from_hex("4f54726b000100010000000080022dfe7b7d"), "OpenTrackIO 1.0.0"},
      {framed("{}", static_cast<Encoding>(3)), "encoding 3"},
      {framed("{\"a\":"), "malformed at byte 6"},
      {framed("{\"a\":1e999}"), "malformed"},
      {framed("[]"), "not an object"},
      {framed(std::string(32767, '[')), "nested"},
      {framed(std::string(32767, '\x81'), Encoding::kCbor), "nested"},
      {framed(std::string(32767, '\x7f'), Encoding::kCbor), "nested"},
      {framed(R"({"sourceId":7})"), "sourceId must be text"},
      {framed(R"({"sourceNumber":0})"), "sourceNumber must be from 1 to 200, not 0"},
      {framed(R"({"sourceNumber":201})"), "sourceNumber must be from 1 to 200, not 201"},
      {framed(R"({"sourceNumber":-1})"), "sourceNumber must be a whole number"},
      {framed(R"({"transforms":[{"translation":{"x":"1"}}]})"),
       "transforms[0].translation.x must be a number"},
      {framed(R"({"transforms":[{"scale":{"x":1e300}},{"translation":{"x":1e300}}]})"), "finite position"}};
  for (const auto& [datagram, cause] : cases) EXPECT_THAT(refusal(datagram), HasSubstr(cause));
}

TEST(OpenTrack, ADamagedPayloadIsReadAsFiniteOrRefused) {
  std::mt19937 random(6);
  const std::string good =
      encode_opentrack({kUuid, kUuid, 1, kWorkedPose, 9, FrameRate::from_ratio(24, 1), 5}).substr(16);
  int refused = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string payload = good;
    payload[random() % payload.size()] = static_cast<char>(random());
    const std::string outcome = refusal_of([&] {
      const bool cbor = i % 4 == 0;
      const auto sample = decode_opentrack(
          cbor ? framed(payload.substr(random() % payload.size()), Encoding::kCbor) : framed(payload));
      for (const double number : numbers(sample.pose)) EXPECT_TRUE(std::isfinite(number));
    });
    refused += outcome == "accepted" ? 0 : 1;
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(1000), testing::Lt(3000)));
}

LensMap zoom_map(const std::vector<std::pair<double, std::uint32_t>>& points) {
  v1::Output output;
  for (const auto& [focal_length_mm, count] : points) {
    v1::ZoomPoint& point = *output.add_zoom();
    point.set_focal_length_mm(focal_length_mm);
    point.set_count(count);
  }
  return LensMap::zoom_of(output);
}

TEST(LensMap, JoinsPointsByLinesAndHoldsBeyondThem) {
  const LensMap map = zoom_map({{20, 4000}, {40, 2000}, {100, 500}});
  EXPECT_THAT((std::vector{map.count(1), map.count(30), map.count(70), map.count(500)}),
              testing::ElementsAre(4000, 3000, 1250, 500));
  EXPECT_THAT((std::vector{map.value(9000), map.value(3000), map.value(1250), map.value(0)}),
              testing::ElementsAre(20, 30, 70, 100));
}

TEST(LensMap, DefaultsToAHundredCountsAUnit) {
  v1::Output output;
  EXPECT_EQ(LensMap::zoom_of(output).count(35), 3500U);
  fill_lens_maps(output);
  EXPECT_EQ(output.zoom_size() + output.focus_size(), 4);
  EXPECT_EQ(LensMap::focus_of(output).count(2.5), 250U);
  EXPECT_EQ(LensMap::focus_of(output).count(1e4), 65535U);
}

TEST(LensMap, NamesThePointThatBreaksARule) {
  const auto refused = [](const std::vector<std::pair<double, std::uint32_t>>& points) {
    return refusal_of([&] { zoom_map(points); });
  };
  EXPECT_THAT(refused({{24, 0}}), HasSubstr("2 to 64 points"));
  EXPECT_THAT(refused({{24, 0}, {24, 1}}), HasSubstr("zoom[1].focal_length_mm"));
  EXPECT_THAT(refused({{-1, 0}, {24, 1}}), HasSubstr("zoom[0].focal_length_mm"));
  EXPECT_THAT(refused({{24, 0}, {50, 9}, {70, 5}}), HasSubstr("zoom[2].count"));
  EXPECT_THAT(refused({{24, 0}, {50, 1U << 24U}}), HasSubstr("at most 16777215"));
}

}  // namespace
}  // namespace camrail
