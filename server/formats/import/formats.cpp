#include "server/formats/import/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/columns.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/text.hpp"

namespace camrail {
namespace importing {
namespace {

constexpr std::string_view kTableOptions =
    "--file-space --file-camera --file-fps --file-rotation-order --columns";
constexpr std::string_view kSceneOptions = "--file-camera --file-fps --object --animation";

// Of two with a mark in the file, the first counts.
constexpr auto kFormats = std::to_array<FileFormat>({
    {.name = "json", .endings = "json", .options = "--object"},
    {.name = "fbx",
     .endings = "fbx",
     .marks = "Kaydara FBX Binary|; FBX",
     .read = read_fbx,
     .options = kSceneOptions,
     .is_scene = true},
    {.name = "usda",
     .endings = "usda usd",
     .marks = "#usda",
     .read = read_usda,
     .options = "--file-camera --file-fps --object",
     .is_scene = true},
    {.name = "gltf",
     .endings = "gltf glb",
     .marks = "glTF",
     .read = read_gltf,
     .options = kSceneOptions,
     .is_scene = true},
    {.name = "csv", .endings = "csv tsv txt", .read = read_csv, .options = kTableOptions, .space = "blender"},
    {.name = "chan", .endings = "chan", .read = read_chan, .options = kTableOptions, .space = "gltf"},
    {.name = "obj", .endings = "obj", .read = read_obj, .options = "--file-space --object", .space = "gltf"},
    {.name = "tum",
     .endings = "tum",
     .borrowed = "txt",
     .marks = "# timestamp tx ty tz qx qy qz qw",
     .read = read_csv,
     .options = kTableOptions,
     .space = "blender",
     .camera = "optical",
     .columns = "timestamp x y z qx qy qz qw"},
    {.name = "kitti",
     .endings = "kitti",
     .read = read_csv,
     .options = kTableOptions,
     .space = "opencv",
     .camera = "optical",
     .columns = "r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z",
     .row_a_frame = true},
    {.name = "nerfstudio",
     .borrowed = "json",
     .marks = R"("camera_to_world"|"transform_matrix")",
     .read = read_nerfstudio,
     .options = "--file-space --file-camera --file-fps",
     .space = "blender"},
    {.name = "flair",
     .borrowed = "txt csv",
     .marks = "DATA_TYPE",
     .read = read_flair,
     .options = "--file-space --file-fps --columns",
     .space = "blender"},
    {.name = "usdc",
     .endings = "usdc usdz",
     .borrowed = "usd usda",
     .marks = "PXR-USDC",
     .advice = "binary USD, which is not read; convert it with `usdcat --flatten FILE -o camera.usda`"},
    {.name = "alembic",
     .endings = "abc",
     .marks = "Ogawa",
     .advice = "Alembic, which is not read; export the camera as FBX or USDA, which Blender can do"},
    {.name = "colmap",
     .borrowed = "txt",
     .marks = "# Image list with two lines|# Camera list with one line",
     .advice =
         "a COLMAP model, which is not read; nerfstudio's `ns-process-data images --skip-colmap` makes a "
         "transforms.json of it"},
});

constexpr Vec3 kAlongX{1, 0, 0};
constexpr Vec3 kAlongY{0, 1, 0};
constexpr Vec3 kAlongZ{0, 0, 1};
constexpr Vec3 kAgainstY{0, -1, 0};
constexpr Vec3 kAgainstZ{0, 0, -1};

constexpr auto kSpaces = std::to_array<FileSpace>({
    {"blender", Space::kBlender, kAlongX, kAlongY, kAlongZ, "opengl", "Z up, right-handed"},
    {"gltf", Space::kGltf, kAlongX, kAlongY, kAlongZ, "opengl", "Y up, right-handed"},
    {"unity", Space::kUnity, kAlongX, kAlongY, kAlongZ, "unity", "Y up, left-handed"},
    {"unreal", Space::kUnreal, kAlongX, kAlongY, kAlongZ, "flu", "Z up, left-handed"},
    {"opencv", Space::kGltf, kAlongX, kAgainstY, kAgainstZ, "optical", "Y down, Z forward"},
    {"ned", Space::kBlender, kAlongY, kAlongX, kAgainstZ, "frd", "north, east, down"},
});

constexpr auto kCameras = std::to_array<FileCamera>({
    {"opengl", kAgainstZ, kAlongY, "-Z with +Y up"},
    {"optical", kAlongZ, kAgainstY, "+Z with +Y down"},
    {"frd", kAlongX, kAgainstZ, "+X with +Z down"},
    {"flu", kAlongX, kAlongZ, "+X with +Z up"},
    {"unity", kAlongZ, kAlongY, "+Z with +Y up"},
});

constexpr auto kColumnNames = std::to_array<ColumnNames>({
    {kX, "xyz", "- p pos position loc location translate translation"},
    {kTx, "xyz", "t"},
    {kLeftX, "xyz", "handleleft lefthandle hl"},
    {kRightX, "xyz", "handleright righthandle hr"},
    {kLookX, "xyz", "lookat target"},
    {kQx, "xyzw", "q quat quaternion orient orientation"},
    {kRx, "xyz", "r rot rotate rotation euler rotationeuler"},
    // Four members make "rotation" a quaternion.
    {kQw, "", "rw rotw rotationw"},
    {kMatrix, "123", "r1"},
    {kMatrix + 3, "123", "r2"},
    {kMatrix + 6, "123", "r3"},
    {kPan, "", "pan yaw heading"},
    {kTilt, "", "tilt pitch"},
    {kCameraRoll, "", "cameraroll"},
    {kRoll, "", "roll"},
    {kTime, "", "time t timestamp seconds sec secs"},
    {kFrame, "", "frame frames framenumber frameno"},
    {kTimecode, "", "timecode tc"},
    {kHold, "", "hold"},
    {kMarker, "", "marker"},
    {kFocalLength, "", "focallength focal lens"},
    {kVerticalFov, "", "verticalfov vfov yfov fovy"},
    {kHorizontalFov, "", "horizontalfov hfov xfov fovx"},
    {kFocus, "", "focusdistance focus"},
    {kFStop, "", "fstop fnumber aperture"},
    {kSensorWidth, "", "sensorwidth"},
    {kSensorHeight, "", "sensorheight"},
    {kLatitude, "", "latitude lat"},
    {kLongitude, "", "longitude lon long lng"},
});

template <typename Entry>
const Entry& entry_named(std::span<const Entry> entries, std::string_view word, const char* field) {
  const auto found = std::ranges::find(entries, lower_case(word), &Entry::name);
  if (found != entries.end()) return *found;
  std::vector<std::string_view> names;
  for (const Entry& entry : entries) {
    if constexpr (requires { entry.advice; }) {
      if (!entry.advice.empty()) continue;
    }
    names.push_back(entry.name);
  }
  throw InvalidInput(field,
                     fmt::format("must be one of {}, not {}", fmt::join(names, ", "), in_quotes(word)));
}

std::string without_blanks(std::string_view text) {
  std::string kept = lower_case(text);
  std::erase_if(kept, [](char c) { return c == ' ' || c == '\t'; });
  return kept;
}

bool has_mark(std::string_view bytes, std::string_view mark) {
  if (mark.starts_with('"')) {
    for (std::size_t at = 0; (at = bytes.find(mark, at)) != std::string_view::npos;) {
      at = std::min(bytes.find_first_not_of(" \t\r\n", at + mark.size()), bytes.size());
      if (bytes.substr(at).starts_with(':')) return true;
    }
    return false;
  }
  constexpr std::size_t kHeadBytes = 1024;
  const std::string wanted = without_blanks(mark);
  Lines lines(without_byte_order_mark(bytes).substr(0, kHeadBytes));
  while (const auto line = lines.next()) {
    if (without_blanks(*line).starts_with(wanted)) return true;
  }
  return false;
}

bool is_marked(std::string_view bytes, const FileFormat& format) {
  for (std::string_view rest = format.marks; !rest.empty();) {
    const std::string_view mark = rest.substr(0, rest.find('|'));
    if (has_mark(bytes, mark)) return true;
    rest.remove_prefix(std::min(mark.size() + 1, rest.size()));
  }
  return false;
}

}  // namespace
}  // namespace importing

std::span<const FileFormat> file_formats() { return importing::kFormats; }
std::span<const FileSpace> file_spaces() { return importing::kSpaces; }
std::span<const FileCamera> file_cameras() { return importing::kCameras; }
std::span<const ColumnNames> column_names() { return importing::kColumnNames; }

bool is_listed(std::string_view word, std::string_view list) {
  return std::ranges::count(importing::words_of(list), word) != 0;
}

const FileFormat& format_named(std::string_view word, const char* field) {
  const FileFormat* ended = format_ending(word);
  return ended != nullptr ? *ended : importing::entry_named(file_formats(), word, field);
}

const FileSpace& space_named(std::string_view word, const char* field) {
  return importing::entry_named(file_spaces(), word, field);
}

const FileCamera& camera_named(std::string_view word, const char* field) {
  return importing::entry_named(file_cameras(), word, field);
}

const FileFormat* format_ending(std::string_view ending) {
  for (const FileFormat& format : file_formats()) {
    if (is_listed(importing::lower_case(ending), format.endings)) return &format;
  }
  return nullptr;
}

const FileFormat& format_of(std::string_view ending, std::string_view bytes) {
  const FileFormat* ended = format_ending(ending);
  for (const FileFormat& format : file_formats()) {
    const bool may_be = ended == nullptr || is_listed(importing::lower_case(ending), format.borrowed);
    if (may_be && importing::is_marked(bytes, format)) return format;
  }
  return ended != nullptr ? *ended : file_formats().front();
}

}  // namespace camrail
