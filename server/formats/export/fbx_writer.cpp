// One camera as FBX, with no pivot and no turn before or after its own, which not every reader follows.

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <utility>

#include "server/formats/export/euler_track.hpp"
#include "server/formats/export/fbx_bytes.hpp"
#include "server/formats/export/frame_writer.hpp"
#include "server/formats/export/keyed_camera.hpp"
#include "server/formats/fbx_facts.hpp"

namespace camrail {
namespace {

constexpr double kFbxUnitM = 0.01;
constexpr std::int64_t kDocumentId = 1000;
constexpr std::int64_t kModelId = 1001;
constexpr std::int64_t kAttributeId = 1002;
constexpr std::int64_t kStackId = 1003;
constexpr std::int64_t kLayerId = 1004;

/// An animated property, with one curve or three.
struct FbxChannel {
  std::int64_t owner;
  std::string property;
  std::string label;
  std::vector<std::vector<float>> curves;

  std::string curve_name(std::size_t i) const {
    return "d|" + (curves.size() == 1 ? property : std::string(1, "XYZ"[i]));
  }
};

/// Its curves' ids follow it.
std::int64_t curve_node_id(std::size_t channel) { return static_cast<std::int64_t>(2000 + 10 * channel); }

std::string object_name(std::string name, std::string_view type) {
  return name.append(1, '\0').append("\x01").append(type);
}

class FbxCameraFile {
 public:
  explicit FbxCameraFile(const KeyedCamera& camera) : camera_(camera), order_(camera.y_up ? 1 : 0) {
    const FrameRate rate = camera.timecode.rate();
    const double ticks_per_frame =
        static_cast<double>(fbx::kTicksPerSecond) * rate.denominator() / rate.numerator();
    for (std::int64_t i = 0; i < std::ssize(camera.keys); ++i)
      times_.push_back(
          std::llround(static_cast<double>(camera.timecode.first_frame() + i) * ticks_per_frame));
    add_transform();
    add_lens("FocalLength", &CameraKey::focal_length_mm, 1);
    add_lens("FocusDistance", &CameraKey::focus_distance_m, kFbxUnitM);
  }

  std::string bytes() && {
    write_header();
    file_.block("GlobalSettings", [&] { write_settings(); });
    file_.block("Documents", [&] {
      file_.leaf("Count", 1);
      file_.block(
          "Document", [&] { file_.leaf("RootNode", std::int64_t{0}); }, kDocumentId, "Scene", "Scene");
    });
    file_.block("References", [] {});
    file_.block("Definitions", [&] { write_definitions(); });
    file_.block("Objects", [&] { write_objects(); });
    file_.block("Connections", [&] { write_connections(); });
    file_.block("Takes", [&] { write_takes(); });
    return std::move(file_).finish();
  }

 private:
  /// In either order the angles are roll, tilt and pan, and lock only at the vertical.
  void add_transform() {
    const std::string_view order = fbx::kRotationOrders[order_];
    EulerTrack angles({order[0] - 'X', order[1] - 'X', order[2] - 'X'});
    // An FBX camera looks along its +X.
    const Quat sideways = glm::angleAxis(std::numbers::pi / 2, Vec3(0, 1, 0));
    channels_ = {{kModelId, "Lcl Translation", "T", {{}, {}, {}}},
                 {kModelId, "Lcl Rotation", "R", {{}, {}, {}}}};
    for (const CameraKey& key : camera_.keys) {
      const glm::vec3 at(key.position_m / kFbxUnitM);
      const glm::vec3 turn(glm::degrees(angles.next(key.orientation * sideways)));
      for (int axis = 0; axis < 3; ++axis) {
        channels_[0].curves[axis].push_back(at[axis]);
        channels_[1].curves[axis].push_back(turn[axis]);
      }
    }
  }

  void add_lens(const char* property, double CameraKey::*part, double unit) {
    if (!camera_.varies(part)) return;
    channels_.push_back({kAttributeId, property, property, std::vector<std::vector<float>>(1)});
    for (const CameraKey& key : camera_.keys)
      channels_.back().curves[0].push_back(static_cast<float>(key.*part / unit));
  }

