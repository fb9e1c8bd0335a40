#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "camrail/camrail.h"
#include "camrail/playback/frame_blend.hpp"
#include "tests/support/heap.hpp"

namespace camrail::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using MovePtr = std::unique_ptr<camrail_move, decltype(&camrail_move_free)>;

/// y is the time, for 10 s.
constexpr std::string_view kLine = R"({"name": "line", "points": [{"position": [0, 0, 2], "marker": "start"},
    {"position": [0, 4, 2], "marker": "mid"}, {"position": [0, 10, 2], "marker": "end"}], "curve": "linear"})";
/// A lap is 4 s.
constexpr std::string_view kSquare = R"({"closed": true, "curve": "linear", "points": [
    {"position": [0, 0], "marker": "a"}, {"position": [1, 0], "marker": "b"}, [1, 1], [0, 1]]})";

MovePtr load(std::string_view text, camrail_error* error = nullptr) {
  return {camrail_move_load(text.data(), text.size(), error), camrail_move_free};
}

std::string bundle(const std::string& shots, const std::string& more = "") {
  return R"({"sequence": {"shots": [)" + shots + R"(]}, "rails": [{"rail": )" + std::string(kLine) + "}]" +
         more + "}";
}

std::string zigzag(int points) {
  std::string text = R"({"points": [[0, 0])";
  for (int i = 1; i < points; ++i) text += ", [" + std::to_string(i) + ", " + std::to_string(i % 3) + "]";
  return text + "]}";
}

std::vector<std::string> crossed(const MovePtr& move, double from_s, double to_s) {
  std::array<camrail_marker, 8> markers{};
  const std::size_t count =
      camrail_move_markers_crossed(move.get(), from_s, to_s, markers.data(), markers.size());
  std::vector<std::string> met(count);
  for (std::size_t i = 0; i < count; ++i)
    met[i] = markers[i].name + std::to_string(std::lround(markers[i].time_s));
  return met;
}

TEST(CMove, SamplesInAnySpace) {
  const MovePtr move = load(kLine);
  EXPECT_STREQ(camrail_move_name(move.get()), "line");
  EXPECT_NEAR(camrail_move_duration_s(move.get()), 10, 1e-9);
  camrail_frame frame;
  ASSERT_EQ(camrail_move_sample(move.get(), CAMRAIL_TIME_S, 2.5, CAMRAIL_SPACE_UNREAL, &frame), CAMRAIL_OK);
  EXPECT_THAT(frame.position, ElementsAre(testing::DoubleNear(250, 1e-6), 0, 200));
  EXPECT_NEAR(frame.horizontal_fov_deg, 2 * std::atan(18.0 / 35) * 180 / std::numbers::pi, 1e-12);
  EXPECT_EQ(frame.shot, -1);
  std::array<double, 3> position{};
  camrail_move_position(move.get(), frame.distance_m, CAMRAIL_SPACE_UNREAL, position.data());
  EXPECT_THAT(position, testing::ElementsAreArray(frame.position));
  double distance_m = 0;
  camrail_move_nearest(move.get(), std::array{700.0, 90.0, 0.0}.data(), CAMRAIL_SPACE_UNREAL, nullptr,
                       &distance_m);
  EXPECT_NEAR(distance_m, 7, 1e-6);
}

TEST(CMove, ARefusalNamesTheFieldAndTheRule) {
  const std::vector<std::array<std::string, 3>> cases{
      {R"({"points": [[0, 0], [1, null]]})", "points[1].position.y", "is null"},
      {R"({"points": [[0, 0], [1, 1]], "alpha": 3})", "alpha", "from 0 to 1"},
      {"", "", "empty"},
      {R"({"shots": [{"rail": "line"}]})", "", "camrail pack"},
      {bundle(R"({"rail": "other"})"), "sequence.shots", "\"other\", which is not in the bundle"},
      {bundle(R"({"rail": "line", "out_s": 11})"), "sequence.shots[0].out_s", "the rail ends at"},
      {bundle(R"({"rail": "line", "blend_s": -1})", R"(, "revision": 1)"), "sequence.shots[0].blend_s",
       "from 0"},
      {R"({"rails": [{"rail": {"points": [[0, 0]], "closed": 1}}]})", "rails[0].rail.closed",
       "true or false"},
      {R"({"rails": [{}]})", "rails[0].rail", "is missing"}};
  for (const auto& [text, field, words] : cases) {
    camrail_error error{};
    EXPECT_FALSE(load(text, &error)) << text;
    EXPECT_EQ(error.field, field);
    EXPECT_THAT(error.message, HasSubstr(words));
  }
}

