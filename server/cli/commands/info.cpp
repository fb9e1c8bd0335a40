#include <fmt/format.h>

#include "camrail/document/json_words.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

std::string_view convention(v1::Space space) {
  switch (space) {
    case v1::SPACE_BLENDER:
      return "Z is up, right-handed, metres";
    case v1::SPACE_GLTF:
      return "Y is up, right-handed, metres";
    case v1::SPACE_UNITY:
      return "Y is up, left-handed, metres";
    case v1::SPACE_UNREAL:
      return "Z is up, left-handed, centimetres";
    default:
      return "unknown to this version";
  }
}

void print_fact(std::string_view label, std::string_view value) {
  print_line(fmt::format("{:10} {}", label, printable(value)));
}

template <typename Info>
void print_identity(const Info& info) {
  print_fact("name", info.name());
  if (!info.title().empty()) print_fact("title", info.title());
  if (info.revision() != 0) print_fact("revision", fmt::to_string(info.revision()));
}

void print_space(v1::Space space) {
  print_fact("space", fmt::format("{} ({})", enum_word(schema::Space::kWords, space), convention(space)));
}

void print_markers(const google::protobuf::RepeatedPtrField<v1::Marker>& markers) {
  for (const v1::Marker& marker : markers) {
    print_fact("marker",
               fmt::format("{} at {:.3f} s, {:.3f} m", marker.name(), marker.time_s(), marker.distance_m()));
  }
}

void print_text(const v1::SequenceInfo& sequence) {
  print_identity(sequence);
  print_fact("shots", fmt::format("{}, starting at {:.3f} s", sequence.shot_count(),
                                  fmt::join(sequence.shot_starts_s(), ", ")));
  print_space(sequence.space());
  print_fact("duration", fmt::format("{:.3f} s", sequence.duration_s()));
  print_markers(sequence.markers());
  for (const v1::Warning& warning : sequence.warnings()) print_fact("warning", warning.message());
}

void print_text(const v1::RailInfo& rail) {
  print_identity(rail);
  print_fact("curve", fmt::format("{}, {}", enum_word(schema::Curve::kWords, rail.curve()),
                                  rail.closed() ? "closed" : "open"));
  print_fact("points", fmt::to_string(rail.point_count()));
  print_space(rail.space());
  print_fact("length", fmt::format("{:.3f} m", rail.length_m()));
  print_fact("duration", fmt::format("{:.3f} s", rail.duration_s()));
  if (rail.has_frame_rate()) {
    print_fact("frame rate",
               fmt::format("{:.5g}", 1 / to_frame_rate(rail.frame_rate(), "frame_rate").time_s(1)));
    if (!rail.start_timecode().empty()) print_fact("starts at", rail.start_timecode());
  }
  print_fact("peak bank", fmt::format("{:.1f} deg", rail.peak_bank_deg()));
  print_markers(rail.markers());
  if (rail.warnings().empty()) print_fact("warnings", "none");
  for (const v1::Warning& warning : rail.warnings()) print_fact("warning", warning.message());
}

void info(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  std::visit([&](const auto& facts) { json ? print_line(write_json(facts)) : print_text(facts); },
             open_source(arguments).info);
}

}  // namespace

Command info_command() {
  return {"info",
          "Describe a rail or a sequence: duration, which axis is up, markers, warnings and more",
          {kSource, kTextOrJson, kRevision, kRails, kServer},
          R"(Examples:
  camrail info canyon.json
  camrail info canyon --format json)",
          info};
}

}  // namespace camrail::cli