  void properties(const std::function<void()>& fill) { file_.block("Properties70", fill); }
  void whole(std::string_view name, int value) { file_.leaf("P", name, "int", "Integer", "", value); }
  void choice(std::string_view name, int value) { file_.leaf("P", name, "enum", "", "", value); }
  void real(std::string_view name, double value) { file_.leaf("P", name, "double", "Number", "", value); }
  void keyable(std::string_view name, double value) { file_.leaf("P", name, "Number", "", "A", value); }
  void span(const std::string& stem) {
    file_.leaf("P", stem + "Start", "KTime", "Time", "", times_.front());
    file_.leaf("P", stem + "Stop", "KTime", "Time", "", times_.back());
  }

  void write_header() {
    file_.block("FBXHeaderExtension", [&] {
      file_.leaf("FBXHeaderVersion", 1003);
      file_.leaf("FBXVersion", FbxBytes::kVersion);
      file_.leaf("EncryptionType", 0);
      file_.block("CreationTimeStamp", [&] {
        for (const auto& [name, value] : {std::pair("Version", 1000),
                                          {"Year", 1970},
                                          {"Month", 1},
                                          {"Day", 1},
                                          {"Hour", 10},
                                          {"Minute", 0},
                                          {"Second", 0},
                                          {"Millisecond", 0}}) {
          file_.leaf(name, value);
        }
      });
      file_.leaf("Creator", "camrail");
    });
    file_.identify();
    file_.leaf("Creator", "camrail");
  }

  int time_mode(double per_second) const {
    const auto* named = std::ranges::find_if(fbx::kTimeModes,
                                             [&](double mode) { return std::abs(mode - per_second) < 2e-4; });
    const auto mode = static_cast<int>(named - fbx::kTimeModes.begin());
    if (mode == fbx::kDropFrameMode && !camera_.timecode.drops_frames()) return mode + 1;
    return named == fbx::kTimeModes.end() ? fbx::kCustomMode : mode;
  }

  void write_settings() {
    const double per_second =
        1.0 * camera_.timecode.rate().numerator() / camera_.timecode.rate().denominator();
    file_.leaf("Version", 1000);
    properties([&] {
      whole("UpAxis", camera_.y_up ? 1 : 2);
      whole("UpAxisSign", 1);
      whole("FrontAxis", camera_.y_up ? 2 : 1);
      whole("FrontAxisSign", camera_.y_up ? 1 : -1);
      whole("CoordAxis", 0);
      whole("CoordAxisSign", 1);
      real("UnitScaleFactor", 1);
      real("OriginalUnitScaleFactor", 1);
      choice("TimeMode", time_mode(per_second));
      span("TimeSpan");
      real("CustomFrameRate", per_second);
    });
  }

  void write_definitions() {
    const auto nodes = static_cast<int>(channels_.size());
    const int curves = nodes + 4;
    file_.leaf("Version", 100);
    file_.leaf("Count", 5 + nodes + curves);
    for (const auto& type : {std::pair("GlobalSettings", 1),
                             {"NodeAttribute", 1},
                             {"Model", 1},
                             {"AnimationStack", 1},
                             {"AnimationLayer", 1},
                             {"AnimationCurveNode", nodes},
                             {"AnimationCurve", curves}}) {
      file_.block(
          "ObjectType", [&] { file_.leaf("Count", type.second); }, type.first);
    }
  }

  void write_attribute() {
    constexpr int kByFocalLength = 3;
    constexpr int kFitsWidth = 2;
    constexpr double kPictureWidth = 1920;
    const CameraKey& first = camera_.keys.front();
    const double aspect = camera_.sensor_width_mm / camera_.sensor_height_mm;
    properties([&] {
      real("AspectWidth", kPictureWidth);
      real("AspectHeight", std::round(kPictureWidth / aspect));
      real("FilmWidth", camera_.sensor_width_mm / fbx::kInchMm);
      real("FilmHeight", camera_.sensor_height_mm / fbx::kInchMm);
      real("FilmAspectRatio", aspect);
      choice("ApertureMode", kByFocalLength);
      choice("GateFit", kFitsWidth);
      file_.leaf("P", "FieldOfView", "FieldOfView", "", "A",
                 glm::degrees(2 * std::atan(camera_.sensor_width_mm / 2 / first.focal_length_mm)));
      keyable("FocalLength", first.focal_length_mm);
      keyable("FocusDistance", first.focus_distance_m / kFbxUnitM);
      real("NearPlane", kNearPlaneM / kFbxUnitM);
      real("FarPlane", kFarPlaneM / kFbxUnitM);
    });
    file_.leaf("TypeFlags", "Camera");
    file_.leaf("GeometryVersion", 124);
  }

