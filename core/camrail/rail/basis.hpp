#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "camrail/curve/maths.hpp"
#include "camrail/curve/piece.hpp"
#include "camrail/curve/polynomial.hpp"

namespace camrail {

constexpr double kRadPerDeg = std::numbers::pi / 180;

/// sin² 70°, rounded up so that a slope of exactly 70° is level.
constexpr double kSteepSineSquared = 0.88302222157;

/// Three unit vectors at right angles, with `right` = `tangent` × `up`.
struct Basis {
  Vec3 tangent{};
  Vec3 up{};
  Vec3 right{};
};

/// A basis and the camera orientation that matches it.
struct Attitude {
  Basis basis{};
  Quat orientation{1, 0, 0, 0};
};

/// The basis whose up is nearest to `up`, which must not lie along the unit `tangent`.
inline Basis basis_towards(const Vec3& tangent, const Vec3& up) noexcept {
  const Vec3 right = glm::normalize(glm::cross(tangent, up));
  return {tangent, glm::cross(right, tangent), right};
}

/// The upright basis with a level horizon. Straight down its `up` is `north`, and straight up the opposite.
Basis level_basis(const Vec3& tangent, const Vec3& north = {0, 1, 0}) noexcept;

/// `level_basis`, well away from the vertical, and its orientation with the sign of `near`, which is level
/// and within a half turn. It works from the raw heading so that its roots need not wait for one another.
inline Attitude level_attitude(const Motion& motion, const Quat& near) noexcept {
  const Vec3& h = motion.ahead;
  const double flat = std::sqrt(h.x * h.x + h.y * h.y);
  const double x = h.x / flat;
  const double y = h.y / flat;
  // Multiples of the cosine and sine of half the pan about Z, and of half the tilt about X.
  const double pan_c = (flat + h.y) * near.w - h.x * near.z;
  const double pan_s = (flat - h.y) * near.z - h.x * near.w;
  const double tilt_c = flat + (motion.ahead_size - h.z);
  const double tilt_s = flat + (motion.ahead_size + h.z);
  const double scale = 1 / std::sqrt((pan_c * pan_c + pan_s * pan_s) * (tilt_c * tilt_c + tilt_s * tilt_s));
  const Vec3& t = motion.tangent;
  return {{t, {-x * t.z, -y * t.z, flat / motion.ahead_size}, {y, -x, 0}},
          Quat(pan_c * tilt_c, pan_c * tilt_s, pan_s * tilt_s, pan_s * tilt_c) * scale};
}

/// `basis` after the smallest rotation that takes it to the unit `tangent`. A reversal keeps `up`.
Basis turned_to(const Basis& basis, const Vec3& tangent) noexcept;

/// 0 if either is zero.
inline double angle_between_rad(const Vec3& a, const Vec3& b) noexcept {
  return maths::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b) + 0.0);
}

/// The roll, the shorter way, that takes `basis` to `up`. A half turn goes right.
double roll_to_rad(const Basis& basis, const Vec3& up) noexcept;

/// The roll that is added to a rotation-minimizing frame over a range of distance or time.
struct Stretch {
  double start = 0;
  double extent = 0;
  double start_rad = 0;
  double change_rad = 0;
  bool eased = false;

  /// Ends at `end`, where the roll takes `carried` to `level`. From an open start it has all that roll at
  /// once.
  void arrive(const Basis& carried, const Basis& level, double end, bool open_start) noexcept;

  double roll_rad(double place) const noexcept {
    const double x = extent > 0 ? std::clamp((place - start) / extent, 0.0, 1.0) : 0;
    return start_rad + change_rad * (eased ? x * x * (3 - 2 * x) : x);
  }
};

/// The orientation of Blender's camera, of either sign, and back.
Quat orientation_of(const Basis& basis) noexcept;
Basis basis_of(const Quat& orientation) noexcept;

/// The rotation vector from `from` to `to`, in the camera's own axes, the short way. At a half turn the signs
/// of the two decide, so that rounding does not.
Vec3 rotation_between(const Quat& from, const Quat& to) noexcept;

