// A file of each format, as `camrail put` reads it: parsed, baked and sampled.

#include <fmt/core.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <sstream>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/sampling.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/formats/export/frame_writer.hpp"
#include "server/formats/import/import.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/temp_folder.hpp"

namespace camrail::fuzz {
namespace {

std::filesystem::path example(const std::string& name) {
  return CAMRAIL_SOURCE_DIR "/client_examples/" + name;
}

const BakedRail& dolly() {
  static const BakedRail baked = bake(std::get<v1::Rail>(read_source_file(example("rails/dolly.json"))));
  return baked;
}

/// Every rail that it names is the dolly.
bool run_sequence(const v1::Sequence& sequence) {
  const RailFinder find = [](const std::string& name, std::uint64_t /*held*/) {
    NamedRail rail = named(dolly());
    rail.name = name;
    return rail;
  };
  try {
    check_sequence(sequence, find);
  } catch (const std::exception& failure) {
    check_refusal(failure);
    return false;
  }
  const SourcePtr source = to_source(sequence, 1, find);
  check_message(describe(sequence, *source));
  for (const double share : {0.0, 0.31, 0.5, 1.0}) {
    v1::Playhead playhead;
    playhead.set_fraction(share);
    v1::Frame frame;
    sample(*source, playhead, v1::SPACE_UNSPECIFIED, frame);
    check_message(frame);
  }
  return true;
}

bool run_file(std::string_view input, const std::string& extension, const ImportOptions& options) {
  static const test::TempFolder folder;
  // A file may be short and still ask for as many points as a rail can have.
  constexpr Limits kLimits{.points_per_rail = 500};
  const std::string path = folder.write("input." + extension, input);
  OpenedFile file;
  std::optional<BakedRail> baked;
  try {
    file = open_file({path}, options, kLimits);
    if (const auto* rail = std::get_if<v1::Rail>(&file.source)) baked = bake(*rail, kLimits);
  } catch (const std::exception& failure) {
    check_refusal(failure);
    return false;
  }
  if (const auto* bundle = std::get_if<v1::Bundle>(&file.source)) return run_sequence(bundle->sequence());
  if (!baked) return run_sequence(std::get<v1::Sequence>(file.source));
  check_frames(*baked);
  const v1::Rail& rail = std::get<v1::Rail>(file.source);
  v1::Rail again;
  read_json(write_json(rail), again);
  require(again.SerializeAsString() == rail.SerializeAsString(), "a rail changes when written and read");
  return true;
}

/// An input is a plain file, so its length chooses the options.
bool run_import(std::string_view input, const std::string& extension) {
  ImportOptions options;
  if (input.size() % 8 == 1) options.simplify_m = 0.01;
  if (input.size() % 8 == 2)
    options = {.space = &space_named("opencv"), .unit_m = 0.01, .frame_rate = FrameRate::parse("29.97")};
  return run_file(input, extension, options);
}

/// A few frames of the dolly, as camrail exports them.
template <typename... Settings>
std::string exported(std::unique_ptr<FrameWriter> (*make)(std::ostream&, Settings...),
                     std::type_identity_t<Settings>... settings) {
  std::ostringstream out;
  const auto writer = make(out, settings...);
  for (int second = 0; second < 4; ++second) {
    v1::Playhead playhead;
    playhead.set_time_s(second);
    v1::Frame frame;
    sample(dolly(), playhead, v1::SPACE_GLTF, frame);
    writer->add(frame);
  }
  writer->finish();
  return out.str();
}

std::string keyed(KeyedFormat format) {
  return exported(keyed_writer, format, Timecode(*FrameRate::parse("1"), "01:00:00:00"));
}

std::string test_file(const std::string& name) {
  return test::read_file(CAMRAIL_SOURCE_DIR "/tests/fuzz/" + name);
}

std::vector<std::string> fbx_seeds() { return {keyed(write_fbx), test_file("rig.fbx")}; }

/// Most changes to a binary file's length only break its offsets, so its bytes change in place.
void mutate_fbx(std::string& file, Random& random) {
  if (!file.starts_with("Kaydara")) return mutate_text(file, random);
  file[random() % file.size()] = static_cast<char>(random());
}

std::vector<std::string> usda_seeds() { return {keyed(write_usda), test_file("rig.usda")}; }

/// As .txt, they are told apart by their headers.
std::vector<std::string> pose_seeds() {
  return {"# timestamp tx ty tz qx qy qz qw\n1700000000000 0 0 1 0 0 0 1\n1700000000500 1 0 1 0 0.6 0 0.8\n",
          "DATA_TYPE CARTS_RAW MRMC_COORDS IN_CENTIMETRES\nPOINTS 2 SPEED 25\nFRAME XV YV ZV XT YT ZT ROLL\n"
          "0 0 0 90 200 0 90 0\n50 30 0 90 200 0 90 5\n",
          "time r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z\n0 1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 1 2 0 1 0 0 -1 0 "
          "0 3\n",
          "x y z hlx hly hlz hrx hry hrz\n0 0 0 -1 0 0 1 0 0\n3 3 0 3 2 0 3 4 0\n"};
}

std::vector<std::string> nerfstudio_seeds() {
  return {R"({"fps": 30, "render_width": 16, "render_height": 9, "camera_path": [
            {"camera_to_world": [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 1, 0, 0, 0, 1], "fov": 50},
            {"camera_to_world": [1, 0, 0, 0.1, 0, 0, -1, 0, 0, 1, 0, 1, 0, 0, 0, 1], "fov": 40}]})",
          R"({"fl_x": 900, "w": 1600, "h": 900, "frames": [
            {"file_path": "b", "transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 2]]},
            {"file_path": "a", "transform_matrix": [[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 2]]}]})"};
}

