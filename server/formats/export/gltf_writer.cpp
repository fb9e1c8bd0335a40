#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "server/formats/export/frame_writer.hpp"
#include "server/formats/export/keyed_camera.hpp"

namespace camrail {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie in memory");

constexpr const char* kPointerExtension = "KHR_animation_pointer";

/// Adds an accessor of `values`, `width` to an element, and returns its index.
int add_accessor(tinygltf::Model& model, const std::vector<float>& values, int type, std::size_t width) {
  std::vector<unsigned char>& bytes = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = bytes.size();
  view.byteLength = values.size() * sizeof(float);
  const auto* first = reinterpret_cast<const unsigned char*>(values.data());
  bytes.insert(bytes.end(), first, first + view.byteLength);

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = type;
  accessor.count = values.size() / width;
  return static_cast<int>(model.accessors.size()) - 1;
}

void add_channel(tinygltf::Animation& animation, const char* path, int times, int values) {
  tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
  channel.sampler = static_cast<int>(animation.samplers.size());
  channel.target_node = 0;
  channel.target_path = path;
  tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
  sampler.input = times;
  sampler.output = values;
  sampler.interpolation = "LINEAR";
}

double field_rad(const KeyedCamera& camera, const CameraKey& key) {
  return 2 * std::atan(camera.sensor_height_mm / 2 / key.focal_length_mm);
}

void add_animation(const KeyedCamera& camera, tinygltf::Model& model) {
  // How long a cut takes, where single precision can tell so short a time.
  constexpr double kCutS = 1e-6;
  const FrameRate rate = camera.timecode.rate();
  std::vector<float> times_s;
  std::vector<float> positions;
  std::vector<float> rotations;
  std::vector<float> fields_rad;
  camera.for_each_line_key(kCutS / rate.time_s(1), [&](double frame, const CameraKey& key) {
    const glm::vec3 at(key.position_m);
    const glm::quat turn(key.orientation);
    const auto time_s = static_cast<float>(frame * rate.denominator() / rate.numerator());
    times_s.push_back(times_s.empty() ? time_s : std::max(time_s, std::nextafter(times_s.back(), HUGE_VALF)));
    positions.insert(positions.end(), {at.x, at.y, at.z});
    rotations.insert(rotations.end(), {turn.x, turn.y, turn.z, turn.w});
    fields_rad.push_back(static_cast<float>(field_rad(camera, key)));
  });
  model.nodes.front().translation.assign(positions.begin(), positions.begin() + 3);
  model.nodes.front().rotation.assign(rotations.begin(), rotations.begin() + 4);

  model.buffers.emplace_back();
  const int times = add_accessor(model, times_s, TINYGLTF_TYPE_SCALAR, 1);
  model.accessors.back().minValues = {times_s.front()};
  model.accessors.back().maxValues = {times_s.back()};
  tinygltf::Animation& animation = model.animations.emplace_back();
  animation.name = camera.name;
  add_channel(animation, "translation", times, add_accessor(model, positions, TINYGLTF_TYPE_VEC3, 3));
  add_channel(animation, "rotation", times, add_accessor(model, rotations, TINYGLTF_TYPE_VEC4, 4));
  if (!camera.varies(&CameraKey::focal_length_mm)) return;
  add_channel(animation, "pointer", times, add_accessor(model, fields_rad, TINYGLTF_TYPE_SCALAR, 1));
  const tinygltf::Value pointer(std::string("/cameras/0/perspective/yfov"));
  animation.channels.back().target_node = -1;
  animation.channels.back().target_extensions[kPointerExtension] =
      tinygltf::Value(tinygltf::Value::Object{{"pointer", pointer}});
  model.extensionsUsed = {kPointerExtension};
}

tinygltf::Model model_of(const KeyedCamera& camera) {
  tinygltf::Model model;
  model.asset.version = "2.0";
  model.asset.generator = "camrail";
  model.asset.extras = tinygltf::Value(tinygltf::Value::Object{
      {"camrail_frame_rate",
       tinygltf::Value(1.0 * camera.timecode.rate().numerator() / camera.timecode.rate().denominator())},
      {"camrail_start_timecode", tinygltf::Value(camera.timecode.label(0))}});
  tinygltf::Camera& lens = model.cameras.emplace_back();
  lens.name = camera.name;
  lens.type = "perspective";
  lens.perspective.yfov = field_rad(camera, camera.keys.front());
  lens.perspective.aspectRatio = camera.sensor_width_mm / camera.sensor_height_mm;
  lens.perspective.znear = kNearPlaneM;
  lens.perspective.zfar = kFarPlaneM;
  tinygltf::Node& node = model.nodes.emplace_back();
  node.name = camera.name;
  node.camera = 0;
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;
  add_animation(camera, model);
  return model;
}

void write_container(KeyedCamera& camera, std::ostream& out, bool binary) {
  camera.check_single_precision("glTF", 1);
  const tinygltf::Model model = model_of(camera);
  camera.keys = {};
  std::ostringstream written;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, written, /*prettyPrint=*/true, binary))
    throw std::runtime_error("tinygltf could not write the scene");
  // tinygltf gives every channel a node, and a pointer's may have none. Spaces keep a GLB's lengths true.
  std::string bytes = std::move(written).str();
  const std::string_view no_node = binary ? R"("node":-1,)" : R"("node": -1,)";
  if (!model.extensionsUsed.empty()) bytes.replace(bytes.find(no_node), no_node.size(), no_node.size(), ' ');
  out << bytes;
}

}  // namespace

void write_gltf(KeyedCamera& camera, std::ostream& out) { write_container(camera, out, false); }

void write_glb(KeyedCamera& camera, std::ostream& out) { write_container(camera, out, true); }

}  // namespace camrail
