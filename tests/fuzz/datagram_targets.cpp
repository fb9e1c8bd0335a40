// UDP: a tracking line on its way to a recorded rail, and OSC on its way to requests.

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "server/doors/osc/packet.hpp"
#include "server/doors/osc/requests.hpp"
#include "server/formats/tracking/big_endian.hpp"
#include "server/formats/tracking/line_meter.hpp"
#include "server/formats/tracking/opentrackio_frame.hpp"
#include "server/formats/tracking/take.hpp"
#include "server/formats/tracking/tracking_reader.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"

namespace camrail::fuzz {
namespace {

constexpr std::size_t kLongestPayload = 32767;

/// As `camrail record` takes them. The gap before each, up to 0.3 s, follows from its bytes.
bool record(const std::vector<std::string>& datagrams) {
  Take take{v1::Output{}};
  TrackingReader reader;
  LineMeter meter;
  std::int64_t arrival_ns = 0;
  bool accepted = true;
  for (const std::string& datagram : datagrams) {
    const auto gap = static_cast<std::int64_t>(std::hash<std::string>{}(datagram) % 32);
    arrival_ns += gap * gap * gap * 10'000;
    reader.give_up(arrival_ns);
    const TrackingReader::Found found = reader.read(datagram, "", arrival_ns);
    for (const std::string& cause : found.faults) check_refusal(InvalidInput("", cause));
    accepted = accepted && found.faults.empty();
    for (const TrackedFrame& frame : found.frames) {
      const std::string name = camera_of(frame).name();
      require(std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }),
              "a camera's name is not safe to print");
      const auto* sample = std::get_if<OpenTrackSample>(&frame);
      meter.add(arrival_ns,
                sample != nullptr ? std::optional<std::uint16_t>(sample->sequence) : std::nullopt);
      take.add(frame, arrival_ns);
    }
  }
  require(std::isfinite(meter.read().rate_hz + meter.read().jitter_s), "the line's rate is not finite");
  v1::Rail rail;
  try {
    rail = std::get<v1::Rail>(take.rail({}).source);
  } catch (const InvalidInput& failure) {
    check_refusal(failure);
    return accepted;
  }
  rail.set_name("take");
  check_frames(bake(std::move(rail)));
  return accepted;
}

TrackedPose pose_at(int step) { return {{0.1 * step, 0.01 * step * step, 1.5}, {2.0 * step, -5, 0}}; }

/// The input is one datagram, and also a run of packets whose checksums are put right: apart, and in one
/// datagram.
bool run_freed(std::string_view input) {
  record({std::string(input)});
  std::vector<std::string> packets;
  for (; input.size() >= kFreedPacketBytes; input.remove_prefix(kFreedPacketBytes)) {
    std::string& packet = packets.emplace_back(input.substr(0, kFreedPacketBytes));
    packet.back() = static_cast<char>(0x40 - std::accumulate(packet.begin(), packet.end() - 1, 0));
  }
  record({std::accumulate(packets.begin(), packets.end(), std::string())});
  return record(packets);
}

std::vector<std::string> freed_seeds() {
  std::string packets;
  for (int step = 0; step < 5; ++step)
    packets += encode_freed({.camera_id = 1, .pose = pose_at(step), .zoom = 35'000, .focus = 2000U + step});
  return {packets.substr(0, kFreedPacketBytes), packets};
}

/// Each line is a segment: a digit for its sequence number, one for its offset in eights, "." if it is the
/// last, and its payload.
bool run_segments(std::string_view input) {
  constexpr std::size_t kHeadBytes = 3;
  std::vector<std::string> datagrams;
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(input.size(), line.size() + 1));
    if (line.size() < kHeadBytes) continue;
    datagrams.push_back(write_opentrack_frame(
        {OpenTrackFrame::Encoding::kJson, static_cast<std::uint16_t>(line[0] - '0'), line.substr(kHeadBytes),
         static_cast<std::uint32_t>(line[1] - '0') * 8, line[2] == '.'}));
  }
  return record(datagrams);
}

/// The input is one datagram, a sample in JSON on each line, segments after a "#", or one sample in CBOR.
bool run_opentrack(std::string_view input) {
  using Encoding = OpenTrackFrame::Encoding;
  if (looks_like_opentrack(input)) return record({std::string(input)});
  input = input.substr(0, kLongestPayload);
  if (input.starts_with('#')) return run_segments(input.substr(1));
  if (!input.starts_with('{')) return record({write_opentrack_frame({Encoding::kCbor, 0, input})});
  std::vector<std::string> datagrams;
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    datagrams.push_back(
        write_opentrack_frame({Encoding::kJson, static_cast<std::uint16_t>(datagrams.size()), line}));
    input.remove_prefix(std::min(input.size(), line.size() + 1));
  }
  return record(datagrams);
}

