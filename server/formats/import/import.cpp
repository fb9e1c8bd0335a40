#include "server/formats/import/import.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/json_words.hpp"
#include "camrail/document/names.hpp"
#include "camrail/motion/simplify.hpp"
#include "camrail/motion/take.hpp"
#include "camrail/rail/point_keys.hpp"
#include "camrail/rail/validate.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/rail_message.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/text.hpp"

namespace camrail {
namespace importing {

void Reading::choose_space(Space usual) {
  spec.space = options.space.value_or(usual);
  if (options.space) return;
  note("assumed the space {}: {} up, right-handed{} (--file-space)",
       enum_word(schema::Space::kWords, to_message(usual)), usual == Space::kBlender ? 'Z' : 'Y',
       options.unit_m ? "" : ", metres");
}

double Reading::length_scale() const {
  return options.unit_m ? *options.unit_m * units_per_metre(spec.space) : 1;
}

FrameRate Reading::frame_rate() const { return options.frame_rate.value_or(*FrameRate::from_ratio(24, 1)); }

void Reading::check_count(std::size_t points) const {
  constexpr std::size_t kBytesPerPointRead = 4 * sizeof(PointSpec);
  const std::size_t most = std::max(points_declared, std::min(points, most_points));
  checkpoint((most - std::exchange(points_declared, most)) * kBytesPerPointRead);
  if (points <= most_points) return;
  refuse("the move takes over {} points; {}", most_points,
         options.simplify_m ? "split it" : "thin it with --simplify, or split it");
}

double Reading::focal_length_mm(double field_rad, double size_mm) {
  return size_mm / 2 / std::tan(field_rad / 2);
}

std::string list_names(const std::vector<std::string>& names) {
  constexpr std::size_t kMost = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i)
    list += (i > 0 ? ", " : "") + in_quotes(names[i]);
  if (names.size() > kMost) list += fmt::format(" and {} more", names.size() - kMost);
  return names.empty() ? "none" : list;
}

namespace {

/// How many times a rail's points a file may have, if it is to be simplified.
constexpr std::size_t kThinnable = 5;
/// The most that a reader holds for a byte of text, apart from its points.
constexpr std::size_t kBytesPerByte = 40;

void read_text_file(const InputFile& input, FileFormat format, const Limits& limits, Reading& reading) {
  const std::string bytes = input.read(limits.json_bytes);
  checkpoint(bytes.size() * kBytesPerByte);
  if (bytes.size() > limits.json_bytes) refuse("the file has over {} bytes", limits.json_bytes);
  if (bytes.find('\0') != std::string::npos) refuse("this is not UTF-8 text; save it as UTF-8");
  constexpr std::string_view kByteOrderMark = "\ufeff";
  const auto text =
      std::string_view(bytes).substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  if (format == FileFormat::kCsv) return read_csv(text, reading);
  if (format == FileFormat::kChan) return read_chan(text, reading);
  read_obj(text, reading);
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
  if (is_take(spec.points) && std::ranges::none_of(spec.points, holds)) spec.curve = CurveKind::kTimed;
  if (has_aim_keys(spec) || std::ranges::any_of(spec.points, has_lens_key))
    spec.keys = spec.points.back().time_s ? KeyStyle::kSteady : KeyStyle::kTravel;
  if (reading.options.simplify_m) thin(reading, limits.points_per_rail);
}

OpenedFile import_file(const InputFile& input, FileFormat format, const ImportOptions& options,
                       const Limits& limits) {
  Reading reading{options, limits.points_per_rail * (options.simplify_m ? kThinnable : 1)};
  Lens& lens = reading.spec.lens;
  lens.sensor_height_mm = options.sensor_height_mm.value_or(lens.sensor_height_mm);
  if (format == FileFormat::kGltf) {
    read_gltf(input, reading);
  } else {
    read_text_file(input, format, limits, reading);
  }
  finish(reading, limits);
  v1::Rail rail = to_message(reading.spec);
  rail.set_name(name_from_stem(input.path.stem().string()));
  return {std::move(rail), std::move(reading.notes)};
}

}  // namespace
}  // namespace importing

std::optional<FileFormat> format_named(std::string_view word) {
  const std::string lower = importing::lower_case(word);
  if (lower == "json") return FileFormat::kJson;
  if (lower == "csv" || lower == "tsv" || lower == "txt") return FileFormat::kCsv;
  if (lower == "chan") return FileFormat::kChan;
  if (lower == "gltf" || lower == "glb") return FileFormat::kGltf;
  return lower == "obj" ? std::optional(FileFormat::kObj) : std::nullopt;
}

std::optional<FileFormat> format_of(const std::filesystem::path& path) {
  return path.has_extension() ? format_named(path.extension().string().substr(1)) : std::nullopt;
}

FileFormat format_to_read(const std::filesystem::path& path, const ImportOptions& options) {
  return options.format.value_or(format_of(path).value_or(FileFormat::kJson));
}

OpenedFile import_points(RailSpec spec, const ImportOptions& options, const Limits& limits) {
  importing::Reading reading{options, spec.points.size(), std::move(spec)};
  importing::finish(reading, limits);
  return {to_message(reading.spec), std::move(reading.notes)};
}

OpenedFile open_file(const InputFile& input, const ImportOptions& options, const Limits& limits) {
  const FileFormat format = format_to_read(input.path, options);
  if (format == FileFormat::kJson) return {read_source(input, limits), {}};
  return blaming_file(input.path, [&] { return importing::import_file(input, format, options, limits); });
}

}  // namespace camrail
