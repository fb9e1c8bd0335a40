#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/wire/check.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/played.hpp"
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

void print_blends(const v1::CheckRailResponse& checked) {
  Table table{{"BLEND_TO_SHOT", "FROM_S", "TO_S", "SPEED_MPS", "ACCEL_MPS2", "JERK_MPS3", "TURN_RATE_DPS"}};
  for (const v1::BlendPeaks& blend : checked.blends()) {
    table.push_back({std::to_string(blend.shot()), decimal(blend.from_s()), decimal(blend.to_s())});
    for (const v1::Peak& peak : blend.peaks())
      table.back().push_back(decimal(peak.value()) + (peak.unbounded_count() > 0 ? " or unbounded" : ""));
  }
  print_section(std::move(table));
}

void print_text(const v1::CheckRailResponse& checked) {
  print_peaks(checked);
  print_blends(checked);
  print_breaches(checked);
  if (!checked.has_shortest_duration_s()) return;
  // Up to a millisecond, so that the figure keeps the limits when typed; but not for the last bits alone.
  const double duration_ms = std::ceil(checked.shortest_duration_s() * 1000 * (1 - 1e-10));
  print_line(fmt::format("\nshortest duration within the limits: {:.3f} s", duration_ms / 1000));
}

void check(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const auto [source, settings] = open_played(arguments);
  const auto [name, revision] =
      std::visit([](const auto& info) { return std::pair(info.name(), info.revision()); }, source.info);
  v1::ClientMessage request;
  request.mutable_check_rail()->set_rail(name);
  request.mutable_check_rail()->set_revision(revision);
  const v1::CheckRailResponse checked = arguments.has(kAsPlayed)
                                            ? check_rail(*source.packed, settings)
                                            : source.reader->call(std::move(request)).check_rail();
  json ? print_line(write_json(checked)) : print_text(checked);
  if (checked.breach_count() == 0) return;
  flush_output();
  throw std::runtime_error(fmt::format("{} has {} {} of its limits", name, checked.breach_count(),
                                       checked.breach_count() == 1 ? "breach" : "breaches"));
}

}  // namespace

Command check_command() {
  return {
      "check",
      "Report peak speed, acceleration, jerk and turn rate, and each breach of a rail's limits",
      {kSourceOrPlayed, kTextOrJson, kRevision, kAsPlayed, kRails, kServer},
      R"(The exit status is 1 if there is a breach. A sequence's shots keep to their rails' limits, and each blend's peaks are
listed. This is no safety controller for a physical rig.

Examples:
  camrail check canyon.json
  camrail check canyon --format json
  camrail check --playback canyon)",
      check};
}

}  // namespace camrail::cli
