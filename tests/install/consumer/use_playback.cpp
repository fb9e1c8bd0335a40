#include <camrail/playback/playback.hpp>
#include <iostream>

int main() {
  const camrail::Rail rail({.points = {{{0, 0, 0}}, {{10, 0, 0}}}, .timing = {.duration_s = 10}});
  camrail::Playback playback(std::make_shared<camrail::Source>(camrail::NamedRail{"line", 1, rail}), {}, 0);
  const std::int64_t later_ns = playback.command({camrail::Play{}}, {}, 0).effective_ns + 2'000'000'000;
  const camrail::Leg& leg = camrail::leg_at(playback.legs(), later_ns);
  std::cout << "x " << camrail::pose_at(leg, camrail::moment_at(leg, later_ns)).pose.position.x << '\n';
}
