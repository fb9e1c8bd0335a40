#include "server/formats/import/rotation.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace camrail::importing {

Quat from_euler(const Vec3& angles_deg, std::string_view order) {
  Quat turned{1, 0, 0, 0};
  for (const char letter : order) {
    Vec3 axis{};
    axis[letter - 'X'] = 1;
    turned = glm::angleAxis(glm::radians(angles_deg[letter - 'X']), axis) * turned;
  }
  return turned;
}

Quat looking(const Vec3& forward, const Vec3& up) {
  const Vec3 back = -glm::normalize(forward);
  const Vec3 right = glm::normalize(glm::cross(up, back));
  return glm::quat_cast(glm::dmat3(right, glm::cross(back, right), back));
}

Quat from_head_angles(Space space, double pan_deg, double tilt_deg, double roll_deg) {
  // With no rotation, glTF's camera is level and looks along Blender's +Y.
  const Quat in_gltf = from_euler({tilt_deg, -pan_deg, -roll_deg}, "ZXY");
  return orientation_in(space, orientation_from(Space::kGltf, in_gltf));
}

}  // namespace camrail::importing
