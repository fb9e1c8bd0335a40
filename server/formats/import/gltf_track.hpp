#pragma once

#include <glm/ext/vector_double4.hpp>
#include <span>
#include <vector>

namespace camrail::importing {

/// One animated property of a glTF node or camera, in up to four numbers.
struct Track {
  enum class Interpolation { kLinear, kStep, kCubicSpline };

  Interpolation interpolation = Interpolation::kLinear;
  bool is_rotation = false;
  /// One or more, increasing.
  std::vector<double> times_s;
  /// One for each time or, for a cubic spline, its in-tangent, value and out-tangent.
  std::vector<glm::dvec4> values;

  /// As the glTF 2.0 specification's appendix C has it; constant beyond the outer keys.
  glm::dvec4 at(double time_s) const;

  enum class Change { kNone, kRecorded, kKeyed };

  /// How it changes around this time. It is recorded if it has linear keys no more than `frame_s` apart.
  Change change_at(double time_s, double frame_s) const;
};

/// Single precision misses a frame's time by a little, which could lose the last frame or delay a step by
/// one. If all keys are as near as it allows to the frames of a usual rate, this puts them exactly there.
void snap_to_frames(std::span<Track> tracks);

}  // namespace camrail::importing
