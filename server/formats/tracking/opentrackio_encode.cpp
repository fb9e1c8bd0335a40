#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "camrail/document/json.hpp"
#include "camrail/time/clock.hpp"
#include "server/formats/tracking/opentrackio.hpp"
#include "server/formats/tracking/opentrackio_frame.hpp"

namespace camrail {
namespace {

constexpr std::int64_t kFastestTimecode = 120;

/// Room for the longest sample, so that writing one allocates nothing.
using Text = fmt::basic_memory_buffer<char, kMostOpenTrackPayload>;

template <typename... Args>
void append(Text& text, fmt::format_string<Args...> format, Args&&... args) {
  fmt::format_to(fmt::appender(text), format, std::forward<Args>(args)...);
}

void write_timecode(Text& text, const OpenTrackSample::Label& label) {
  if (label.rate.numerator() > kFastestTimecode * label.rate.denominator()) return;
  std::array<unsigned, 4> parts{};
  const char* at = label.text.data();
  const char* end = at + label.text.size();
  for (unsigned& part : parts) {
    at = std::from_chars(at, end, part).ptr;
    if (at != end) ++at;
  }
  append(
      text,
      R"(,"timecode":{{"hours":{},"minutes":{},"seconds":{},"frames":{},"frameRate":{{"num":{},"denom":{}}})",
      parts[0], parts[1], parts[2], parts[3], label.rate.numerator(), label.rate.denominator());
  append(text, R"(,"subFrame":{},"dropFrame":{}}})", label.sub_frame,
         label.text.find(';') != std::string::npos);
}

void write_timing(Text& text, const OpenTrackSample& sample) {
  const bool stamped = sample.time_ns && *sample.time_ns >= 0;
  append(text, R"(,"timing":{{"mode":"{}","sequenceNumber":{})", stamped ? "internal" : "external",
         sample.sequence);
  if (const auto& rate = sample.sample_rate)
    append(text, R"(,"sampleRate":{{"num":{},"denom":{}}})", rate->numerator(), rate->denominator());
  if (stamped) {
    append(text, R"(,"sampleTimestamp":{{"seconds":{},"nanoseconds":{}}})", *sample.time_ns / kNanosPerSecond,
           *sample.time_ns % kNanosPerSecond);
  }
  if (sample.timecode) write_timecode(text, *sample.timecode);
  text.push_back('}');
}

void write_lens(Text& text, const OpenTrackSample& sample) {
  bool open = false;
  for (const auto& [key, value] :
       {std::pair{"pinholeFocalLength", sample.focal_length_mm},
        std::pair{"focusDistance", sample.focus_distance_m}, std::pair{"fStop", sample.f_stop}}) {
    // The schema takes only positive numbers.
    if (!value || !std::isfinite(*value) || *value <= 0) continue;
    append(text, R"({}"{}":{})", std::exchange(open, true) ? "," : R"(,"lens":{)", key, *value);
  }
  if (open) text.push_back('}');
}

void write_pose(Text& text, const TrackedPose& pose) {
  const Vec3& p = pose.position_m;
  // Subtracted from 0, a pan of 0 does not print as -0.
  append(
      text,
      R"(,"transforms":[{{"translation":{{"x":{},"y":{},"z":{}}},"rotation":{{"pan":{},"tilt":{},"roll":{}}})",
      p.x, p.y, p.z, 0 - pose.angles.pan_deg, pose.angles.tilt_deg, pose.angles.roll_deg);
  append(text, R"(,"id":"Camera"}}])");
}

}  // namespace

std::string encode_opentrack(const OpenTrackSample& sample) {
  Text text;
  append(text, R"({{"protocol":{{"name":"OpenTrackIO","version":[1,0,1]}})");
  if (!sample.sample_id.empty()) append(text, R"(,"sampleId":"urn:uuid:{}")", sample.sample_id);
  if (!sample.source_id.empty()) append(text, R"(,"sourceId":"urn:uuid:{}")", sample.source_id);
  if (sample.source_number) append(text, R"(,"sourceNumber":{})", *sample.source_number);
  if (const auto& sensor = sample.sensor) {
    append(text, R"(,"static":{{"camera":{{"activeSensorPhysicalDimensions":{{"width":{},"height":{}}})",
           sensor->width_mm, sensor->height_mm);
    // Unreal drops the sensor unless all four are there, and the schema takes no empty text.
    append(text, R"(,"make":"camrail","model":"Rail camera","serialNumber":"{}","label":{}}}}})",
           sample.source_id.empty() ? "0" : std::string_view(sample.source_id),
           json_string(sample.camera_label.empty() ? "A" : std::string_view(sample.camera_label)));
  }
  write_timing(text, sample);
  write_lens(text, sample);
  if (sample.has_pose) write_pose(text, sample.pose);
  text.push_back('}');
  return write_opentrack_frame({OpenTrackFrame::Encoding::kJson,
                                static_cast<std::uint16_t>(sample.sequence),
                                {text.data(), text.size()}});
}

}  // namespace camrail
