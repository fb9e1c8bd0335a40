// Chooses a glTF file's camera and animations, and composes its ancestors.

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numbers>
#include <set>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/follow.hpp"
#include "server/formats/import/gltf_model.hpp"
#include "server/formats/import/gltf_track.hpp"

namespace camrail::importing {
namespace {

constexpr std::size_t kMostAncestors = 128;
/// Over all of a camera's tracks.
constexpr std::size_t kMostValues = 6'000'000;
constexpr std::array<const char*, 3> kParts{"translation", "rotation", "scale"};

/// What to call `items[index]`, as `--object` and `--animation` take it.
template <typename Item>
std::string label(const std::vector<Item>& items, std::size_t index) {
  return items[index].name.empty() ? std::to_string(index) : items[index].name;
}

template <typename Item>
int find_named(const std::vector<Item>& items, const std::string& wanted, std::string_view kind) {
  std::vector<std::string> labels;
  labels.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) labels.push_back(label(items, i));
  if (std::ranges::count(labels, wanted) > 1)
    refuse("several {}s are called {}; give its number, from 0", kind, in_quotes(wanted));
  const auto found = std::ranges::find(labels, wanted);
  if (found != labels.end()) return static_cast<int>(found - labels.begin());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (std::to_string(i) == wanted) return static_cast<int>(i);
  }
  refuse("no {} is called {}; there are: {}", kind, in_quotes(wanted), list_names(labels));
}

std::string node_pointer(int node, std::string_view part) { return fmt::format("/nodes/{}/{}", node, part); }

/// A file's node tree, and what its chosen animations drive.
class Scene {
 public:
  Scene(const tinygltf::Model& model, const ImportOptions& options)
      : model_(model), parents_(model.nodes.size(), -1) {
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
      for (const int child : model.nodes[i].children) {
        item_at(model.nodes, child, "node");
        parents_[child] = static_cast<int>(i);
      }
    }
    const int chosen =
        options.animation.empty() ? -1 : find_named(model.animations, options.animation, "animation");
    for (int i = 0; i < std::ssize(model.animations); ++i) {
      if (chosen >= 0 && i != chosen) continue;
      for (const tinygltf::AnimationChannel& channel : model.animations[i].channels) {
        const int node = channel.target_node;
        drivers_[node < 0 ? channel.target_path : node_pointer(node, channel.target_path)].push_back(
            {i, channel.sampler});
      }
    }
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
      keyed_.push_back(std::ranges::any_of(
          kParts, [&](const char* part) { return drivers_.contains(node_pointer(node, part)); }));
    }
  }

  /// A node and then its ancestors.
  std::vector<int> lineage(int node) const {
    std::vector<int> nodes;
    for (int next = node; next >= 0; next = parents_[next]) {
      nodes.push_back(next);
      if (nodes.size() > kMostAncestors)
        refuse("node {} is its own ancestor, or has over {}", name(node), kMostAncestors);
    }
    return nodes;
  }

  /// The one animated camera or, if there is none, the one animated node with no animated descendant.
  int choose_node() const {
    std::set<int> cameras;
    std::set<int> plain;
    std::set<int> carriers;
    for (int node = 0; node < std::ssize(model_.nodes); ++node) {
      const bool is_camera = model_.nodes[node].camera >= 0;
      if (!is_camera && !keyed_[node]) continue;
      const std::vector<int> nodes = lineage(node);
      if (!drivers_.contains(field_pointer(node)) &&
          std::ranges::none_of(nodes, [&](int i) { return keyed_[i]; }))
        continue;
      (is_camera ? cameras : plain).insert(node);
      carriers.insert(nodes.begin() + 1, nodes.end());
    }
    std::erase_if(plain, [&](int node) { return carriers.contains(node); });
    const std::set<int>& found = cameras.empty() ? plain : cameras;
    if (found.empty()) refuse("no camera or other node is animated; export with animation turned on");
    if (found.size() == 1) return *found.begin();
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const int node : found) names.push_back(label(model_.nodes, node));
    refuse("several {} are animated: {}; choose one with --object", cameras.empty() ? "nodes" : "cameras",
           list_names(names));
  }

  std::string name(int node) const { return in_quotes(label(model_.nodes, node)); }

  std::string field_pointer(int node) const {
    return fmt::format("/cameras/{}/perspective/yfov", model_.nodes[node].camera);
  }

  /// The track that drives the property at `pointer`, if any.
  std::optional<Track> track(const std::string& pointer, int width, std::size_t most_values) const {
    const auto found = drivers_.find(pointer);
    if (found == drivers_.end()) return std::nullopt;
    std::vector<std::string> names;
    for (const Driver& driver : found->second) names.push_back(label(model_.animations, driver.animation));
    if (names.size() > 1)
      refuse("several animations drive {}: {}; choose one with --animation", pointer, list_names(names));
    const Driver& driver = found->second.front();
    try {
      return read_track(item_at(model_.animations[driver.animation].samplers, driver.sampler, "sampler"),
                        width, most_values);
    } catch (const InvalidInput& failure) {
      refuse("animation {}, {}: {}", list_names(names), pointer, failure.what());
    }
  }

 private:
  struct Driver {
    int animation;
    int sampler;
  };

  Track read_track(const tinygltf::AnimationSampler& sampler, int width, std::size_t most_values) const {
    Track track{.is_rotation = width == 4,
                .times_s = read_accessor(model_, sampler.input, 1, most_values),
                .values = {}};
    const bool cubic = sampler.interpolation == "CUBICSPLINE";
    if (cubic) {
      track.interpolation = Track::Interpolation::kCubicSpline;
    } else if (sampler.interpolation == "STEP") {
      track.interpolation = Track::Interpolation::kStep;
    } else if (sampler.interpolation != "LINEAR") {
      refuse("the interpolation {} is unknown", in_quotes(sampler.interpolation));
    }
    const auto early = std::ranges::adjacent_find(track.times_s, std::greater_equal());
    if (early != track.times_s.end()) refuse("the key after {:g} s is not later", *early);
    const std::vector<double> numbers = read_accessor(model_, sampler.output, width, most_values);
    track.values.resize(numbers.size() / width);
    if (track.values.size() != track.times_s.size() * (cubic ? 3 : 1)) {
      refuse("{} values do not fit {} {} keys", track.values.size(), track.times_s.size(),
             sampler.interpolation);
    }
    for (std::size_t i = 0; i < numbers.size(); ++i)
      track.values[i / width][static_cast<int>(i % width)] = numbers[i];
    return track;
  }

  const tinygltf::Model& model_;
  std::vector<int> parents_;
  /// By the JSON pointer of what they drive.
  std::map<std::string, std::vector<Driver>> drivers_;
  std::vector<bool> keyed_;
};

