// The runtime's two readers, through the C API: a file's text, and a daemon's bytes.

#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "camrail/camrail.h"
#include "camrail/document/framing.hpp"
#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/json.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"

namespace camrail::fuzz {
namespace {

constexpr std::size_t kRuntimeLimitBytes = 20'000'000;
const std::string kKeyedRail = R"({"name": "a", "points": [{"position": [0, 0, 2], "look_at": [5, 5, 0]},
    {"position": [4, 1, 2], "marker": "m", "hold_s": 1, "focal_length_mm": 50}, [9, 0, 3]]})";
const std::string kTwoShots =
    R"({"name": "cut", "shots": [{"rail": "a", "out_s": 4}, {"rail": "a", "blend_s": 1}]})";

void check_camera(const camrail_frame& frame) {
  std::array<double, offsetof(camrail_frame, frame_number) / sizeof(double)> numbers{};
  std::memcpy(numbers.data(), &frame, sizeof numbers);
  for (const double number : numbers)
    require(std::isfinite(number), "a frame holds a number that is not finite");
}

bool run_move(std::string_view input) {
  camrail_error error{};
  const std::unique_ptr<camrail_move, decltype(&camrail_move_free)> move(
      camrail_move_load_within(input.data(), input.size(), kRuntimeLimitBytes, &error), camrail_move_free);
  if (!move) {
    require(error.message[0] != '\0' && std::string(error.reason) != "INTERNAL", error.message);
    return false;
  }
  std::array<camrail_frame, 5> frames{};
  const std::array shares{-1e300, 0.0, 0.37, 1.0, 2.6};
  require(camrail_move_sample_many(move.get(), CAMRAIL_FRACTION, shares.data(), shares.size(),
                                   CAMRAIL_SPACE_UNREAL, frames.data()) == CAMRAIL_OK,
          "a loaded move cannot be sampled");
  for (const camrail_frame& frame : frames) check_camera(frame);
  std::array<camrail_marker, 8> markers{};
  camrail_move_markers_crossed(move.get(), 1e9, -1e9, markers.data(), markers.size());
  return true;
}

std::vector<std::string> move_seeds() {
  return {kKeyedRail,
          R"({"revision": 2, "sequence": )" + kTwoShots + R"(, "rails": [{"rail": )" + kKeyedRail + "}]}"};
}

/// What a daemon says, each message after its length. True if the follower then has a camera of its own.
bool run_follower(std::string_view input) {
  constexpr std::int64_t kNowNs = 1000;
  const camrail_follower_options options = [] {
    camrail_follower_options limited{};
    limited.limit_bytes = kRuntimeLimitBytes;
    return limited;
  }();
  const std::unique_ptr<camrail_follower, decltype(&camrail_follower_free)> follower(
      camrail_follower_new("cut", &options, nullptr), camrail_follower_free);
  camrail_follower_opened(follower.get(), CAMRAIL_STREAM, kNowNs);
  camrail_frame frame{};
  camrail_result result = CAMRAIL_NO_FRAME;
  for (const char byte : input) {
    camrail_follower_receive(follower.get(), &byte, 1, kNowNs);
    if (camrail_follower_has_work(follower.get()) == 0) continue;
    camrail_follower_frame_at(follower.get(), kNowNs, &frame);
    camrail_follower_work(follower.get());
  }
  for (const std::int64_t local_ns : {INT64_MIN, INT64_MAX, kNowNs}) {
    camrail_follower_frame_at_tick(follower.get(), local_ns, &frame);
    result = camrail_follower_frame_at(follower.get(), local_ns, &frame);
    if (result == CAMRAIL_OK && frame.origin == CAMRAIL_ORIGIN_LOCAL) check_camera(frame);
  }
  camrail_follower_status status;
  camrail_follower_get_status(follower.get(), kNowNs, &status);
  camrail_free(camrail_answer_to_json(input.data(), input.size(), nullptr, nullptr));
  std::size_t size = 0;
  char* const state = camrail_follower_state(follower.get(), &size);
  camrail_free(camrail_answer_to_plain_json(state, size, nullptr, nullptr));
  camrail_free(state);
  return result == CAMRAIL_OK && frame.origin == CAMRAIL_ORIGIN_LOCAL;
}

std::vector<std::string> follower_seeds() {
  std::vector<std::string> said(
      8, R"({"sync_clock": {"client_send_ns": 1000, "server_receive_ns": 5000, "server_send_ns": 5000}})");
  // With no poll there is no probe, so the follower's requests are its hello, and then numbered as here.
  said.insert(
      said.end(),
      {R"({"state": {"source": "cut", "server_time_ns": 5000, "versions": [{"revision": 1, "rails": [{"name": "a", "revision": 1}]}],
          "legs": [{"mode": "playing", "rate": 1, "out_s": 9, "loop": "ping_pong", "frame_rate": 24}]}})",
       R"({"id": 3, "subscribed": {}, "subscription": 2})",
       R"({"subscription": 2, "frame": {"space": "gltf", "orientation": [0, 0, 0, 1], "server_time_ns": 0, "timecode": "00:00:00:00"}})",
       R"({"id": 4, "get_sequence": {"sequence": )" + kTwoShots + "}}",
       R"({"id": 5, "get_rail": {"rail": )" + kKeyedRail + "}}"});
  std::string stream;
  for (const std::string& json : said)
    append_framed(stream, json_to_wire(json, schema::ServerMessage::kTable));
  return {stream};
}

void mutate_answers(std::string& stream, Random& random) {
  std::vector<std::string> messages;
  for (std::string_view rest = stream; rest.size() >= 4;) {
    const std::size_t size = static_cast<unsigned char>(rest[2]) * 256U + static_cast<unsigned char>(rest[3]);
    rest.remove_prefix(4 + messages.emplace_back(rest.substr(4, size)).size());
  }
  if (messages.empty()) return;
  // The later ones hold the most.
  std::string& chosen = messages[std::max(random() % messages.size(), random() % messages.size())];
  v1::ServerMessage message;
  message.ParseFromString(chosen);
  mutate_message(message, random);
  chosen = message.SerializeAsString();
  stream.clear();
  for (const std::string& each : messages) append_framed(stream, each);
}

}  // namespace

std::vector<Target> runtime_targets() {
  return {{"move", run_move, move_seeds, mutate_text},
          {"follower", run_follower, follower_seeds, mutate_answers}};
}

}  // namespace camrail::fuzz
