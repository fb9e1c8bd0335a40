#include <fmt/core.h>

#include <system_error>

#include "server/cli/commands.hpp"
#include "server/cli/interrupt.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tracking_line.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFormat{"--format", "FORMAT", "text (the default) or jsonl"};
constexpr Option kQuiet{"--quiet", "", "Print no samples, only how they arrive", Option::Kind::kSwitch};

// The decoders let no text through but plain ids and timecode, so nothing here needs escaping.

std::string text_of(const OpenTrackSample& sample) {
  std::string text;
  if (sample.focal_length_mm) text += fmt::format("  {:.5g} mm", *sample.focal_length_mm);
  if (sample.nominal_focal_length_mm)
    text += fmt::format("  nominal {:.5g} mm", *sample.nominal_focal_length_mm);
  if (sample.focus_distance_m) text += fmt::format("  focus {:.5g} m", *sample.focus_distance_m);
  if (sample.f_stop) text += fmt::format("  f/{:.3g}", *sample.f_stop);
  if (sample.t_stop) text += fmt::format("  T{:.3g}", *sample.t_stop);
  if (sample.entrance_pupil_offset_m)
    text += fmt::format("  pupil {:+.4g} m", *sample.entrance_pupil_offset_m);
  if (const auto& label = sample.timecode) {
    text += "  " + label->text;
    if (label->sub_frame > 0) text += fmt::format(".{}", label->sub_frame);
  }
  return text + fmt::format("  #{}", sample.sequence);
}

std::string text_of(const FreedPacket& packet) {
  return fmt::format("  zoom {}  focus {}", packet.zoom, packet.focus);
}

std::string text_line(const TrackedFrame& frame, double arrival_s) {
  TrackedCamera camera = camera_of(frame);
  // A UUID would fill the line, and the reports have it.
  camera.source_id.clear();
  std::string text = fmt::format("{:9.4f}  {}", arrival_s, camera.name());
  if (const auto pose = pose_of(frame)) {
    const auto& [p, angles] = *pose;
    text += fmt::format("  x {:8.4f}  y {:8.4f}  z {:8.4f}  pan {:8.3f}  tilt {:7.3f}  roll {:7.3f}", p.x,
                        p.y, p.z, angles.pan_deg, angles.tilt_deg, angles.roll_deg);
  }
  return text + std::visit([](const auto& packet) { return text_of(packet); }, frame);
}

std::string json_of(const OpenTrackSample& sample) {
  std::string text;
  const auto number = [&](const char* key, std::optional<double> value) {
    if (value) text += fmt::format(R"(,"{}":{})", key, *value);
  };
  const auto word = [&](const char* key, const std::string& value) {
    if (!value.empty()) text += fmt::format(R"(,"{}":"{}")", key, value);
  };
  number("focal_length_mm", sample.focal_length_mm);
  number("focus_distance_m", sample.focus_distance_m);
  number("f_stop", sample.f_stop);
  number("nominal_focal_length_mm", sample.nominal_focal_length_mm);
  number("t_stop", sample.t_stop);
  number("entrance_pupil_offset_m", sample.entrance_pupil_offset_m);
  if (sample.sensor) {
    number("sensor_width_mm", sample.sensor->width_mm);
    number("sensor_height_mm", sample.sensor->height_mm);
  }
  word("source_id", sample.source_id);
  word("sample_id", sample.sample_id);
  number("sequence", sample.sequence);
  if (const auto& rate = sample.sample_rate)
    word("rate", fmt::format("{}/{}", rate->numerator(), rate->denominator()));
  if (sample.time_ns) word("sample_time_ns", std::to_string(*sample.time_ns));
  if (sample.timecode) {
    word("timecode", sample.timecode->text);
    number("sub_frame", sample.timecode->sub_frame);
  }
  return text;
}

std::string json_of(const FreedPacket& packet) {
  return fmt::format(R"(,"zoom_count":{},"focus_count":{},"spare":{})", packet.zoom, packet.focus,
                     packet.spare);
}

std::string json_line(const TrackedFrame& frame, double arrival_s) {
  const TrackedCamera camera = camera_of(frame);
  std::string text = fmt::format(R"({{"arrival_s":{},"protocol":"{}")", arrival_s,
                                 camera.is_freed ? "freed" : "opentrackio");
  if (camera.id) text += fmt::format(R"(,"camera_id":{})", *camera.id);
  if (const auto pose = pose_of(frame)) {
    const auto& [p, angles] = *pose;
    text += fmt::format(R"(,"position_m":[{},{},{}],"pan_deg":{},"tilt_deg":{},"roll_deg":{})", p.x, p.y, p.z,
                        angles.pan_deg, angles.tilt_deg, angles.roll_deg);
  }
  return text + std::visit([](const auto& packet) { return json_of(packet); }, frame) + "}";
}

void monitor(const Arguments& arguments) {
  const auto line_of = arguments.choice(kFormat, {"text", "jsonl"}) == "text" ? text_line : json_line;
  const bool quiet = arguments.has(kQuiet);
  bool closed = false;
  const auto show = [&](const TrackedFrame& frame, std::int64_t arrival_ns) {
    if (quiet) return true;
    try {
      print_line(line_of(frame, static_cast<double>(arrival_ns) / 1e9));
      flush_output();
    } catch (const std::system_error& failure) {
      if (failure.code() != std::errc::broken_pipe && !interrupted()) throw;
      closed = true;
    }
    return true;
  };
  TrackingLine line(arguments);
  const auto has_enough = [&](std::int64_t /*now_ns*/) { return closed || output_closed(); };
  if (line.listen({show, has_enough, true}) > 0) return;
  if (!interrupted()) throw std::runtime_error(line.silence());
  report(line.silence());
}

}  // namespace

Command monitor_command() {
  return with_line_options(
      {"monitor",
       "Print the FreeD or OpenTrackIO that comes to a UDP port",
       {kFormat, kQuiet},
       R"(Positions are in metres, x right, y forward and z up, and pan is positive to the right in both protocols.
Each second and at the end, standard error gets each camera's rate, jitter and losses, and the causes of
bad datagrams. It runs until Ctrl-C, and needs no daemon.

Examples:
  camrail monitor --port 40000
  camrail monitor --listen 0.0.0.0 --port 40000 --quiet --duration 10
  camrail monitor --listen 239.135.1.1 --format jsonl --count 100)",
       monitor});
}

}  // namespace camrail::cli
