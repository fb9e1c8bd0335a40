// Uses each public header of camrail::rail.

#include <iostream>

#include "camrail/rail/head_angles.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/rail.hpp"

int main() {
  camrail::RailSpec spec;
  try {
    const camrail::Rail empty(spec);
  } catch (const camrail::InvalidInput& refusal) {
    std::cout << "refused " << refusal.field() << '\n';
  }
  spec.points = {{.position = {0, 0, 0}}, {.position = {6, 6, 0}}};
  const camrail::Pose pose = camrail::Rail(spec).sample(camrail::Playhead::fraction(0.5));
  std::cout << "x " << pose.position.x << " pan " << camrail::head_angles(pose.orientation).pan_deg << '\n';
}