/// One node, and all that moves it.
class Rig {
 public:
  Rig(const tinygltf::Model& model, const Scene& scene, int node, const Reading& reading)
      : name_(scene.name(node)),
        scale_(reading.length_scale()),
        sensor_height_mm_(reading.spec.lens.sensor_height_mm) {
    for (const int index : scene.lineage(node)) {
      const tinygltf::Node& source = model.nodes[index];
      const auto property = [&](std::size_t part, const std::vector<double>& given, glm::dvec4 value) {
        const int width = part == 1 ? 4 : 3;
        if (!given.empty() && std::ssize(given) != width)
          refuse("node {}: {} must have {} numbers", scene.name(index), kParts[part], width);
        std::ranges::copy(given, glm::value_ptr(value));
        return Property{value, add_track(scene, node_pointer(index, kParts[part]), width)};
      };
      Link link{property(0, source.translation, {0, 0, 0, 0}),
                property(1, source.rotation, {0, 0, 0, 1}),
                property(2, source.scale, {1, 1, 1, 0}),
                {}};
      const bool keyed = link.translation.track || link.rotation.track || link.scale.track;
      if (!source.matrix.empty()) {
        if (source.matrix.size() != 16 || keyed)
          refuse("node {}: a matrix must have 16 numbers and no animation", scene.name(index));
        link.matrix = glm::make_mat4(source.matrix.data());
      }
      links_.push_back(link);
    }
    field_track_ = add_track(scene, scene.field_pointer(node), 1);
    snap_to_frames(tracks_);
  }

  std::vector<double> keys_s(double frame_s) const {
    std::vector<double> keys;
    for (const Track& track : tracks_) {
      // Between a recording's frames, only its chord is known, and a point there would make a dent.
      const auto is_sample = [&](double time_s) {
        constexpr double kNearS = 1e-6;
        const auto recorded = [&](const Track& one, double side) {
          return one.change_at(time_s + side * kNearS, frame_s) == Track::Change::kRecorded;
        };
        return track.interpolation == Track::Interpolation::kStep || recorded(track, -1) ||
               recorded(track, 1) || std::ranges::none_of(tracks_, [&](const Track& other) {
                 return recorded(other, -1) && recorded(other, 1);
               });
      };
      std::ranges::copy_if(track.times_s, std::back_inserter(keys), is_sample);
    }
    std::ranges::sort(keys);
    // Of two keys that only rounding parts, the later is past any step at either.
    const auto first =
        std::unique(keys.rbegin(), keys.rend(), [](double later, double key) { return later - key < 1e-6; });
    keys.erase(keys.begin(), first.base());
    if (keys.size() < 2) refuse("node {} has no animation, or only one key", name_);
    return keys;
  }