std::vector<std::string> rail_seeds() {
  return {
      test::read_file(example("rails/dolly.json")),
      test::read_file(example("rails/flythrough.json")),
      test::read_file(example("rails/loop.json")),
      R"({"curve": "hermite", "frame": "rmf", "aim": {"look_ahead_m": 1}, "placement": {"scale": 2, "yaw_deg": 30},
              "points": [{"position": [0, 0, 0], "tangent": [1, 0, 0]}, {"position": [2, 1, 0], "tangent": [0, 1, 0]}]})",
      R"({"curve": "bezier", "timing": {"speed_mps": 2, "ramp_in_s": 0.5}, "points": [[0, 0, 0], [1, 0, 0], [2, 1, 0], [2, 2, 1]]})",
      R"({"points": [{"position": [0, 0, 0], "time_s": 0, "orientation": {"w": 1}},
                         {"position": [1, 0, 0], "time_s": 1, "look_at": [0, 5, 0], "roll_deg": 10},
                         {"position": [1, 2, 0], "time_s": 3, "f_stop": 4}]})",
      R"({"shots": [{"rail": "a", "out_s": 4}, {"rail": "b", "in_s": 2, "blend_s": 1}]})"};
}

void mutate_rail(std::string& text, Random& random) {
  v1::Rail rail;
  try {
    read_json(text, rail);
  } catch (const InvalidInput&) {
    return mutate_text(text, random);
  }
  mutate_message(rail, random);
  text = write_json(rail);
}

std::vector<std::string> csv_seeds() {
  const std::string semicolons =
      "timecode;tx (cm);ty (cm);tz (cm);rx;ry;rz;vfov\n"
      "01:00:00:00;0;0;0;0;0;0;30\n01:00:01:00;1,5;2;3;4;5;6;40\n";
  return {
      test::read_file(example("moves/push-and-pan.csv")), test::read_file(example("moves/waypoints.csv")),
      exported(csv_writer), semicolons,
      "frame\tx\ty\tz\ttarget_x\ttarget_y\ttarget_z\thold\n1\t0\t0\t0\t1\t5\t0\t1\n99\t1\t0\t0\t1\t5\t0\t\n"};
}

std::vector<std::string> chan_seeds() {
  const std::string arc = test::read_file(example("moves/arc.chan"));
  return {arc, arc.substr(0, arc.find("\n4"))};
}

std::vector<std::string> obj_seeds() {
  std::string vertices;
  for (const v1::Point& point : dolly().points)
    vertices += fmt::format("v {} {} {}\n", point.position().x(), point.position().y(), point.position().z());
  return {vertices, "o path\n" + vertices + "l 1 2 3 \\\n 4 5 1\n",
          "g path\n" + vertices + "l 2 3\nl 1 2\nl -2 3\n"};
}

// A GLB's JSON follows its own length, at these offsets.
constexpr std::size_t kGlbJsonLengthAt = 12;
constexpr std::size_t kGlbJsonAt = 20;

/// Lets `change` work on the JSON of a file in either container.
void change_json(std::string& file, const std::function<void(std::string&)>& change) {
  if (!file.starts_with("glTF") || file.size() < kGlbJsonAt) return change(file);
  std::uint32_t length = 0;
  std::memcpy(&length, &file[kGlbJsonLengthAt], sizeof length);
  std::string json = file.substr(kGlbJsonAt, length);
  change(json);
  file.replace(kGlbJsonAt, length, json);
  length = json.size();
  std::memcpy(&file[kGlbJsonLengthAt], &length, sizeof length);
}

std::vector<std::string> gltf_seeds() {
  const std::string binary = keyed(write_glb);
  std::vector<std::string> seeds{keyed(write_gltf), binary};
  // What camrail never writes: a parent, each way of interpolating, and an animated lens. It shares the
  // buffer.
  change_json(seeds.emplace_back(binary), [](std::string& json) { json = test_file("rig.gltf"); });
  return seeds;
}

void mutate_gltf(std::string& file, Random& random) {
  change_json(file, [&](std::string& json) { mutate_text(json, random); });
}

}  // namespace

std::vector<Target> file_targets() {
  const auto importer = [](const char* extension) {
    return [extension](std::string_view input) { return run_import(input, extension); };
  };
  return {
      {"rail", [](std::string_view input) { return run_file(input, "json", {}); }, rail_seeds, mutate_rail},
      {"csv", importer("csv"), csv_seeds, mutate_text},
      {"chan", importer("chan"), chan_seeds, mutate_text},
      {"gltf", importer("gltf"), gltf_seeds, mutate_gltf},
      {"fbx", importer("fbx"), fbx_seeds, mutate_fbx},
      {"usda", importer("usda"), usda_seeds, mutate_text},
      {"poses", importer("txt"), pose_seeds, mutate_text},
      {"nerfstudio", importer("json"), nerfstudio_seeds, mutate_text},
      {"obj", importer("obj"), obj_seeds, mutate_text}};
}

}  // namespace camrail::fuzz
