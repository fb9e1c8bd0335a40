// A render loop that takes its camera from a playback, with no round trip for a frame.
// Usage: render_loop PLAYBACK [tcp://HOST:PORT | grpc://HOST:PORT] [FRAMES]
// For TLS the address is tls:// or grpcs://. CAMRAIL_TOKEN and CAMRAIL_CA_FILE are used if they are set.

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>

#include "camrail/client/client.hpp"
#include "camrail/client/follower.hpp"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kRefresh = std::chrono::nanoseconds(1s) / 60;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void draw(const camrail::v1::Frame& camera) {
  fmt::print("server_ns={} t={:.6f} x={:.6f} y={:.6f} z={:.6f} cut={}\n", camera.server_time_ns(),
             camera.time_s(), camera.position().x(), camera.position().y(), camera.position().z(),
             camera.cut());
}

void render(const camrail::Follower& follower, int frames) {
  // An engine gets the time of the next vsync from its swap chain, and waits by presenting.
  for (auto vsync = Clock::now() + kRefresh; frames > 0; vsync += kRefresh) {
    if (const auto camera = follower.frame_at(vsync)) {
      draw(camera->frame);
      --frames;
    } else if (const auto status = follower.status(); !status.error.message().empty()) {
      // Left alone, the follower would keep trying.
      throw std::runtime_error(status.error.message());
    }
    std::this_thread::sleep_until(vsync);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    fmt::print(stderr, "usage: render_loop PLAYBACK [ADDRESS] [FRAMES]\n");
    return 2;
  }
  try {
    const camrail::Credentials credentials{.token = variable("CAMRAIL_TOKEN"),
                                           .ca_file = variable("CAMRAIL_CA_FILE")};
    const camrail::Follower follower(argc > 2 ? argv[2] : camrail::kDefaultAddress, argv[1],
                                     {.client_name = "render loop", .credentials = credentials});
    render(follower, argc > 3 ? std::stoi(argv[3]) : 600);
    return 0;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "error: {}\n", failure.what());
    return 1;
  }
}
