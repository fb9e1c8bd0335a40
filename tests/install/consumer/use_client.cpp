// Uses each public header of camrail::client. Usage: use_client ADDRESS

#include <chrono>
#include <iostream>
#include <thread>

#include "camrail/client/client.hpp"
#include "camrail/client/commands.hpp"
#include "camrail/client/follower.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  camrail::v1::Rail rail;
  rail.set_name("line");
  for (const double x : {0.0, 10.0}) rail.add_points()->mutable_position()->set_x(x);
  camrail::v1::Playhead playhead;
  playhead.set_distance_m(4);
  try {
    camrail::Client client(argv[1]);
    std::cout << "length " << client.put(rail).length_m() << '\n';
    client.command("line", {camrail::commands::seek(playhead)});
  } catch (const camrail::ApiError& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }

  const camrail::Follower follower(argv[1], "line");
  for (;;) {
    const auto camera = follower.frame_at(std::chrono::steady_clock::now());
    if (camera && camera->frame.position().x() > 0) {
      std::cout << "x " << camera->frame.position().x() << '\n';
      return 0;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}
