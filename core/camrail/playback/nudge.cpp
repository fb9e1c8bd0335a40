#include "camrail/playback/nudge.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>

#include "camrail/curve/maths.hpp"
#include "camrail/rail/head_angles.hpp"

namespace camrail {
namespace {

double share_done(const Glide& glide, std::int64_t server_ns) noexcept {
  if (server_ns < glide.start_ns) return 0;
  // Unsigned, so that no time from the wire can overflow it.
  const auto elapsed_ns = static_cast<std::uint64_t>(server_ns) - static_cast<std::uint64_t>(glide.start_ns);
  if (glide.glide_ns <= 0) return 1;
  return std::min(static_cast<double>(elapsed_ns) / static_cast<double>(glide.glide_ns), 1.0);
}

bool is_look_at(std::size_t part) noexcept {
  return part >= nudge_part::kLookAt && part < nudge_part::kLookShare;
}

Quat turn_about(const Vec3& axis, double angle_deg) noexcept {
  const maths::SineCosine half = maths::sin_cos(glm::radians(angle_deg) / 2);
  return {half.cosine, axis * half.sine};
}

Quat turned_toward(const Pose& pose, const Vec3& target, double share) noexcept {
  const Vec3 ahead = target - pose.position;
  const double level = std::sqrt(ahead.x * ahead.x + ahead.y * ahead.y);
  Quat aimed = head_orientation({glm::degrees(maths::atan2(ahead.x, ahead.y)),
                                 glm::degrees(maths::atan2(ahead.z, level)), pose.roll_deg});
  if (glm::dot(aimed, pose.orientation) < 0) aimed = -aimed;
  return glm::normalize(pose.orientation * (1 - share) + aimed * share);
}

}  // namespace

double Glide::value_at(std::int64_t server_ns) const noexcept {
  const double u = share_done(*this, server_ns);
  if (u == 1) return to;
  const double glide_s = static_cast<double>(glide_ns) / 1e9;
  return from + (to - from) * (u * u * (3 - 2 * u)) + speed * glide_s * (u * (1 - u) * (1 - u));
}

double Glide::speed_at(std::int64_t server_ns) const noexcept {
  const double u = share_done(*this, server_ns);
  if (u == 1 || glide_ns <= 0) return 0;
  return (to - from) * (6 * u * (1 - u)) / (static_cast<double>(glide_ns) / 1e9) +
         speed * ((1 - u) * (1 - 3 * u));
}

Hand nudged(Hand hand, const Nudge& nudge, std::int64_t at_ns) noexcept {
  // A fast glide's speed, kept through a much longer one, would carry the camera far past both ends.
  constexpr double kLongestCarry = 4;
  const bool looks = hand[nudge_part::kLookShare].value_at(at_ns) > 0;
  for (std::size_t part = 0; part < hand.size(); ++part) {
    Glide& glide = hand[part];
    const std::optional<Nudge::Target>& target = nudge.parts[part];
    // A desk may repeat a value, which must not hold back the glide to it.
    if (!target || (target->to == glide.to && at_ns + target->glide_ns >= glide.start_ns + glide.glide_ns)) {
      if (share_done(glide, at_ns) == 1) glide = {.to = glide.to};
    } else if (target->glide_ns == 0 || (is_look_at(part) && !looks)) {
      glide = {.to = target->to};
    } else {
      const double carry =
          kLongestCarry * static_cast<double>(glide.glide_ns) / static_cast<double>(target->glide_ns);
      glide = {at_ns, target->glide_ns, glide.value_at(at_ns), glide.speed_at(at_ns) * std::min(carry, 1.0),
               target->to};
    }
  }
  return hand;
}

bool is_lifted(const Hand& hand, std::int64_t server_ns) noexcept {
  for (std::size_t part = 0; part < hand.size(); ++part) {
    if (!is_look_at(part) && (hand[part].to != 0 || share_done(hand[part], server_ns) < 1)) return false;
  }
  return true;
}

void lay_hand(const Hand& hand, std::int64_t server_ns, Pose& pose) noexcept {
  using namespace nudge_part;
  constexpr double kLeastZoom = 0.01;
  std::array<double, kCount> now{};
  for (std::size_t part = 0; part < kCount; ++part) now[part] = hand[part].value_at(server_ns);
  pose.position += Vec3(now[kOffset], now[kOffset + 1], now[kOffset + 2]);
  pose.lens.focal_length_mm *= std::max(1 + now[kZoom], kLeastZoom);
  if (now[kLookShare] > 0) {
    pose.orientation = turned_toward(pose, {now[kLookAt], now[kLookAt + 1], now[kLookAt + 2]},
                                     std::min(now[kLookShare], 1.0));
  }
  // Turns, and not sums of head angles, which would flip where the camera passes the vertical.
  pose.orientation = turn_about({0, 0, -1}, now[kPan]) * pose.orientation *
                     turn_about({1, 0, 0}, now[kTilt]) * turn_about({0, 0, -1}, now[kRoll]);
}

}  // namespace camrail