std::vector<std::string> opentrack_seeds() {
  const FrameRate rate = *FrameRate::from_ratio(25, 1);
  std::string datagram;
  std::string timed;
  std::string untimed;
  for (int step = 0; step < 3; ++step) {
    OpenTrackSample sample{.pose = pose_at(step), .sequence = static_cast<std::uint32_t>(step)};
    untimed.append(read_opentrack_frame(encode_opentrack(sample)).payload) += '\n';
    sample.source_id = "0f0e0d0c-0b0a-4908-8706-050403020100";
    sample.source_number = 1;
    sample.sample_rate = rate;
    sample.time_ns = 1'800'000'000'000'000'000 + std::int64_t{40'000'000} * step;
    sample.timecode = {"01:00:00:0" + std::to_string(step), rate};
    sample.focal_length_mm = 35 + step;
    sample.focus_distance_m = 3;
    sample.f_stop = 4;
    sample.sensor = {36, 24};
    datagram = encode_opentrack(sample);
    timed.append(read_opentrack_frame(datagram).payload) += '\n';
  }
  std::string cbor;
  nlohmann::json::to_cbor(nlohmann::json::parse(read_opentrack_frame(datagram).payload), cbor);
  const std::string chain = R"({"transforms": [
    {"translation": {"x": 1, "y": 2, "z": 3}, "rotation": {"pan": 90, "tilt": 0, "roll": 0}, "scale": {"x": 1, "y": 2, "z": 1}},
    {"translation": {"x": 0, "y": 1, "z": 0}, "rotation": {"pan": 0, "tilt": 10, "roll": 5}}]})";
  const std::string prime =
      R"({"sourceId":"rig A","static":{"lens":{"nominalFocalLength":85}},"transforms":[{"translation":{"z":1}}]})"
      "\n"
      R"({"sourceId":"rig A","lens":{"tStop":2.2,"entrancePupilOffset":0.1},"transforms":[{"rotation":{"pan":9}}]})";
  // A sample whose segments are numbered, and one with a single number that comes backwards.
  const std::string segments = "#10 {\"transf\n21.orms\":[{}]}\n31.orms\":[{}]}\n30 {\"transf";
  return {datagram, timed, untimed, cbor, nlohmann::json::parse(chain).dump(), prime, segments};
}

bool run_osc(std::string_view datagram) {
  bool accepted = true;
  for (const osc::Reading& reading : osc::read_datagram(datagram)) {
    if (const auto* refusal = std::get_if<osc::Refusal>(&reading)) {
      check_refusal(refusal->error);
      accepted = false;
      continue;
    }
    const auto& request = std::get<osc::Request>(reading);
    check_message(request.message);
    require(!request.fader || (*request.fader >= 0 && *request.fader <= 1), "a fader is out of range");
  }
  return accepted;
}

std::string bundle(const std::vector<std::string>& elements) {
  std::string bytes = std::string("#bundle") + std::string(9, '\0');
  for (const std::string& element : elements) {
    append_big_endian(bytes, element.size(), 4);
    bytes += element;
  }
  return bytes;
}

std::vector<std::string> osc_seeds() {
  const std::vector<std::pair<std::string, osc::Value>> messages{{"play", 1},
                                                                 {"seek/time", 1.5F},
                                                                 {"seek/frame", 12},
                                                                 {"seek/timecode", "00:00:01:00"},
                                                                 {"step", -1},
                                                                 {"rate", 0.5F},
                                                                 {"loop", "ping_pong"},
                                                                 {"seek/marker", "sweep"},
                                                                 {"fader", 0.25F},
                                                                 {"control/take", 1},
                                                                 {"nudge/pan", 2.5F},
                                                                 {"nudge/glide", 0},
                                                                 {"nudge/look_at/y", 3},
                                                                 {"chase", 1},
                                                                 {"slate", "12A"},
                                                                 {"play/at", "10:00:00:00"},
                                                                 {"take/circle", 1}};
  std::vector<std::string> seeds{osc::encode("/camrail/dolly/stop", {})};
  for (const auto& [verb, value] : messages) seeds.push_back(osc::encode("/camrail/dolly/" + verb, {value}));
  seeds.push_back(osc::encode("/camrail/dolly/nudge/offset", {1, 2.5F, 3}));
  seeds.push_back(
      bundle({osc::encode("/_samplerate", {60.0F}), osc::encode("/camrail/dolly/fader", {0.5F, 0.51F})}));
  seeds.emplace_back("/camrail/dolly/play\0", 20);
  seeds.push_back(bundle({seeds[0], bundle({seeds[1], seeds[2]})}));
  return seeds;
}

}  // namespace

std::vector<Target> datagram_targets() {
  return {{"freed", run_freed, freed_seeds, nullptr},
          {"opentrackio", run_opentrack, opentrack_seeds, mutate_text},
          {"osc", run_osc, osc_seeds, nullptr}};
}

}  // namespace camrail::fuzz
