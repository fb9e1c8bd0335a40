#include "server/formats/import/rig.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/rotation.hpp"

namespace camrail::importing {
namespace {

glm::dmat4 matrix_of(const Operation& operation, double time_s) {
  const Numbers n = operation.value.at(time_s);
  const Vec3 vector{n[0], n[1], n[2]};
  switch (operation.kind) {
    case Operation::Kind::kTranslate:
      return glm::translate(glm::dmat4(1), vector);
    case Operation::Kind::kScale:
      return glm::scale(glm::dmat4(1), vector);
    case Operation::Kind::kEuler:
      return glm::mat4_cast(from_euler(vector, operation.order));
    case Operation::Kind::kQuaternion:
      return glm::mat4_cast(Quat(n[3], vector) / glm::length(Quat(n[3], vector)));
    case Operation::Kind::kMatrix:
      break;
  }
  return glm::make_mat4(n.data());
}

glm::dmat4 placed_in(const glm::dmat4& parent, const Transform& transform, double time_s) {
  glm::dmat4 own(1);
  for (const Operation& operation : transform.operations) {
    const glm::dmat4 matrix = matrix_of(operation, time_s);
    own *= operation.inverse ? glm::inverse(matrix) : matrix;
  }
  if (transform.scaling == Transform::Scaling::kWhole) return parent * own;
  const Vec3 sizes{glm::length(parent[0]), glm::length(parent[1]), glm::length(parent[2])};
  glm::dmat4 placed = glm::scale(parent, 1.0 / sizes) * own;
  if (transform.scaling == Transform::Scaling::kOwnAxes) placed = glm::scale(placed, sizes);
  placed[3] = parent * own[3];
  return placed;
}

bool is_keyed(const std::optional<Property>& property) { return property && !property->tracks.empty(); }

/// Files give 0 for a focus or an f-stop that is not in use.
void drop_unless_positive(std::optional<Property>& property) {
  if (!property) return;
  const auto positive = [](const Track& track) { return std::ranges::min(track.values) > 0; };
  if (property->tracks.empty() ? property->still[0] <= 0 : !std::ranges::all_of(property->tracks, positive))
    property.reset();
}

}  // namespace

std::vector<int> lineage(const Scene& scene, int node) {
  std::vector<int> nodes;
  for (int next = node; next >= 0; next = scene.nodes[next].parent) {
    nodes.push_back(next);
    if (nodes.size() <= kMostAncestors) continue;
    const std::string& name = scene.nodes[node].name;
    refuse("node {} is its own ancestor, or has over {}",
           in_quotes(name.empty() ? std::to_string(node) : name), kMostAncestors);
  }
  return nodes;
}

Rig::Rig(const Scene& scene, int node, std::string name, const Reading& reading)
    : name_(std::move(name)),
      axes_(scene.axes),
      unit_m_(reading.options.unit_m.value_or(scene.unit_m)),
      world_up_(direction_in(scene.space, {0, 0, 1})),
      own_(chain_of(scene, node)),
      target_(chain_of(scene, scene.nodes[node].target)),
      up_target_(chain_of(scene, scene.nodes[node].up_target)) {
  if (scene.nodes[node].is_camera) {
    optics_ = scene.optics(node);
    forward_ = scene.camera_forward;
  }
  if (const FileCamera* camera = reading.options.camera) {
    forward_ = camera->forward;
    up_ = camera->up;
  }
  lens_ = reading.spec.lens;
  for (auto* property : {&optics_.focus, &optics_.f_stop, &optics_.width}) drop_unless_positive(*property);
}

Rig::Chain Rig::chain_of(const Scene& scene, int node) {
  Chain chain;
  for (const int next : lineage(scene, node)) {
    chain.push_back(scene.transform(next));
    if (chain.back().ignores_parent) break;
  }
  std::ranges::reverse(chain);
  return chain;
}

std::vector<Track*> Rig::tracks() {
  std::vector<Track*> all;
  const auto add = [&](Property& property) {
    for (Track& track : property.tracks) all.push_back(&track);
  };
  for (Chain* chain : {&own_, &target_, &up_target_}) {
    for (Transform& transform : *chain) {
      for (Operation& operation : transform.operations) add(operation.value);
    }
  }
  for (auto* property : {&optics_.zoom, &optics_.width, &optics_.focus, &optics_.f_stop, &optics_.roll}) {
    if (*property) add(**property);
  }
  return all;
}

void Rig::set_lens(Lens& lens) const {
  if (optics_.zoom) lens.focal_length_mm = focal_length_mm(0);
  if (optics_.focus) lens.focus_distance_m = optics_.focus->at(0)[0] * optics_.focus_unit * unit_m_;
  if (optics_.f_stop) lens.f_stop = optics_.f_stop->at(0)[0];
}

glm::dmat4 Rig::world(const Chain& chain, double time_s) const {
  glm::dmat4 matrix = axes_;
  for (const Transform& transform : chain) matrix = placed_in(matrix, transform, time_s);
  return matrix;
}

double Rig::focal_length_mm(double time_s) const {
  const double zoom = optics_.zoom->at(time_s)[0] * optics_.zoom_unit;
  if (optics_.kind == Optics::Zoom::kFocalLength)
    return optics_.width ? zoom * (optics_.width->at(0)[0] / optics_.width->at(time_s)[0]) : zoom;
  if (zoom <= 0 || zoom >= std::numbers::pi)
    refuse("the field of view of {} is {:g}° at {:g} s, and not between 0 and 180", name_, glm::degrees(zoom),
           time_s);
  return Reading::focal_length_mm(
      zoom, optics_.kind == Optics::Zoom::kVerticalField ? lens_.sensor_height_mm : lens_.sensor_width_mm);
}

PointSpec Rig::at(double time_s) const {
  const glm::dmat4 own = world(own_, time_s);
  const Vec3 eye(own[3]);
  Vec3 forward = glm::dmat3(own) * forward_;
  Vec3 up = glm::dmat3(own) * up_;
  double roll_deg = 0;
  if (const Vec3 sight = Vec3(world(target_, time_s)[3]) - eye; !target_.empty() && sight != Vec3(0)) {
    forward = sight;
    const Vec3 top = up_target_.empty() ? world_up_ : Vec3(world(up_target_, time_s)[3]) - eye;
    // Looking straight along it, the camera keeps its own.
    if (glm::cross(forward, top) != Vec3(0)) up = top;
    if (optics_.roll) roll_deg = optics_.roll->at(time_s)[0];
  }
  PointSpec point{.position = eye * unit_m_, .orientation = looking(forward, up)};
  if (!std::isfinite(glm::length(*point.orientation)))
    refuse("node {} has a scale or a rotation of zero at {:g} s", name_, time_s);
  if (roll_deg != 0) *point.orientation *= from_euler({0, 0, -roll_deg}, "Z");
  if (is_keyed(optics_.zoom) || is_keyed(optics_.width)) point.focal_length_mm = focal_length_mm(time_s);
  if (is_keyed(optics_.focus))
    point.focus_distance_m = optics_.focus->at(time_s)[0] * optics_.focus_unit * unit_m_;
  if (is_keyed(optics_.f_stop)) point.f_stop = optics_.f_stop->at(time_s)[0];
  return point;
}

}  // namespace camrail::importing
