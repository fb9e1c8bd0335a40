#include <gmock/gmock.h>
#include <google/protobuf/unknown_field_set.h>

#include <cmath>

#include "camrail/wire/binary.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/sampling.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

constexpr std::size_t kStockGrpcLimit = std::size_t{4} << 20U;

/// 10 m along Blender's X in 5 s, 2 m up.
v1::Rail dolly() {
  return from_json(R"({"name": "dolly", "points": [[0, 0, 2], [10, 0, 2]], "timing": {"duration_s": 5}})");
}

/// Straight segments through (i, i mod 2).
v1::Rail zigzag(int count) {
  v1::Rail rail = from_json(R"({"name": "zigzag", "curve": "linear", "bank": {"gain": 0}})");
  for (int i = 0; i < count; ++i) write_message(Vec3(i, i % 2, 0), *rail.add_points()->mutable_position());
  return rail;
}

template <typename Request>
auto all_pages(const BakedRail& baked, Request request) {
  std::vector<decltype(read_page(baked, request))> pages;
  do {
    pages.push_back(read_page(baked, request));
    EXPECT_LT(pages.back().ByteSizeLong(), kStockGrpcLimit);
    request.set_page_token(pages.back().next_page_token());
  } while (!request.page_token().empty());
  EXPECT_GT(pages.size(), 1);
  return pages;
}

TEST(Convert, EachEnumWordReachesItsOwnValue) {
  const auto spec = [](const std::string& key, const std::string& word) {
    const std::string pair = "{\"" + key + "\": \"" + word + "\"}";
    return to_spec(from_json(key == "ease" ? "{\"timing\": " + pair + "}" : pair));
  };
  using enum CurveKind;
  for (const auto& [word, kind] : {std::pair{"catmull_rom", kCatmullRom},
                                   {"hermite", kHermite},
                                   {"bezier", kBezier},
                                   {"quadratic_bezier", kQuadraticBezier},
                                   {"natural", kNatural},
                                   {"bspline", kBspline},
                                   {"linear", kLinear}}) {
    EXPECT_EQ(spec("curve", word).curve, kind) << word;
  }
  for (const auto& [word, ease] : {std::pair{"linear", Ease::kLinear},
                                   {"ease_in", Ease::kEaseIn},
                                   {"ease_out", Ease::kEaseOut},
                                   {"ease_in_out", Ease::kEaseInOut},
                                   {"smootherstep", Ease::kSmootherstep}}) {
    EXPECT_EQ(spec("ease", word).timing.ease, ease) << word;
  }
  EXPECT_EQ(spec("frame", "rmf").frame, FrameKind::kRmf);
  EXPECT_EQ(spec("frame", "frenet").frame, FrameKind::kFrenet);
  EXPECT_EQ(spec("space", "gltf").space, Space::kGltf);
  EXPECT_EQ(spec("space", "unreal").space, Space::kUnreal);
}

TEST(Convert, AZeroThatIsSetIsNotTheDefault) {
  const RailSpec spec = to_spec(from_json(R"({"alpha": 0, "bank": {"gain": 0}})"));
  EXPECT_EQ(spec.alpha, 0);
  EXPECT_EQ(spec.tension, 0.5);
  EXPECT_EQ(spec.bank.gain, 0);
  EXPECT_EQ(spec.bank.max_deg, 30);
}

TEST(Bake, ARefusalNamesTheField) {
  const auto field = [](auto spoil) {
    v1::Rail rail = dolly();
    spoil(rail);
    return failure_of([&] { bake(rail); }).field();
  };
  EXPECT_EQ(field([](v1::Rail& rail) { rail.clear_name(); }), "name");
  EXPECT_EQ(field([](v1::Rail& rail) { rail.set_title(std::string(1025, 't')); }), "title");
  EXPECT_EQ(field([](v1::Rail& rail) { rail.add_points(); }), "points[2].position");
  EXPECT_EQ(field([](v1::Rail& rail) { rail.set_curve(static_cast<v1::Curve>(99)); }), "curve");
  EXPECT_EQ(field([](v1::Rail& rail) {
              v1::Point::GetReflection()->MutableUnknownFields(rail.mutable_points(1))->AddVarint(900, 1);
            }),
            "points[1].#900");
  EXPECT_EQ(failure_of([] { bake(zigzag(3), {.points_per_rail = 2}); }).reason(), "LIMIT_EXCEEDED");
}