  void write_model() {
    file_.leaf("Version", 232);
    properties([&] {
      choice("RotationOrder", order_);
      file_.leaf("P", "RotationActive", "bool", "", "", 1);
      choice("InheritType", 1);
      whole("DefaultAttributeIndex", 0);
      for (const FbxChannel& channel : channels_) {
        if (channel.owner != kModelId) continue;
        file_.leaf("P", channel.property, channel.property, "", "A+", double{channel.curves[0][0]},
                   double{channel.curves[1][0]}, double{channel.curves[2][0]});
      }
    });
  }

  /// The last key before a cut is constant, and the rest are linear.
  void write_curve(const std::vector<float>& values) {
    constexpr auto kThirds = std::bit_cast<float>(3333U << 16U | 3333U);
    std::vector<std::uint32_t> flags;
    std::vector<float> data;
    std::vector<std::int32_t> runs;
    for (const CameraKey& key : camera_.keys) {
      const std::uint32_t flag = key.cuts ? fbx::kConstant : fbx::kLinear;
      if (flags.empty() || flags.back() != flag) {
        flags.push_back(flag);
        data.insert(data.end(), {0, 0, kThirds, 0});
        runs.push_back(0);
      }
      ++runs.back();
    }
    file_.leaf("Default", double{values.front()});
    file_.leaf("KeyVer", 4008);
    file_.leaf("KeyTime", times_);
    file_.leaf("KeyValueFloat", values);
    file_.leaf("KeyAttrFlags", flags);
    file_.leaf("KeyAttrDataFloat", data);
    file_.leaf("KeyAttrRefCount", runs);
  }

  void write_objects() {
    file_.block(
        "NodeAttribute", [&] { write_attribute(); }, kAttributeId, object_name(camera_.name, "NodeAttribute"),
        "Camera");
    file_.block(
        "Model", [&] { write_model(); }, kModelId, object_name(camera_.name, "Model"), "Camera");
    const auto spans = [&] {
      span("Local");
      span("Reference");
    };
    file_.block(
        "AnimationStack", [&] { properties(spans); }, kStackId, object_name(camera_.name, "AnimStack"), "");
    file_.block(
        "AnimationLayer", [] {}, kLayerId, object_name("BaseLayer", "AnimLayer"), "");
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      const FbxChannel& channel = channels_[i];
      const auto firsts = [&] {
        for (std::size_t k = 0; k < channel.curves.size(); ++k)
          keyable(channel.curve_name(k), channel.curves[k][0]);
      };
      std::int64_t id = curve_node_id(i);
      file_.block(
          "AnimationCurveNode", [&] { properties(firsts); }, id, object_name(channel.label, "AnimCurveNode"),
          "");
      for (const std::vector<float>& curve : channel.curves)
        file_.block(
            "AnimationCurve", [&] { write_curve(curve); }, ++id, object_name("", "AnimCurve"), "");
    }
  }

  void write_connections() {
    file_.leaf("C", "OO", kModelId, std::int64_t{0});
    file_.leaf("C", "OO", kAttributeId, kModelId);
    file_.leaf("C", "OO", kLayerId, kStackId);
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      const std::int64_t id = curve_node_id(i);
      file_.leaf("C", "OO", id, kLayerId);
      file_.leaf("C", "OP", id, channels_[i].owner, channels_[i].property);
      for (std::size_t k = 0; k < channels_[i].curves.size(); ++k)
        file_.leaf("C", "OP", id + static_cast<std::int64_t>(k) + 1, id, channels_[i].curve_name(k));
    }
  }

  void write_takes() {
    const auto fill = [&] {
      file_.leaf("FileName", camera_.name + ".tak");
      for (const char* name : {"LocalTime", "ReferenceTime"}) file_.leaf(name, times_.front(), times_.back());
    };
    file_.leaf("Current", camera_.name);
    file_.block("Take", fill, camera_.name);
  }

  const KeyedCamera& camera_;
  /// Among `fbx::kRotationOrders`.
  int order_;
  std::vector<std::int64_t> times_;
  std::vector<FbxChannel> channels_;
  FbxBytes file_;
};

}  // namespace

void write_fbx(KeyedCamera& camera, std::ostream& out) {
  camera.check_single_precision("FBX", kFbxUnitM);
  if (camera.varies(&CameraKey::f_stop))
    camera.losses.emplace_back("FBX has no f-stop; USDA and CSV keep it");
  out << FbxCameraFile(camera).bytes();
}

}  // namespace camrail
