#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "server/formats/import/scene.hpp"

namespace camrail::importing {

/// A node and then its ancestors; nothing for -1. Refuses a cycle, or over `kMostAncestors`.
std::vector<int> lineage(const Scene& scene, int node);

/// One node of a scene and all that moves it, at any time.
class Rig {
 public:
  /// `name` is for refusals.
  Rig(const Scene& scene, int node, std::string name, const Reading& reading);

  /// All of them, to be retimed.
  std::vector<Track*> tracks();

  /// Gives `lens` what holds at time 0.
  void set_lens(Lens& lens) const;

  /// With a key for each part of the lens that is animated. Scale moves the camera, but is no part of its
  /// aim.
  PointSpec at(double time_s) const;

 private:
  /// From the root down.
  using Chain = std::vector<Transform>;

  static Chain chain_of(const Scene& scene, int node);
  glm::dmat4 world(const Chain& chain, double time_s) const;
  double focal_length_mm(double time_s) const;

  std::string name_;
  glm::dmat4 axes_;
  double unit_m_;
  Vec3 world_up_;
  Vec3 forward_{0, 0, -1};
  Vec3 up_{0, 1, 0};
  Chain own_;
  Chain target_;
  Chain up_target_;
  Optics optics_;
  Lens lens_;
};

}  // namespace camrail::importing
