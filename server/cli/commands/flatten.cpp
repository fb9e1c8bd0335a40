#include <fmt/format.h>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/frame_printer.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

constexpr Option kTolerance{"--tolerance", "METRES",
                            "How far the curve may be from the polyline; default 0.001"};
constexpr double kDefaultToleranceM = 0.001;

std::string csv_row(const v1::PolylineVertex& vertex) {
  const v1::Vec3& position = vertex.position();
  return fmt::format("{},{},{},{}", vertex.distance_m(), position.x(), position.y(), position.z());
}

void flatten(const Arguments& arguments) {
  const bool csv = arguments.choice(kRowFormat, {"csv", "jsonl"}) == "csv";
  const double tolerance_m = arguments.number(kTolerance).value_or(kDefaultToleranceM);
  const v1::Space answer_space = space(arguments);
  const OpenRail rail = open_rail(arguments);
  bool header_due = csv;
  rail.reader->flatten_in_pages(rail.info.name(), tolerance_m, rail.in(answer_space),
                                [&](const v1::FlattenRailResponse& page) {
                                  if (header_due) print_line("distance_m,x,y,z");
                                  header_due = false;
                                  for (const v1::PolylineVertex& vertex : page.vertices()) {
                                    print_line(csv ? csv_row(vertex) : write_json(vertex));
                                  }
                                });
}

}  // namespace

Command flatten_command() {
  return {"flatten",
          "Print a polyline that follows a rail, to draw it",
          {kRail, kTolerance, kSpace, kRowFormat, kRevision, kServer},
          R"(Example:
  camrail flatten canyon.json --tolerance 0.01 --space unity)",
          flatten};
}

}  // namespace camrail::cli
