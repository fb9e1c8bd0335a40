#include "server/formats/import/import.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/motion/simplify.hpp"
#include "camrail/motion/take.hpp"
#include "camrail/rail/point_keys.hpp"
#include "camrail/rail/validate.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/rail_message.hpp"
#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/misreading.hpp"
#include "server/formats/import/scene.hpp"
#include "server/formats/import/text.hpp"

namespace camrail {
namespace importing {

namespace {

/// How many times a rail's points a file may have, if it is to be simplified.
constexpr std::size_t kThinnable = 5;
/// The most that a reader holds for a byte of text, apart from its points.
constexpr std::size_t kBytesPerByte = 40;

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
         (bytes.size() >= 4 && bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0);
}

void check_text(std::string_view bytes) {
  if (is_utf16(bytes)) refuse("this is not UTF-8 text; save it as UTF-8");
  if (bytes.find('\0') == std::string_view::npos) return;
  refuse("this is a binary file of a kind that is not read; export the camera as FBX, USDA, glTF or CSV");
}

/// `message`, with "line 7's " for each "points[5].".
std::string by_line(std::string message, const std::vector<std::size_t>& lines) {
  constexpr std::string_view kOpening = "points[";
  for (std::size_t at = 0; (at = message.find(kOpening, at)) != std::string::npos; ++at) {
    std::size_t point = lines.size();
    const char* end =
        std::from_chars(&message[at + kOpening.size()], message.data() + message.size(), point).ptr;
    if (point >= lines.size() || !std::string_view(end).starts_with("].")) continue;
    message.replace(at, end + 2 - &message[at], fmt::format("line {}'s ", lines[point]));
  }
  return message;
}

/// Moves a lens key that never changes from the points to the rail.
void hoist(RailSpec& spec, std::optional<double> PointSpec::*key, double& setting) {
  const std::optional<double> first = spec.points.front().*key;
  if (!first || std::ranges::any_of(spec.points, [&](const PointSpec& point) { return point.*key != first; }))
    return;
  setting = *first;
  for (PointSpec& point : spec.points) (point.*key).reset();
}

bool holds(const PointSpec& point) { return point.hold_s.value_or(0) > 0; }

void thin(Reading& reading, std::size_t most_points) {
  if (!has_samples(reading.spec)) refuse("--simplify needs a time on every row, or on none");
  const std::size_t count = reading.spec.points.size();
  const Tolerance tolerance{*reading.options.simplify_m, reading.options.simplify_deg};
  std::optional<RailSpec> thinned = simplify(std::move(reading.spec), tolerance, most_points);
  if (!thinned) {
    refuse("staying within {} m and {}° takes over {} points; allow more with --simplify or --simplify-deg",
           tolerance.position_m, tolerance.angle_deg, most_points);
  }
  reading.spec = std::move(*thinned);
  reading.note("kept {} of {} points, within {} m (--simplify) and {}° (--simplify-deg) of every one",
               reading.spec.points.size(), count, tolerance.position_m, tolerance.angle_deg);
}

void finish(Reading& reading, const Limits& limits) {
  RailSpec& spec = reading.spec;
  if (spec.points.size() < 2) refuse("a rail needs at least 2 points, but there are {}", spec.points.size());
  try {
    validate(spec);
  } catch (const InvalidInput& failure) {
    refuse("{}", by_line(failure.what(), reading.lines));
  }
  hoist(spec, &PointSpec::focal_length_mm, spec.lens.focal_length_mm);
  hoist(spec, &PointSpec::focus_distance_m, spec.lens.focus_distance_m);
  hoist(spec, &PointSpec::f_stop, spec.lens.f_stop);
  // A recorded orientation has its lean in it.
  if (has_aim_key(spec, AimKind::kOrientation) || has_aim_key(spec, AimKind::kHead)) spec.bank.gain = 0;
  if (spec.curve != CurveKind::kHermite && is_take(spec.points) && std::ranges::none_of(spec.points, holds))
    spec.curve = CurveKind::kTimed;
  if (has_aim_keys(spec) || std::ranges::any_of(spec.points, has_lens_key))
    spec.keys = spec.points.back().time_s ? KeyStyle::kSteady : KeyStyle::kTravel;
  if (reading.options.simplify_m) thin(reading, limits.points_per_rail);
}

OpenedFile opened(Reading& reading) {
  // Further from midnight, a double no longer counts whole frames.
  constexpr double kMostFrames = 1e15;
  v1::Rail rail = to_message(reading.spec);
  if (reading.rate && rate_near(1 / reading.rate->time_s(1))) {
    *rail.mutable_frame_rate() = to_message(*reading.rate);
    const double first = std::round(reading.first_frame.value_or(0));
    if ((first > 0 || (first == 0 && reading.drop_frame)) && first < kMostFrames) {
      const Timecode midnight(*reading.rate, reading.drop_frame ? "00:00:00;00" : "");
      rail.set_start_timecode(midnight.label(static_cast<std::int64_t>(first)));
    }
  }
  return {std::move(rail), std::move(reading.notes), reading.format};
}

OpenedFile import_file(const InputFile& input, std::string_view bytes, const FileFormat& format,
                       const ImportOptions& options, const Limits& limits) {
  Reading reading{options, limits.points_per_rail * (options.simplify_m ? kThinnable : 1), {}, &format};
  if (!input.bytes) reading.folder = std::filesystem::absolute(input.path).parent_path();
  Lens& lens = reading.spec.lens;
  lens.sensor_height_mm = options.sensor_height_mm.value_or(lens.sensor_height_mm);
  const std::size_t most_bytes = format.is_scene ? kMostSceneBytes : limits.json_bytes;
  if (bytes.size() > most_bytes) refuse("the file has over {} bytes", most_bytes);
  checkpoint(bytes.size() * (format.is_scene ? 2 : kBytesPerByte));
  format.read(without_byte_order_mark(bytes), reading);
  warn_of_misreading(reading);
  finish(reading, limits);
  OpenedFile file = opened(reading);
  std::get<v1::Rail>(file.source).set_name(name_from_stem(input.path.stem().string()));
  return file;
}

std::string ending_of(const std::filesystem::path& path) { return path.extension().string().erase(0, 1); }

}  // namespace
}  // namespace importing

