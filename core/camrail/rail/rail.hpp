#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "camrail/rail/pose.hpp"
#include "camrail/rail/spec.hpp"
#include "camrail/rail/warning.hpp"

namespace camrail {

struct PolylineVertex {
  Vec3 position{};
  double distance_m = 0;
};

/// A named point, when and where the camera arrives at it.
struct Marker {
  std::string name;
  double time_s = 0;
  double distance_m = 0;
};

/// A baked rail. Immutable, so any thread may sample it; a copy shares the baked data.
/// Every answer is in Blender's space: see `pose_in` and `position_in`.
class Rail {
 public:
  /// Validates and bakes. Throws `InvalidInput`, naming the field and the rule.
  explicit Rail(const RailSpec& spec);

  /// Constant time, no allocation, no memory of earlier calls.
  Pose sample(Playhead playhead) const noexcept;

  /// The position alone, for a finite distance. Constant time, no allocation.
  Vec3 position_at(double distance_m) const noexcept;

  /// The distance of the point nearest to a finite `position`; sub-linear in the rail's size. With a hint, it
  /// follows the rail from that distance for as long as that gets nearer.
  double nearest_m(const Vec3& position, std::optional<double> hint_m = std::nullopt) const noexcept;

  /// The space that the rail was written in.
  Space space() const noexcept;
  bool closed() const noexcept;
  double length_m() const noexcept;
  double duration_s() const noexcept;
  /// The largest bank either way, as a magnitude.
  double peak_bank_deg() const noexcept;
  /// In order of distance.
  std::span<const Warning> warnings() const noexcept;
  /// In order of time.
  std::span<const Marker> markers() const noexcept;
  /// The memory that the baked data holds.
  std::size_t memory_bytes() const noexcept;

  std::size_t segment_count() const noexcept;

  /// The control points of one segment as a cubic Bezier.
  std::array<Vec3, 4> bezier(std::size_t segment) const noexcept;

  /// One segment as a polyline, both ends included, from which the curve is nowhere further than
  /// `tolerance_m` (positive). Empty if that takes more than `max_vertices`.
  std::optional<std::vector<PolylineVertex>> flatten(std::size_t segment, double tolerance_m,
                                                     std::size_t max_vertices) const;

  /// The inside, for this library's own use: see baked.hpp.
  struct Baked;
  const Baked& baked() const noexcept { return *baked_; }

 private:
  std::shared_ptr<const Baked> baked_;
};

}  // namespace camrail
