#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>

namespace camrail {

/// Doubles throughout: a float steps by 62 mm at 1,000 km from the origin.
using Vec3 = glm::dvec3;

/// GLM's constructor takes (w, x, y, z).
using Quat = glm::dquat;

}  // namespace camrail
