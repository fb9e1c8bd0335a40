#include <fmt/format.h>

#include "camrail/cli/commands.hpp"
#include "camrail/cli/open_rail.hpp"
#include "camrail/cli/options.hpp"
#include "camrail/cli/output.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/json_words.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFormat{"--format", "FORMAT", "text (the default) or json"};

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

void print_text(const v1::RailInfo& rail) {
  print_fact("name", rail.name());
  if (!rail.title().empty()) print_fact("title", rail.title());
  if (rail.revision() != 0) print_fact("revision", fmt::to_string(rail.revision()));
  print_fact("curve", fmt::format("{}, {}", enum_word(*v1::Curve_descriptor(), rail.curve()),
                                  rail.closed() ? "closed" : "open"));
  print_fact("points", fmt::to_string(rail.point_count()));
  print_fact("space", fmt::format("{} ({})", enum_word(*v1::Space_descriptor(), rail.space()),
                                  convention(rail.space())));
  print_fact("length", fmt::format("{:.3f} m", rail.length_m()));
  print_fact("duration", fmt::format("{:.3f} s", rail.duration_s()));
  print_fact("peak bank", fmt::format("{:.1f} deg", rail.peak_bank_deg()));
  if (rail.warnings().empty()) print_fact("warnings", "none");
  for (const v1::Warning& warning : rail.warnings()) print_fact("warning", warning.message());
}

void info(const Arguments& arguments) {
  const bool text = arguments.choice(kFormat, {"text", "json"}) == "text";
  const v1::RailInfo rail = open_rail(arguments).info;
  if (text) return print_text(rail);
  print_line(write_json(rail));
}

}  // namespace

Command info_command() {
  return {"info",
          "Describe a rail: length, duration, which axis is up, peak bank and warnings",
          {kRail, kFormat, kServer},
          R"(Examples:
  camrail info canyon.json
  camrail info canyon --format json)",
          info};
}

}  // namespace camrail::cli