/// The reverse: `from` after turning by a rotation vector in the camera's own axes.
Quat turned(const Quat& from, const Vec3& rotation) noexcept;

/// The orientation of Blender's camera with the sign of `near`, which is well within a half turn of it.
inline Quat orientation_near(const Basis& basis, const Quat& near) noexcept {
  // The entries of 4·q·qᵀ are linear in the basis. Times `near` it is a multiple of q, with no branch.
  const auto& [t, u, r] = basis;
  const double wx = u.z + t.y;
  const double wy = -t.x - r.z;
  const double wz = r.y - u.x;
  const double xy = r.y + u.x;
  const double xz = r.z - t.x;
  const double yz = u.z - t.y;
  const double w = (1 + r.x + u.y - t.z) * near.w + wx * near.x + (wy * near.y + wz * near.z);
  const double x = (1 + r.x - u.y + t.z) * near.x + wx * near.w + (xy * near.y + xz * near.z);
  const double y = (1 - r.x + u.y + t.z) * near.y + wy * near.w + (xy * near.x + yz * near.z);
  const double z = (1 - r.x - u.y - t.z) * near.z + wz * near.w + (xz * near.x + yz * near.y);
  const double scale = 1 / std::sqrt((w * w + x * x) + (y * y + z * z));
  return {w * scale, x * scale, y * scale, z * scale};
}

/// For the small angles of a bank, Taylor's series is exact to rounding and spares a call on the hot path.
inline maths::SineCosine sine_and_cosine(double x) noexcept {
  if (std::abs(x) > 0.3) [[unlikely]] {
    return maths::sin_cos(x);
  }
  constexpr Polynomial<6> kSine{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800};
  constexpr Polynomial<7> kCosine{1,           -0.5,           1.0 / 24,       -1.0 / 720,
                                  1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600};
  return {x * evaluate_in_pairs(kSine, x * x), evaluate_in_pairs(kCosine, x * x)};
}

/// `attitude` leaning right by an angle. A whole turn changes the orientation's sign.
inline Attitude rolled(const Attitude& attitude, double angle_rad) noexcept {
  if (angle_rad == 0) return attitude;
  auto [s, c] = sine_and_cosine(angle_rad / 2);
  const double sine = 2 * s * c;
  const double cosine = 1 - 2 * s * s;
  const auto& [tangent, up, right] = attitude.basis;
  const Quat& q = attitude.orientation;
  return {{tangent, cosine * up + sine * right, cosine * right - sine * up},
          {c * q.w + s * q.z, c * q.x - s * q.y, c * q.y + s * q.x, c * q.z - s * q.w}};
}

/// `start` after the smallest rotation that takes it to the heading of `motion`, which is well within a half
/// turn of it, and then leaning right by an angle.
inline Attitude swung(const Quat& start, const Motion& motion, double angle_rad) noexcept {
  // With the heading h as a quaternion, that rotation of q is a multiple of |h|·q + h·q·k.
  const Vec3& h = motion.ahead;
  const double size = motion.ahead_size;
  const double w = size * start.w + (h.y * start.x - h.x * start.y - h.z * start.w);
  const double x = size * start.x + (h.y * start.w - h.x * start.z + h.z * start.x);
  const double y = size * start.y + (h.z * start.y - h.x * start.w - h.y * start.z);
  const double z = size * start.z - (h.x * start.x + h.y * start.y + h.z * start.z);
  const double scale = 1 / std::sqrt((w * w + x * x) + (y * y + z * z));
  auto [s, c] = sine_and_cosine(angle_rad / 2);
  Quat q = Quat(c * w + s * z, c * x - s * y, c * y + s * x, c * z - s * w) * scale;
  Vec3 right{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z), 2 * (q.x * q.z - q.w * q.y)};
  return {{motion.tangent, glm::cross(right, motion.tangent), right}, q};
}

}  // namespace camrail
