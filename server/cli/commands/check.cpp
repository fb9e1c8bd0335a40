#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

std::string word(v1::Quantity quantity) { return enum_word(schema::Quantity::kWords, quantity); }

void print_peaks(const v1::CheckRailResponse& checked) {
  Table table{{"QUANTITY", "PEAK", "TIME_S", "DISTANCE_M", "UNBOUNDED"}};
  for (const v1::Peak& peak : checked.peaks()) {
    std::string unbounded;
    if (!peak.unbounded_at().empty()) {
      const v1::Place& first = peak.unbounded_at(0);
      unbounded = fmt::format("at {:.3f} s, {:.3f} m", first.time_s(), first.distance_m());
      if (peak.unbounded_count() > 1) unbounded += fmt::format(" and {} more", peak.unbounded_count() - 1);
    }
    table.push_back({word(peak.quantity()), decimal(peak.value()), decimal(peak.time_s()),
                     decimal(peak.distance_m()), unbounded});
  }
  print_table(std::move(table));
}

void print_breaches(const v1::CheckRailResponse& checked) {
  Table table{{"BREACH", "LIMIT", "WORST", "FROM_S", "TO_S", "FROM_M", "TO_M"}};
  for (const v1::Breach& breach : checked.breaches()) {
    table.push_back({word(breach.quantity()), decimal(breach.limit()),
                     breach.has_value() ? decimal(breach.value()) : "unbounded",
                     decimal(breach.from().time_s()), decimal(breach.to().time_s()),
                     decimal(breach.from().distance_m()), decimal(breach.to().distance_m())});
  }
  print_section(std::move(table));
  if (std::cmp_greater(checked.breach_count(), checked.breaches_size())) {
    print_line(fmt::format("and {} more", checked.breach_count() - checked.breaches_size()));
  }
}

void print_text(const v1::CheckRailResponse& checked) {
  print_peaks(checked);
  print_breaches(checked);
  if (!checked.has_shortest_duration_s()) return;
  // Up to a millisecond, so that the figure keeps the limits when typed; but not for the last bits alone.
  const double duration_ms = std::ceil(checked.shortest_duration_s() * 1000 * (1 - 1e-10));
  print_line(fmt::format("\nshortest duration within the limits: {:.3f} s", duration_ms / 1000));
}

void check(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const OpenRail rail = open_rail(arguments);
  v1::ClientMessage request;
  request.mutable_check_rail()->set_rail(rail.info.name());
  request.mutable_check_rail()->set_revision(rail.info.revision());
  const v1::CheckRailResponse checked = rail.reader->call(std::move(request)).check_rail();
  json ? print_line(write_json(checked)) : print_text(checked);
  if (checked.breach_count() == 0) return;
  flush_output();
  throw std::runtime_error(fmt::format("{} has {} {} of its limits", rail.info.name(), checked.breach_count(),
                                       checked.breach_count() == 1 ? "breach" : "breaches"));
}

}  // namespace

Command check_command() {
  return {"check",
          "Report peak speed, acceleration, jerk and turn rate, and each breach of a rail's limits",
          {kRail, kTextOrJson, kServer},
          R"(The exit status is 1 if there is a breach. This is no safety controller for a physical rig.

Examples:
  camrail check canyon.json
  camrail check canyon --format json)",
          check};
}

}  // namespace camrail::cli
