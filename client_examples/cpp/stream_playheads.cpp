// Uploads a rail and streams playheads to it, on the client library.
// Usage: stream_playheads [tcp://HOST:PORT | grpc://HOST:PORT]
// For TLS the address is tls:// or grpcs://. CAMRAIL_TOKEN and CAMRAIL_CA_FILE are used if they are set.

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>

#include "camrail/client/client.hpp"

namespace {

namespace v1 = camrail::v1;

constexpr int kPlayheads = 9;
constexpr double kStepS = 1.0;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void add_point(v1::Rail& rail, double x, double y, double z) {
  v1::Vec3& position = *rail.add_points()->mutable_position();
  position.set_x(x);
  position.set_y(y);
  position.set_z(z);
}

v1::Rail make_rail() {
  v1::Rail rail;
  rail.set_name("example");
  add_point(rail, 0, 0, 2);
  add_point(rail, 20, 10, 4);
  add_point(rail, 40, -5, 3);
  add_point(rail, 60, 0, 8);
  rail.mutable_timing()->set_duration_s(8);
  return rail;
}

void stream_playheads(camrail::Client& client, const std::string& rail) {
  // `send` does not wait for the answer. For one frame at a time, `client.sample` does both.
  for (int i = 0; i < kPlayheads; ++i) {
    v1::ClientMessage request;
    request.mutable_sample()->set_rail(rail);
    request.mutable_sample()->mutable_playhead()->set_time_s(i * kStepS);
    client.send(request);
  }
  for (int i = 0; i < kPlayheads; ++i) {
    const auto answer = client.receive(std::chrono::seconds(30));
    if (!answer) throw std::runtime_error("the daemon did not answer");
    if (answer->has_error()) throw std::runtime_error(answer->error().message());
    const v1::Frame& frame = answer->sample();
    fmt::print("t={:.2f} x={:.4f} y={:.4f} z={:.4f} bank={:.2f}\n", frame.time_s(), frame.position().x(),
               frame.position().y(), frame.position().z(), frame.bank_deg());
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const camrail::Credentials credentials{.token = variable("CAMRAIL_TOKEN"),
                                           .ca_file = variable("CAMRAIL_CA_FILE")};
    camrail::Client client(argc > 1 ? argv[1] : camrail::kDefaultAddress, {.credentials = credentials});
    const v1::RailInfo info = client.put(make_rail());
    fmt::print("{} is {:.4f} m long\n", info.name(), info.length_m());
    stream_playheads(client, info.name());
    return 0;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "error: {}\n", failure.what());
    return 1;
  }
}
