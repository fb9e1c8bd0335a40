#include "server/formats/import/angle_rows.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "camrail/motion/take.hpp"
#include "camrail/rail/head_angles.hpp"
#include "server/formats/import/rotation.hpp"

namespace camrail::importing {
namespace {

/// Short of it by a file's rounding.
constexpr double kHalfTurnDeg = 179.99;

double shorter_deg(double step_deg) { return std::remainder(step_deg, 360); }

/// Whether the step to row `i` is a number wrapping round: it is too quick for a real turn, or the angle
/// keeps within one turn and the short way is like the steps beside it.
bool wraps(std::span<const AngleRow> rows, std::size_t i, int axis, bool within_a_turn,
           const RailSpec& spec) {
  const auto step_deg = [&](std::size_t to) {
    const bool is_step = to > 0 && to < rows.size();
    return is_step ? std::abs(shorter_deg(rows[to].angles_deg[axis] - rows[to - 1].angles_deg[axis])) : 0;
  };
  const auto& from_s = spec.points[rows[i - 1].point].time_s;
  const auto& to_s = spec.points[rows[i].point].time_s;
  if (from_s && to_s && *to_s - *from_s <= kLongestFrameS) return true;
  const double beside_deg = std::max(step_deg(i - 1), step_deg(i + 1));
  return within_a_turn && step_deg(i) > 0 && step_deg(i) <= std::min(3 * beside_deg, 90.0);
}

/// Returns the first row with a step that a quaternion cannot make, or 0.
std::size_t unwrap(std::vector<AngleRow>& rows, const RailSpec& spec) {
  std::size_t first_long = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] =
        std::ranges::minmax(rows, {}, [&](const AngleRow& row) { return row.angles_deg[axis]; });
    const bool within_a_turn = most.angles_deg[axis] - least.angles_deg[axis] <= 360;
    double added_deg = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      double& angle_deg = rows[i].angles_deg[axis];
      const double step_deg = angle_deg + added_deg - rows[i - 1].angles_deg[axis];
      if (std::abs(step_deg) >= kHalfTurnDeg) {
        if (wraps(rows, i, axis, within_a_turn, spec)) {
          added_deg -= 360 * std::round(step_deg / 360);
        } else if (first_long == 0 || i < first_long) {
          first_long = i;
        }
      }
      angle_deg += added_deg;
    }
  }
  return first_long;
}

/// The pan, tilt and roll of `orientation` that are nearest to `near`, over the top if need be.
Vec3 head_near(const Quat& orientation, const Vec3& near) {
  const auto nearest = [&](Vec3 angles) {
    for (int axis = 0; axis < 3; ++axis) angles[axis] += 360 * std::round((near[axis] - angles[axis]) / 360);
    return angles;
  };
  const HeadAngles head = head_angles(orientation);
  const Vec3 upright = nearest({head.pan_deg, head.tilt_deg, head.roll_deg});
  const Vec3 over = nearest({head.pan_deg + 180, 180 - head.tilt_deg, head.roll_deg + 180});
  return glm::distance(upright, near) <= glm::distance(over, near) ? upright : over;
}

/// Follows Euler angles from row to row in small steps, and leaves a head's angles in their place.
void convert_to_head(std::vector<AngleRow>& rows, std::string_view order, const Reading& reading) {
  constexpr double kStepDeg = 20;
  constexpr double kMostSteps = 2000;
  const auto orientation = [&](const Vec3& angles_deg) {
    return orientation_from(reading.spec.space, reading.aimed(from_euler(angles_deg, order)));
  };
  Vec3 from = rows.front().angles_deg;
  const HeadAngles first = head_angles(orientation(from));
  Vec3 head{first.pan_deg, first.tilt_deg, first.roll_deg};
  for (AngleRow& row : rows) {
    const Vec3 to = row.angles_deg;
    // An odd number, as a move over the top is often vertical half way.
    const int steps = 2 * static_cast<int>(std::min(glm::distance(from, to) / kStepDeg, kMostSteps)) + 1;
    for (int step = 1; step <= steps; ++step)
      head = head_near(orientation(glm::mix(from, to, 1.0 * step / steps)), head);
    from = std::exchange(row.angles_deg, head);
  }
}

}  // namespace

void aim_by_angles(std::vector<AngleRow> rows, std::string_view order, Reading& reading) {
  if (rows.empty()) return;
  RailSpec& spec = reading.spec;
  const std::size_t first_long = unwrap(rows, spec);
  if (first_long != 0) {
    reading.note("line {} is a half turn or more from the one before, and the camera turns all of it",
                 reading.lines[rows[first_long].point]);
  }
  // A recording's angles may leap at the vertical, where its orientations do not.
  if (first_long == 0 && (!order.empty() || is_take(spec.points))) {
    for (const auto& [point, angles] : rows) {
      spec.points[point].orientation = order.empty()
                                           ? from_head_angles(spec.space, angles.x, angles.y, angles.z)
                                           : reading.aimed(from_euler(angles, order));
    }
    return;
  }
  if (!order.empty()) convert_to_head(rows, order, reading);
  const bool rolls = std::ranges::any_of(rows, [](const AngleRow& row) { return row.angles_deg.z != 0; });
  for (const auto& [point, angles] : rows) {
    spec.points[point].pan_deg = angles.x + 0.0;
    spec.points[point].tilt_deg = angles.y + 0.0;
    if (rolls) spec.points[point].roll_deg = angles.z + 0.0;
  }
}

}  // namespace camrail::importing
