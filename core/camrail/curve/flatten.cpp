#include "camrail/curve/flatten.hpp"

#include <algorithm>

namespace camrail {
namespace {

/// A range this narrow is straight to the last bit, so only rounding can still be over the tolerance.
constexpr double kNarrowestRange = 1e-12;

/// To the chord from the origin, not to its line: a curve can overshoot along the line.
double distance_to_chord(const Vec3& point, const Vec3& chord) {
  const double squared = glm::dot(chord, chord);
  const double share = squared > 0 ? std::clamp(glm::dot(point, chord) / squared, 0.0, 1.0) : 0;
  return glm::distance(point, share * chord);
}

/// Distance to a chord is convex and zero at its ends, and the two inner Bezier points never weigh more
/// than 3/4 together.
double deviation_bound_m(const Cubic& cubic, double from, double to) {
  const Cubic local = cubic.about(from);
  const double width = to - from;
  const Vec3 chord = width * (local.c1 + width * (local.c2 + width * local.c3));
  return 0.75 * std::max(distance_to_chord(width / 3 * local.c1, chord),
                         distance_to_chord(chord - width / 3 * local.derivative(width), chord));
}

}  // namespace

std::optional<std::vector<double>> flatten(const Segment& segment, double tolerance_m,
                                           std::size_t max_vertices) {
  const Cubic cubic = segment.cubic();
  std::vector<double> done{0};
  std::vector<double> ahead{1};
  while (!ahead.empty()) {
    const double from = done.back();
    const double to = ahead.back();
    if (done.size() + ahead.size() > max_vertices || to - from < kNarrowestRange) return std::nullopt;
    if (deviation_bound_m(cubic, from, to) <= tolerance_m) {
      done.push_back(to);
      ahead.pop_back();
    } else {
      ahead.push_back((from + to) / 2);
    }
  }
  return done;
}

}  // namespace camrail