TEST(CMove, AStoredSequenceWhoseRailWasShortenedPlaysAsInTheDaemon) {
  EXPECT_NEAR(
      camrail_move_duration_s(load(bundle(R"({"rail": "line", "out_s": 11})", R"(, "revision": 3)")).get()),
      10, 1e-9);
}

TEST(CMove, BadArgumentsGiveAResultAndLeaveTheFrames) {
  const MovePtr rail = load(kLine);
  const MovePtr cut = load(bundle(R"({"rail": "line"})"));
  std::array<camrail_frame, 2> frames{};
  EXPECT_EQ(camrail_move_sample(nullptr, CAMRAIL_TIME_S, 0, 0, frames.data()), CAMRAIL_NULL_ARGUMENT);
  EXPECT_EQ(camrail_move_sample(rail.get(), 0, 0, 0, frames.data()), CAMRAIL_UNKNOWN_VALUE);
  EXPECT_EQ(camrail_move_sample(rail.get(), CAMRAIL_TIME_S, 0, 5, frames.data()), CAMRAIL_UNKNOWN_VALUE);
  EXPECT_EQ(camrail_move_sample(cut.get(), CAMRAIL_DISTANCE_M, 0, 0, frames.data()), CAMRAIL_NEEDS_RAIL);
  EXPECT_EQ(camrail_move_sample_many(rail.get(), CAMRAIL_TIME_S, std::array{1.0, std::nan("")}.data(), 2, 0,
                                     frames.data()),
            CAMRAIL_OUT_OF_RANGE);
  EXPECT_EQ(frames[0].time_s, 0);
  EXPECT_EQ(camrail_move_load(nullptr, 5, nullptr), nullptr);
}

TEST(CMove, LoadingStaysWithinItsLimitOrRefuses) {
  const std::string text = zigzag(2000);
  int loaded = 0;
  for (std::size_t limit = 50'000; limit < 100'000'000; limit *= 2) {
    camrail_error error{};
    heap() = {};
    const MovePtr move(camrail_move_load_within(text.data(), text.size(), limit, &error), camrail_move_free);
    EXPECT_LE(heap().peak_bytes, static_cast<std::int64_t>(limit));
    EXPECT_TRUE(move || std::string(error.reason) == "LIMIT_EXCEEDED") << error.message;
    loaded += move ? 1 : 0;
  }
  EXPECT_THAT(loaded, testing::AllOf(testing::Gt(1), testing::Lt(8)));
}

TEST(CMove, NothingButLoadingAllocates) {
  const MovePtr cut = load(bundle(R"({"rail": "line"}, {"rail": "line", "blend_s": 2})"));
  const MovePtr rail = load(kSquare);
  std::array<camrail_frame, 2> frames{};
  std::array<camrail_marker, 4> markers{};
  double distance_m = 0;
  heap() = {};
  EXPECT_EQ(
      camrail_move_sample_many(cut.get(), CAMRAIL_TIME_S, std::array{1.0, 9.0}.data(), 2, 0, frames.data()) +
          camrail_frame_blend(frames.data(), &frames[1], 0.5, frames.data()) +
          camrail_move_nearest(rail.get(), frames[0].position, 0, nullptr, &distance_m),
      CAMRAIL_OK);
  EXPECT_EQ(camrail_move_markers_crossed(rail.get(), 0, 5, markers.data(), markers.size()), 3U);
  EXPECT_EQ(heap().allocations, 0U);
}

