#include "camrail/v1/frame.pb.h"
#include "tests/cli/helpers.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

auto near(const std::vector<double>& expected) {
  return testing::Pointwise(testing::DoubleNear(1e-6), expected);
}

class FileCommands : public testing::Test {
 protected:
  TempFolder folder;
  std::string dolly = folder.write("dolly.json", kDolly);
  std::string loop = folder.write("loop.json", kLoop);
};

TEST_F(FileCommands, HelpAndVersionAreResults) {
  EXPECT_EQ(output_of({"--version"}), "camrail " CAMRAIL_VERSION "\n");
  const std::string overview = output_of({"--help"});
  for (const std::string name :
       {"serve",  "put",    "get",  "list",    "delete", "sample", "info",   "flatten", "bezier",
        "play",   "pause",  "stop", "seek",    "step",   "set",    "cancel", "create",  "watch",
        "status", "export", "edit", "history", "revert", "label",  "changes"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + name + " "));
    EXPECT_THAT(output_of({name, "--help"}), HasSubstr("\n  camrail " + name));
  }
}

TEST_F(FileCommands, WrongUsageGivesStatus2AndNamesTheMistake) {
  expect_failure({}, 2, "camrail --help");
  expect_failure({"smaple"}, 2, "\"smaple\" is not a command");
  expect_failure({"sample", "--count", "2"}, 2, "RAIL is required");
  expect_failure({"sample", dolly}, 2, "exactly one of --count");
  expect_failure({"sample", dolly, "--count", "2", "--fps", "24"}, 2, "exactly one of --count");
  expect_failure({"sample", dolly, "--time=1", "--time=2"}, 2, "--time");
  expect_failure({"sample", dolly, "--count", "1"}, 2, "2 or more");
  expect_failure({"sample", dolly, "--fps", "0"}, 2, "a frame rate");
  expect_failure({"sample", dolly, "--time=1,nan"}, 2, "entry 2 of --time");
  expect_failure({"sample", dolly, "--time=1", "--space", "maya"}, 2, "blender, gltf, unity, unreal");
  expect_failure({"sample", dolly, "--time=1", "--format", "xml"}, 2, "csv, jsonl");
  expect_failure({"sample", dolly, "--time=1", "--cuont"}, 2, "--cuont");
  expect_failure({"list", "--server", "localhost"}, 2, "tcp://HOST:PORT");
}

TEST_F(FileCommands, ABadFileGivesStatus1AndNamesThePlace) {
  expect_failure({"info", folder.path() / "gone.json"}, 1, "No such file");
  expect_failure({"info", folder.write("bad.json", R"({"points": [[0, null]]})")}, 1,
                 "bad.json\": points[0].position.y is null");
  expect_failure({"flatten", dolly, "--tolerance", "0"}, 1, "tolerance");
}

TEST_F(FileCommands, SampleTakesEveryWayOfSayingWhere) {
  const auto x = [&](const std::string& where) { return columns(output_of({"sample", dolly, where}))["x"]; };
  EXPECT_THAT(x("--count=3"), near({0, 5, 10}));
  EXPECT_THAT(x("--fps=0.5"), near({0, 4, 8}));
  EXPECT_THAT(x("--distance=-1,3, 99"), near({0, 3, 10}));
  EXPECT_THAT(x("--fraction=0.25"), near({2.5}));
  EXPECT_THAT(x("--time=2,1"), near({4, 2}));
  EXPECT_THAT(x("--parameter=0.5"), near({5}));
  EXPECT_THAT(columns(output_of({"sample", dolly, "--time", "1", "--space", "Unreal"}))["y"], near({200}));
}

TEST_F(FileCommands, FramesLieOnTheExactGridAndReachAnEndThatIsOnIt) {
  const std::string lap = folder.write("lap.json", R"({"closed": true, "points": [[0, 0], [9, 0], [0, 9]],
                                                       "timing": {"duration_s": 100.0999999999}})");
  const std::vector<double> times = columns(output_of({"sample", lap, "--fps", "29.97"}))["time_s"];
  ASSERT_EQ(times.size(), 3001);
  for (int frame = 0; frame <= 3000; ++frame) ASSERT_NEAR(times[frame], frame * 1001.0 / 30000, 1e-9);
}