bool has_known_ending(const std::filesystem::path& path) {
  return format_ending(importing::ending_of(path)) != nullptr;
}

OpenedFile import_points(RailSpec spec, const ImportOptions& options, const Limits& limits,
                         std::string_view start_timecode) {
  importing::Reading reading{options, spec.points.size(), std::move(spec)};
  if (!start_timecode.empty()) reading.start_at(start_timecode);
  importing::finish(reading, limits);
  return importing::opened(reading);
}

OpenedFile open_file(const InputFile& input, const ImportOptions& options, const Limits& limits) {
  const std::string ending = importing::ending_of(input.path);
  const FileFormat* format = options.format != nullptr ? options.format : format_ending(ending);
  std::string bytes = blaming_file(input.path, [&] {
    std::string read =
        input.read(format != nullptr && format->is_scene ? importing::kMostSceneBytes : limits.json_bytes);
    const bool whole = read.size() <= limits.json_bytes || format != nullptr;
    if (options.format == nullptr) format = &format_of(ending, read);
    if (!format->advice.empty()) importing::refuse("this is {}", format->advice);
    if (format->is_scene && !whole) importing::refuse("so large a file needs --file-format {}", format->name);
    if (!format->is_scene && (format->read != nullptr || !importing::is_utf16(read)))
      importing::check_text(read);
    return read;
  });
  if (format->read == nullptr) return {read_source({input.path, std::move(bytes)}, limits), {}, format};
  return blaming_file(input.path,
                      [&] { return importing::import_file(input, bytes, *format, options, limits); });
}

}  // namespace camrail