TEST(CMove, MarkersAreMetInOrderEitherWayAndRoundLaps) {
  const MovePtr line = load(kLine);
  EXPECT_THAT(crossed(line, 0, 99), ElementsAre("mid4", "end10"));
  EXPECT_THAT(crossed(line, 9, -1), ElementsAre("mid4", "start0"));
  const MovePtr square = load(kSquare);
  EXPECT_THAT(crossed(square, 3.5, 9.5), ElementsAre("a4", "b5", "a8", "b9"));
  EXPECT_THAT(crossed(square, 0.5, -4.5), ElementsAre("a0", "b-3", "a-4"));
  EXPECT_EQ(crossed(square, 0, 1e9).size(), 8U);
  EXPECT_EQ(camrail_move_markers(line.get(), nullptr, 0), 3U);
}

TEST(CMove, AdjoiningStepsMeetEachMarkerOnce) {
  const MovePtr square = load(kSquare);
  std::minstd_rand random(4);
  std::size_t met = 0;
  // Steps of a quarter land right on the markers.
  for (int from = 2; from < 402;) {
    const int to = std::min(from + static_cast<int>(random() % 9), 402);
    met += crossed(square, from / 4.0, to / 4.0).size();
    from = to;
  }
  EXPECT_EQ(met, 50U);
}

TEST(CFrame, ABlendTurnsEvenlyTheShortWayFromAGamesOwnCamera) {
  camrail_frame rail;
  camrail_move_sample(load(kLine).get(), CAMRAIL_TIME_S, 8, CAMRAIL_SPACE_UNITY, &rail);
  // Panned 90 degrees to the right, with the quaternion's other sign.
  const camrail_frame own{
      .position = {4, 2, 0}, .orientation = {0, -std::sqrt(0.5), 0, -std::sqrt(0.5)}, .focal_length_mm = 75};
  camrail_frame mixed;
  ASSERT_EQ(camrail_frame_blend(&own, &rail, 0.25, &mixed), CAMRAIL_OK);
  EXPECT_THAT(mixed.position, ElementsAre(3, 2, testing::DoubleNear(2, 1e-9)));
  EXPECT_NEAR(mixed.pan_deg, 67.5, 1e-12);
  EXPECT_EQ(mixed.focal_length_mm, 65);
  EXPECT_EQ(mixed.f_stop, 2.8);
  const camrail_frame empty{};
  EXPECT_EQ(camrail_frame_blend(&empty, &rail, 0.5, &mixed), CAMRAIL_OUT_OF_RANGE);
  EXPECT_EQ(camrail_frame_blend(&own, &own, 0.5, &mixed), CAMRAIL_UNKNOWN_VALUE);
}

TEST(CFrame, TheDaemonsFramesAreNeverMixedAcrossACutOrBackRoundALap) {
  const CameraFrame first{
      .orientation = {0, 0, 0, 1}, .fraction = 0.99, .cut = 1, .space = CAMRAIL_SPACE_BLENDER};
  CameraFrame next{.position = {8, 0, 0},
                   .orientation = {0, 0, 1, 0},
                   .fraction = 0.01,
                   .cut = 1,
                   .space = CAMRAIL_SPACE_BLENDER};
  const CameraFrame mixed = interpolate_frames(first, next, 0.25);
  EXPECT_EQ(mixed.position[0], 2);
  EXPECT_EQ(mixed.fraction, 0.99);
  EXPECT_NEAR(mixed.orientation[2], std::sin(std::numbers::pi / 8), 1e-15);
  next.cut = 2;
  EXPECT_EQ(interpolate_frames(first, next, 0.99).position[0], 0);
}

TEST(CTimecode, LabelsAndReadsDropFrame) {
  std::array<char, 16> label{};
  ASSERT_TRUE(camrail_timecode_label("29.97", "01:00:00;00", 1800 * 1001 / 30000.0, label.data(), nullptr));
  EXPECT_STREQ(label.data(), "01:01:00;02");
  double time_s = 0;
  ASSERT_TRUE(camrail_timecode_time("24", nullptr, "00:00:02:12", &time_s, nullptr));
  EXPECT_EQ(time_s, 2.5);
  camrail_error error{};
  EXPECT_FALSE(camrail_timecode_time("24", nullptr, "00:00:02:24", &time_s, &error));
  EXPECT_STREQ(error.field, "timecode");
  EXPECT_FALSE(camrail_timecode_label("fast", nullptr, 0, label.data(), &error));
  EXPECT_STREQ(error.field, "rate");
}

}  // namespace
}  // namespace camrail::test