TEST(Bake, KeepsTheRailAsItWasPutAndDescribesIt) {
  const BakedRail baked = bake(dolly());
  EXPECT_EQ(baked.source().DebugString(), dolly().DebugString());
  EXPECT_EQ(baked.info.curve(), v1::CURVE_CATMULL_ROM);
  EXPECT_EQ(baked.info.space(), v1::SPACE_BLENDER);
  EXPECT_NEAR(baked.info.length_m(), 10, 1e-8);
  EXPECT_NO_THROW(refuse_unknown_fields(baked.source()));
}

TEST(Sampling, EveryKindOfPlayheadFindsThePlaceInTheSpaceAskedFor) {
  const auto request = from_json<v1::SampleBatchRequest>(R"({"space": "unreal", "playheads":
      [{"distance_m": 4}, {"fraction": 0.4}, {"time_s": 2}, {"parameter": 0.4}]})");
  v1::SampleBatchResponse answer;
  sample_batch(bake(dolly()), request, {}, answer);
  ASSERT_EQ(answer.frames_size(), 4);
  for (const v1::Frame& frame : answer.frames()) {
    EXPECT_EQ(frame.rail(), "dolly");
    EXPECT_EQ(frame.space(), v1::SPACE_UNREAL);
    EXPECT_NEAR(frame.position().y(), 400, 1e-6);
    EXPECT_NEAR(frame.position().z(), 200, 1e-6);
  }
}

TEST(Sampling, ARefusalNamesThePlayhead) {
  const BakedRail baked = bake(dolly());
  v1::SampleBatchRequest request;
  request.add_playheads()->set_time_s(0);
  request.add_playheads()->set_time_s(NAN);
  v1::SampleBatchResponse answer;
  EXPECT_EQ(failure_of([&] { sample_batch(baked, request, {}, answer); }).field(), "playheads[1].time_s");
  EXPECT_EQ(failure_of([&] { sample_batch(baked, request, {.playheads_per_request = 1}, answer); }).reason(),
            "LIMIT_EXCEEDED");
  v1::Frame frame;
  EXPECT_EQ(failure_of([&] { sample(baked, {}, v1::SPACE_UNSPECIFIED, frame); }).field(), "playhead");
}

TEST(Pages, JoinToThePointsAndTheControlPoints) {
  constexpr int kCount = 20'005;
  const BakedRail baked = bake(zigzag(kCount));
  int points = 0;
  for (const auto& page : all_pages(baked, v1::GetRailRequest())) {
    for (const v1::Point& point : page.rail().points()) ASSERT_EQ(point.position().x(), points++);
  }
  EXPECT_EQ(points, kCount);
  int controls = 0;
  for (const auto& page : all_pages(baked, v1::ExportBezierRequest())) {
    for (const v1::Vec3& control : page.control_points()) ASSERT_NEAR(control.x(), controls++ / 3.0, 1e-9);
  }
  EXPECT_EQ(controls, 3 * (kCount - 1) + 1);
}

TEST(Pages, JoinToAPolylineWithNoRepeatedVertex) {
  v1::Rail wave = zigzag(300);
  wave.set_curve(v1::CURVE_CATMULL_ROM);
  const BakedRail baked = bake(wave);
  double distance_m = -1;
  for (const auto& page : all_pages(baked, from_json<v1::FlattenRailRequest>(R"({"tolerance_m": 1e-6})"))) {
    for (const v1::PolylineVertex& vertex : page.vertices()) {
      ASSERT_GT(vertex.distance_m(), distance_m);
      distance_m = vertex.distance_m();
    }
  }
  EXPECT_NEAR(distance_m, baked.info.length_m(), 1e-6);
}

TEST(Pages, RefuseAForeignTokenAndAnImpossibleTolerance) {
  const BakedRail baked = bake(dolly());
  for (const char* token : {"x", "1", "1:", "1:1x", "1:3", "1:-1"}) {
    v1::GetRailRequest request;
    request.set_page_token(token);
    EXPECT_EQ(failure_of([&] { read_page(baked, request); }).field(), "page_token") << token;
  }
  EXPECT_EQ(failure_of([&] { read_page(baked, v1::FlattenRailRequest()); }).field(), "tolerance_m");
}

}  // namespace
}  // namespace camrail
