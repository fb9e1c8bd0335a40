#include "server/formats/export/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "camrail/document/refusal.hpp"
#include "camrail/playback/settings.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {
namespace {

constexpr std::array<std::string_view, 6> kExportFormats{"csv", "chan", "gltf", "glb", "fbx", "usda"};

Timecode labels(FrameRate rate, std::string_view start) try {
  return Timecode(rate, start);
} catch (const std::invalid_argument& failure) {
  throw InvalidInput("start_timecode", failure.what());
}

/// The playback's, or else the rail's.
std::optional<Timecode> source_labels(const v1::PlaybackSettings& played, const v1::RailInfo& own) {
  if (played.has_frame_rate() && (played.has_start_timecode() || !own.has_frame_rate()))
    return labels(to_frame_rate(played.frame_rate(), "played.frame_rate"), played.start_timecode());
  if (own.has_frame_rate())
    return labels(to_frame_rate(own.frame_rate(), "frame_rate"), own.start_timecode());
  return std::nullopt;
}

/// The file starts at the label that its first frame has in the source, at that time of day if rates differ.
Timecode file_labels(const ExportOptions& options, const v1::RailInfo& own, double from_s) {
  const std::optional<Timecode> source = source_labels(options.played, own);
  if (!options.rate && !source)
    throw InvalidInput("frame_rate", "is needed, as the move has no rate of its own");
  const FrameRate rate = options.rate ? *options.rate
                         : options.played.has_frame_rate()
                             ? to_frame_rate(options.played.frame_rate(), "played.frame_rate")
                             : source->rate();
  if (!options.start_timecode.empty() || !source) return labels(rate, options.start_timecode);
  const std::int64_t frame = std::llround(from_s / source->rate().time_s(1));
  if (rate == source->rate()) return labels(rate, source->label(frame));
  const double start_s = source->rate().time_s(source->first_frame() + frame);
  return labels(rate, Timecode(rate).label(std::llround(start_s / rate.time_s(1))));
}

/// Of a format that has a right-handed space of either kind.
bool is_y_up(const ExportOptions& options, v1::Space usual) {
  const v1::Space space = options.space == v1::SPACE_UNSPECIFIED ? usual : options.space;
  if (space == v1::SPACE_GLTF || space == v1::SPACE_BLENDER) return space == v1::SPACE_GLTF;
  throw InvalidInput("space",
                     fmt::format("must be gltf (Y up) or blender (Z up) for a .{} file", options.format));
}

void plan_chan(const ExportOptions& options, bool y_up, ExportPlan& plan) {
  std::string order = options.rotation_order;
  if (order.empty()) order = y_up ? "zxy" : "xyz";
  if (!std::ranges::is_permutation(order, std::string_view("xyz")))
    throw InvalidInput("rotation_order", "must be one of xyz, xzy, yxz, yzx, zxy, zyx");
  const ChanLayout layout{
      {order[0] - 'x', order[1] - 'x', order[2] - 'x'},
      options.first_frame.value_or(std::max<std::int64_t>(plan.timecode.first_frame(), 1))};
  plan.writer = [layout](std::ostream& out) { return chan_writer(out, layout); };
  plan.reminder = fmt::format("read it with {} up and rotation order {}", y_up ? 'Y' : 'Z', order);
}

void plan_format(const ExportOptions& options, ExportPlan& plan) {
  const std::string& format = options.format;
  if (std::ranges::count(kExportFormats, format) == 0)
    throw InvalidInput("format", fmt::format("must be one of {}, not {}", fmt::join(kExportFormats, ", "),
                                             in_quotes(format)));
  if (format != "chan" && (!options.rotation_order.empty() || options.first_frame))
    throw InvalidInput(options.first_frame ? "first_frame" : "rotation_order", "is for .chan files only");
  if (format == "csv") {
    plan.space = options.space;
    plan.writer = csv_writer;
    return;
  }
  const bool is_gltf = format.starts_with("gl");
  if (is_gltf && options.space != v1::SPACE_UNSPECIFIED && options.space != v1::SPACE_GLTF)
    throw InvalidInput("space", "must be gltf for a glTF file");
  const bool y_up = is_y_up(options, format == "fbx" ? v1::SPACE_BLENDER : v1::SPACE_GLTF);
  plan.space = y_up ? v1::SPACE_GLTF : v1::SPACE_BLENDER;
  if (format == "chan") return plan_chan(options, y_up, plan);
  plan.max_frames = kMaxKeyedFrames;
  const KeyedFormat write =
      is_gltf ? (format == "glb" ? write_glb : write_gltf) : (format == "fbx" ? write_fbx : write_usda);
  plan.writer = [write, timecode = plan.timecode](std::ostream& out) {
    return keyed_writer(out, write, timecode);
  };
}

}  // namespace

std::span<const std::string_view> export_formats() { return kExportFormats; }

double ExportPlan::source_time_s(std::int64_t index) const {
  // A closed rail would wrap a time just past its end.
  return std::clamp((speed < 0 ? out_s : in_s) + speed * timecode.rate().time_s(index), in_s, out_s);
}

void ExportPlan::relabel(std::int64_t index, v1::Frame& frame) const {
  if (in_s != 0 || speed != 1) frame.set_time_s(timecode.rate().time_s(index));
  frame.set_speed_mps(frame.speed_mps() * std::abs(speed));
  frame.set_frame_number(index);
  frame.set_timecode(timecode.label(index));
}

ExportPlan plan_export(const ExportOptions& options, double duration_s, const v1::RailInfo& own) {
  const v1::PlaybackSettings& played = options.played;
  const double speed = played.has_rate() ? played.rate() : 1;
  const double out_s = played.has_out_s() ? std::min(played.out_s(), duration_s) : duration_s;
  const bool playable = speed != 0 && std::abs(speed) <= kMaxRate;
  if (!playable) throw InvalidInput("played.rate", "must be at most 1000 in size, and not 0");
  const bool in_order = played.in_s() >= 0 && played.in_s() <= out_s;
  if (!in_order) throw InvalidInput("played.in_s", "must be from 0 to the out point");
  ExportPlan plan{.timecode = file_labels(options, own, speed < 0 ? out_s : played.in_s()),
                  .in_s = played.in_s(),
                  .out_s = out_s,
                  .speed = speed};
  plan.count = frame_count(plan.timecode.rate(), (out_s - plan.in_s) / std::abs(speed));
  plan_format(options, plan);
  return plan;
}

double frame_count(FrameRate rate, double duration_s) {
  // A duration that comes from a length is only as exact as the length.
  constexpr double kDurationTolerance = 1e-9;
  return std::floor(duration_s * (1 + kDurationTolerance) * rate.numerator() / rate.denominator()) + 1;
}

}  // namespace camrail