TEST_F(FileCommands, CsvAndJsonLinesHoldTheSameBits) {
  auto csv = columns(output_of({"sample", loop, "--fraction=0.3"}));
  const auto frame = from_json<v1::Frame>(output_of({"sample", loop, "--fraction=0.3", "--format", "jsonl"}));
  const std::map<std::string, std::vector<double>> expected{
      {"time_s", {frame.time_s()}},
      {"distance_m", {frame.distance_m()}},
      {"parameter", {frame.parameter()}},
      {"x", {frame.position().x()}},
      {"y", {frame.position().y()}},
      {"z", {frame.position().z()}},
      {"tx", {frame.tangent().x()}},
      {"ty", {frame.tangent().y()}},
      {"tz", {frame.tangent().z()}},
      {"ux", {frame.up().x()}},
      {"uy", {frame.up().y()}},
      {"uz", {frame.up().z()}},
      {"qx", {frame.orientation().x()}},
      {"qy", {frame.orientation().y()}},
      {"qz", {frame.orientation().z()}},
      {"qw", {frame.orientation().w()}},
      {"bank_deg", {frame.bank_deg()}},
      {"roll_deg", {frame.roll_deg()}},
      {"speed_mps", {frame.speed_mps()}},
      {"fraction", {frame.fraction()}},
      {"curvature_per_m", {frame.curvature_per_m()}},
      {"pan_deg", {frame.pan_deg()}},
      {"tilt_deg", {frame.tilt_deg()}},
      {"camera_roll_deg", {frame.camera_roll_deg()}},
      {"focal_length_mm", {frame.focal_length_mm()}},
      {"focus_distance_m", {frame.focus_distance_m()}},
      {"f_stop", {frame.f_stop()}},
      {"sensor_width_mm", {frame.sensor_width_mm()}},
      {"sensor_height_mm", {frame.sensor_height_mm()}},
      {"horizontal_fov_deg", {frame.horizontal_fov_deg()}},
      {"vertical_fov_deg", {frame.vertical_fov_deg()}}};
  EXPECT_EQ(csv, expected);
}

TEST_F(FileCommands, SampleStreamsAndStopsAtAFailedWrite) {
  // The first fails only on flushing; the second would never end if it gathered its frames first.
  for (const char* count : {"2", "1000000000000"}) {
    std::vector<std::string> command = camrail_command({"sample", dolly, "--count", count});
    command.insert(command.begin(), {"sh", "-c", R"(exec "$@" > /dev/full)", "sh"});
    const Outcome outcome = Process(command).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output: No space left"));
  }
}

TEST_F(FileCommands, InfoSaysWhichAxisIsUpAndKeepsTheTitleAsText) {
  const std::string corner = folder.write("corner.json", R"({"title": "a\u001b[2J\n\"b\"", "space": "unity",
      "curve": "linear", "points": [[0, 0, 0], [3, 0, 0], [3, 0, 4]], "timing": {"speed_mps": 2}})");
  EXPECT_THAT(output_of({"info", corner}),
              AllOf(HasSubstr("Y is up"), HasSubstr("7.000 m"), HasSubstr("3.500 s"), HasSubstr("0.0 deg"),
                    HasSubstr(R"(a\x1b[2J\n"b")"), HasSubstr("\nwarning ")));
  const auto info = from_json<v1::RailInfo>(output_of({"info", corner, "--format", "json"}));
  EXPECT_NEAR(info.warnings().at(0).distance_m(), 3, 1e-6);
}

TEST_F(FileCommands, FlattenFollowsTheTolerance) {
  EXPECT_THAT(columns(output_of({"flatten", dolly}))["x"], near({0, 10}));
  // The count goes as the inverse square root of the tolerance.
  const auto count = [&](const char* tolerance) {
    return split(output_of({"flatten", loop, "--tolerance", tolerance, "--format", "jsonl"}), '\n').size();
  };
  EXPECT_GT(count("0.0001"), 4 * count("0.01"));
}

TEST_F(FileCommands, BezierPrintsARailThatPlaysTheSameShot) {
  const std::string text = output_of({"bezier", loop, "--space", "unreal"});
  EXPECT_EQ(from_json(text).curve(), v1::CURVE_BEZIER);
  auto copy =
      columns(output_of({"sample", folder.write("copy.json", text), "--count=50", "--space=blender"}));
  for (const auto& [name, values] : columns(output_of({"sample", loop, "--count=50"}))) {
    EXPECT_THAT(copy[name], testing::Pointwise(testing::DoubleNear(1e-4), values)) << name;
  }
}

}  // namespace
}  // namespace camrail::test