  /// A keyed track beside a recorded one is sampled with it.
  bool is_recording_at(double time_s, double frame_s) const {
    const auto any = [&](Track::Change change) {
      return std::ranges::any_of(
          tracks_, [&](const Track& track) { return track.change_at(time_s, frame_s) == change; });
    };
    return any(Track::Change::kRecorded) || !any(Track::Change::kKeyed);
  }

  /// Scale moves the camera, but does not bend its view.
  PointSpec at(double time_s) const {
    glm::dmat4 world(1);
    for (const Link& link : links_) world = (link.matrix ? *link.matrix : transform(link, time_s)) * world;
    const Vec3 back = glm::normalize(Vec3(world[2]));
    const Vec3 right = glm::normalize(glm::cross(Vec3(world[1]), back));
    if (!std::isfinite(glm::length(right)))
      refuse("node {} has a scale or a rotation of zero at {:g} s", name_, time_s);
    PointSpec point{.position = Vec3(world[3]) * scale_,
                    .orientation = glm::quat_cast(glm::dmat3(right, glm::cross(back, right), back))};
    if (field_track_)
      point.focal_length_mm =
          Reading::focal_length_mm(tracks_[*field_track_].at(time_s).x, sensor_height_mm_);
    return point;
  }

 private:
  struct Property {
    glm::dvec4 value;
    std::optional<std::size_t> track;
  };

  struct Link {
    Property translation;
    Property rotation;
    Property scale;
    std::optional<glm::dmat4> matrix;
  };

  std::optional<std::size_t> add_track(const Scene& scene, const std::string& pointer, int width) {
    std::optional<Track> track = scene.track(pointer, width, values_left_);
    if (!track) return std::nullopt;
    values_left_ -= track->values.size();
    tracks_.push_back(std::move(*track));
    return tracks_.size() - 1;
  }

  glm::dmat4 transform(const Link& link, double time_s) const {
    const auto now = [&](const Property& property) {
      return property.track ? tracks_[*property.track].at(time_s) : property.value;
    };
    const glm::dvec4 q = glm::normalize(now(link.rotation));
    glm::dmat4 matrix = glm::scale(glm::mat4_cast(Quat(q.w, q.x, q.y, q.z)), Vec3(now(link.scale)));
    matrix[3] = {Vec3(now(link.translation)), 1};
    return matrix;
  }

  std::string name_;
  double scale_;
  double sensor_height_mm_;
  std::size_t values_left_ = kMostValues;
  /// From the node up to its root.
  std::vector<Link> links_;
  std::vector<Track> tracks_;
  std::optional<std::size_t> field_track_;
};

void read_lens(const tinygltf::Camera& camera, Reading& reading) {
  if (camera.type != "perspective")
    return reading.note("the camera is not a perspective one, so its lens is left out");
  const double field_rad = camera.perspective.yfov;
  if (field_rad <= 0 || field_rad >= std::numbers::pi)
    refuse("the camera's yfov must be between 0 and pi, not {}", field_rad);
  Lens& lens = reading.spec.lens;
  const double aspect = camera.perspective.aspectRatio;
  if (reading.options.sensor_height_mm) {
    if (aspect > 0) lens.sensor_width_mm = lens.sensor_height_mm * aspect;
  } else {
    if (aspect > 0) lens.sensor_height_mm = lens.sensor_width_mm / aspect;
    reading.note("assumed a sensor {:g} mm high (--sensor-height-mm)", lens.sensor_height_mm);
  }
  lens.focal_length_mm = Reading::focal_length_mm(field_rad, lens.sensor_height_mm);
}

}  // namespace

void read_gltf(const InputFile& input, Reading& reading) {
  const tinygltf::Model model = load_gltf(input);
  const Scene scene(model, reading.options);
  const std::string& wanted = reading.options.object;
  const int node = wanted.empty() ? scene.choose_node() : find_named(model.nodes, wanted, "node");
  reading.spec.space = Space::kGltf;
  if (wanted.empty()) reading.note("took the node {} (--object)", scene.name(node));
  if (const int camera = model.nodes[node].camera; camera >= 0) {
    read_lens(item_at(model.cameras, camera, "camera"), reading);
  } else {
    reading.note("assumed that the node, which is no camera, looks along its own -Z with +Y up");
  }
  const Rig rig(model, scene, node, reading);
  // The margin takes in 23.976 for 24, and times that were rounded.
  const double frame_s = 1.02 * reading.frame_rate().time_s(1);
  const Move move{rig.keys_s(frame_s), [&](double time_s) { return rig.at(time_s); },
                  [&](double time_s) { return rig.is_recording_at(time_s, frame_s); }};
  if (move.keys_s.front() != 0) reading.note("time 0 is the file's {:g} s", move.keys_s.front());
  reading.spec.bank.gain = 0;
  follow(move, reading);
}

}  // namespace camrail::importing
