#pragma once

#include <functional>
#include <glm/mat3x3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "server/formats/import/reading.hpp"
#include "server/formats/import/track.hpp"

// A tree of nodes over time, as the readers of glTF, FBX and USD fill it.

namespace camrail::importing {

/// For a scene's file with all that it holds, such as a set.
inline constexpr std::size_t kMostSceneBytes = std::size_t{512} << 20U;
inline constexpr std::size_t kMostAncestors = 128;

struct Operation {
  /// Euler angles are degrees about X, Y and Z. A quaternion is x, y, z, w. A matrix is column by column.
  enum class Kind { kTranslate, kScale, kEuler, kQuaternion, kMatrix };

  Kind kind = Kind::kTranslate;
  Property value{};
  bool inverse = false;
  /// As for `from_euler`.
  std::string order = "XYZ";
};

/// Where a node is within its parent.
struct Transform {
  /// How it takes its parent's scale: as a matrix does, along its own axes, or only in its position.
  enum class Scaling { kWhole, kOwnAxes, kPositionOnly };

  /// The outermost first.
  std::vector<Operation> operations{};
  Scaling scaling = Scaling::kWhole;
  bool ignores_parent = false;
};

struct Optics {
  enum class Zoom { kFocalLength, kVerticalField, kHorizontalField };

  Zoom kind = Zoom::kFocalLength;
  /// Times `zoom_unit`, it is millimetres or radians.
  std::optional<Property> zoom{};
  double zoom_unit = 1;
  /// The sensor's width in any unit. A change in it becomes one of focal length.
  std::optional<Property> width{};
  /// Times `focus_unit`, it is in the scene's unit.
  std::optional<Property> focus{};
  double focus_unit = 1;
  std::optional<Property> f_stop{};
  /// Of a camera with a target: degrees, clockwise from behind.
  std::optional<Property> roll{};
};

struct SceneNode {
  std::string name{};
  /// These three are other nodes, or -1. A camera looks at its target, with its top towards `up_target`.
  int parent = -1;
  int target = -1;
  int up_target = -1;
  bool is_camera = false;
  /// Whether its own transform or lens has keys.
  bool is_keyed = false;
};

struct Scene {
  std::vector<SceneNode> nodes{};
  /// These are asked only of the nodes that the camera needs. `optics` also sets the rail's sensor.
  std::function<Transform(int node)> transform{};
  std::function<Optics(int node)> optics{};

  /// From the file's axes to those of `space`, which is Blender's or glTF's.
  Space space = Space::kGltf;
  glm::dmat3 axes{1};
  double unit_m = 1;
  /// Where a camera looks along its own axes, with +Y at the top.
  Vec3 camera_forward{0, 0, -1};
};

/// The one of `names` that a user means by a name or a number. An empty name stands for its number.
int find_named(const std::vector<std::string>& names, const std::string& wanted, std::string_view kind);

/// Chooses the camera, and gives `reading` its move. A frame rate in `reading` is the scene's.
void read_scene(const Scene& scene, Reading& reading);

}  // namespace camrail::importing
