// Fills a scene from a glTF file's nodes, cameras and chosen animations.

#include <algorithm>
#include <map>
#include <numbers>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/gltf_model.hpp"
#include "server/formats/import/scene.hpp"

namespace camrail::importing {
namespace {

struct GltfPart {
  const char* name;
  Operation::Kind kind;
  std::vector<double> tinygltf::Node::*given;
  std::size_t width;
  Numbers usual;
};

constexpr std::array<GltfPart, 3> kGltfParts{{
    {"translation", Operation::Kind::kTranslate, &tinygltf::Node::translation, 3, {}},
    {"rotation", Operation::Kind::kQuaternion, &tinygltf::Node::rotation, 4, {0, 0, 0, 1}},
    {"scale", Operation::Kind::kScale, &tinygltf::Node::scale, 3, {1, 1, 1}},
}};

std::string node_pointer(int node, std::string_view part) { return fmt::format("/nodes/{}/{}", node, part); }

class GltfReader {
 public:
  GltfReader(const tinygltf::Model& model, Reading& reading) : model_(model), reading_(reading) {
    for (const tinygltf::Animation& animation : model.animations)
      animations_.push_back(animation.name.empty() ? std::to_string(animations_.size()) : animation.name);
    const std::string& wanted = reading.options.animation;
    const int chosen = wanted.empty() ? -1 : find_named(animations_, wanted, "animation");
    for (int i = 0; i < std::ssize(model.animations); ++i) {
      if (chosen >= 0 && i != chosen) continue;
      for (const tinygltf::AnimationChannel& channel : model.animations[i].channels) {
        const int node = channel.target_node;
        drivers_[node < 0 ? channel.target_path : node_pointer(node, channel.target_path)].push_back(
            {i, channel.sampler});
      }
    }
  }

  Scene scene() const {
    Scene scene{.nodes = std::vector<SceneNode>(model_.nodes.size()),
                .transform = [this](int node) { return transform(node); },
                .optics = [this](int node) { return optics(node); }};
    for (int i = 0; i < std::ssize(model_.nodes); ++i) {
      SceneNode& node = scene.nodes[i];
      node.name = model_.nodes[i].name;
      node.is_camera = model_.nodes[i].camera >= 0;
      node.is_keyed = is_moved(i) || drivers_.contains(field_pointer(i));
      for (const int child : model_.nodes[i].children) {
        item_at(model_.nodes, child, "node");
        scene.nodes[child].parent = i;
      }
    }
    return scene;
  }

 private:
  struct Driver {
    int animation;
    int sampler;
  };

  std::string field_pointer(int node) const {
    return fmt::format("/cameras/{}/perspective/yfov", model_.nodes[node].camera);
  }

  bool is_moved(int node) const {
    return std::ranges::any_of(
        kGltfParts, [&](const GltfPart& part) { return drivers_.contains(node_pointer(node, part.name)); });
  }

  Transform transform(int node) const {
    const tinygltf::Node& source = model_.nodes[node];
    const std::string name = in_quotes(source.name.empty() ? std::to_string(node) : source.name);
    Transform transform;
    if (!source.matrix.empty()) {
      if (source.matrix.size() != Numbers().size() || is_moved(node))
        refuse("node {}: a matrix must have 16 numbers and no animation", name);
      transform.operations.push_back({Operation::Kind::kMatrix});
      std::ranges::copy(source.matrix, transform.operations.back().value.still.begin());
      return transform;
    }
    for (const GltfPart& part : kGltfParts) {
      const std::vector<double>& given = source.*part.given;
      if (!given.empty() && given.size() != part.width)
        refuse("node {}: {} must have {} numbers", name, part.name, part.width);
      Property value{part.usual, tracks(node_pointer(node, part.name), part.width)};
      std::ranges::copy(given, value.still.begin());
      transform.operations.push_back({part.kind, std::move(value)});
    }
    return transform;
  }

  Optics optics(int node) const {
    const tinygltf::Camera& camera = item_at(model_.cameras, model_.nodes[node].camera, "camera");
    if (camera.type != "perspective") {
      reading_.note("the camera is not a perspective one, so its lens is left out");
      return {};
    }
    const double field_rad = camera.perspective.yfov;
    if (field_rad <= 0 || field_rad >= std::numbers::pi)
      refuse("the camera's yfov must be between 0 and pi, not {}", field_rad);
    reading_.shape_sensor(camera.perspective.aspectRatio);
    return {Optics::Zoom::kVerticalField, Property{{field_rad}, tracks(field_pointer(node), 1)}};
  }

  /// The one that drives the property at `pointer`, if any.
  std::vector<Track> tracks(const std::string& pointer, std::size_t width) const {
    const auto found = drivers_.find(pointer);
    if (found == drivers_.end()) return {};
    std::vector<std::string> names;
    for (const Driver& driver : found->second) names.push_back(animations_[driver.animation]);
    if (names.size() > 1)
      refuse("several animations drive {}: {}; choose one with --animation", pointer, list_names(names));
    const Driver& driver = found->second.front();
    try {
      return {read_track(item_at(model_.animations[driver.animation].samplers, driver.sampler, "sampler"),
                         width)};
    } catch (const InvalidInput& failure) {
      refuse("animation {}, {}: {}", list_names(names), pointer, failure.what());
    }
  }

  Track read_track(const tinygltf::AnimationSampler& sampler, std::size_t width) const {
    const bool cubic = sampler.interpolation == "CUBICSPLINE";
    const bool steps = sampler.interpolation == "STEP";
    if (!cubic && !steps && sampler.interpolation != "LINEAR")
      refuse("the interpolation {} is unknown", in_quotes(sampler.interpolation));
    Track track{.width = width,
                .is_rotation = width == 4,
                .times_s = read_accessor(model_, sampler.input, 1, reading_)};
    const std::size_t count = track.times_s.size();
    track.ways.assign(count, steps ? Track::Way::kStep : (cubic ? Track::Way::kCubic : Track::Way::kLinear));
    const std::vector<double> numbers = read_accessor(model_, sampler.output, width, reading_);
    if (numbers.size() != count * width * (cubic ? 3 : 1))
      refuse("{} values do not fit {} {} keys", numbers.size() / width, count, sampler.interpolation);
    const std::array parts{&track.arriving, &track.values, &track.leaving};
    for (std::size_t i = 0; i < numbers.size(); ++i) parts[cubic ? i / width % 3 : 1]->push_back(numbers[i]);
    track.settle();
    return track;
  }

  const tinygltf::Model& model_;
  Reading& reading_;
  std::vector<std::string> animations_;
  /// By the JSON pointer of what they drive.
  std::map<std::string, std::vector<Driver>> drivers_;
};

}  // namespace

void read_gltf(std::string_view bytes, Reading& reading) {
  const tinygltf::Model model = load_gltf(bytes, reading);
  const GltfReader reader(model, reading);
  read_scene(reader.scene(), reading);
}

}  // namespace camrail::importing
