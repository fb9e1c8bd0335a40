#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <stdexcept>
#include <utility>

#include "camrail/wire/convert.hpp"
#include "server/formats/export/frame_writer.hpp"

namespace camrail {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie in memory");

/// A rail has no clipping planes, but glTF needs them.
constexpr double kNearPlaneM = 0.1;
constexpr double kFarPlaneM = 10'000;
/// Single precision moves a position further than this only some kilometres from the origin.
constexpr double kNoticeableRoundingM = 1e-4;
/// A smaller change in a field of view is rounding, as in a lens that was read from a text file.
constexpr double kNoticeableZoomDeg = 1e-4;
/// How long a cut takes, where single precision can tell so short a time.
constexpr float kCutS = 1e-6F;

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

tinygltf::Camera camera_of(const v1::Frame& frame) {
  tinygltf::Camera camera;
  camera.name = frame.rail();
  camera.type = "perspective";
  camera.perspective.yfov = glm::radians(frame.vertical_fov_deg());
  camera.perspective.aspectRatio = frame.sensor_width_mm() / frame.sensor_height_mm();
  camera.perspective.znear = kNearPlaneM;
  camera.perspective.zfar = kFarPlaneM;
  return camera;
}

class GltfWriter final : public FrameWriter {
 public:
  GltfWriter(std::ostream& out, GltfContainer container) : out_(out), container_(container) {}

  void add(const v1::Frame& frame) override {
    Key key{frame.time_s(), to_vec3(frame.position()), to_quat(frame.orientation()), frame.shot().index()};
    if (times_s_.empty()) first_ = frame;
    // Some players mix the components as they are, and would go the long way round.
    if (glm::dot(key.orientation, last_.orientation) < 0) key.orientation = -key.orientation;
    const bool blending_in = key.shot == last_.shot + 1 && frame.shot().weight() < 1;
    if (!times_s_.empty() && key.shot != last_.shot && !blending_in) add_cut(key);
    add_key(static_cast<float>(key.time_s), key);
    last_ = key;

    zooms_ = zooms_ || std::abs(frame.vertical_fov_deg() - first_.vertical_fov_deg()) > kNoticeableZoomDeg ||
             std::abs(frame.horizontal_fov_deg() - first_.horizontal_fov_deg()) > kNoticeableZoomDeg;
    rounding_m_ = std::max(rounding_m_, glm::distance(key.position, Vec3(glm::vec3(key.position))));
  }

  std::vector<std::string> finish() override {
    const tinygltf::Model whole = model();
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&whole, out_, /*prettyPrint=*/true,
                                                     container_ == GltfContainer::kBinary)) {
      throw std::runtime_error("tinygltf could not write the scene");
    }
    std::vector<std::string> losses;
    if (zooms_) {
      losses.push_back(
          fmt::format("glTF holds one lens, so the zoom is dropped and the camera stays at {:g} mm; "
                      ".chan and CSV keep it",
                      first_.focal_length_mm()));
    }
    if (rounding_m_ > kNoticeableRoundingM) {
      losses.push_back(
          fmt::format("glTF's single precision moves the camera by up to {:.2f} mm; "
                      "a placement nearer the origin avoids that",
                      rounding_m_ * 1000));
    }
    return losses;
  }

 private:
  struct Key {
    double time_s = 0;
    Vec3 position{0};
    Quat orientation{1, 0, 0, 0};
    std::uint32_t shot = 0;
  };

  void add_key(float time_s, const Key& key) {
    const glm::vec3 at(key.position);
    const glm::quat turn(key.orientation);
    times_s_.push_back(time_s);
    positions_.insert(positions_.end(), {at.x, at.y, at.z});
    rotations_.insert(rotations_.end(), {turn.x, turn.y, turn.z, turn.w});
  }

  /// A sampler cannot mix steps with lines, so the camera waits, jumps and waits. Half way between two
  /// frames, the jump is out of reach of a player's rounding and of a centred shutter.
  void add_cut(const Key& next) {
    const auto middle_s = static_cast<float>((last_.time_s + next.time_s) / 2);
    const float after_s =
        std::max(middle_s + kCutS, std::nextafter(middle_s, std::numeric_limits<float>::max()));
    add_key(middle_s, last_);
    add_key(after_s, next);
  }

  tinygltf::Model model() const {
    tinygltf::Model model;
    model.asset.version = "2.0";
    model.asset.generator = "camrail";
    model.cameras.push_back(camera_of(first_));
    tinygltf::Node& node = model.nodes.emplace_back();
    node.name = first_.rail();
    node.camera = 0;
    node.translation.assign(positions_.begin(), positions_.begin() + 3);
    node.rotation.assign(rotations_.begin(), rotations_.begin() + 4);
    model.scenes.emplace_back().nodes = {0};
    model.defaultScene = 0;

    model.buffers.emplace_back();
    const int times = add_accessor(model, times_s_, TINYGLTF_TYPE_SCALAR, 1);
    model.accessors.back().minValues = {times_s_.front()};
    model.accessors.back().maxValues = {times_s_.back()};
    tinygltf::Animation& animation = model.animations.emplace_back();
    animation.name = first_.rail();
    add_channel(animation, "translation", times, add_accessor(model, positions_, TINYGLTF_TYPE_VEC3, 3));
    add_channel(animation, "rotation", times, add_accessor(model, rotations_, TINYGLTF_TYPE_VEC4, 4));
    return model;
  }

  std::ostream& out_;
  GltfContainer container_;
  v1::Frame first_;
  Key last_;
  std::vector<float> times_s_;
  std::vector<float> positions_;
  std::vector<float> rotations_;
  bool zooms_ = false;
  double rounding_m_ = 0;
};

}  // namespace

std::unique_ptr<FrameWriter> gltf_writer(std::ostream& out, GltfContainer container) {
  return std::make_unique<GltfWriter>(out, container);
}

}  // namespace camrail
