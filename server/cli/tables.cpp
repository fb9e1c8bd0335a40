#include "server/cli/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/cli/output.hpp"

namespace camrail::cli {

void print_table(Table table) {
  std::vector<std::size_t> widths(table.front().size());
  for (auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{:{}}  ", row[i], widths[i]);
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

void print_section(Table table) {
  if (table.size() < 2) return;
  print_line("");
  print_table(std::move(table));
}

void print_sources(const std::vector<v1::RailInfo>& rails, const std::vector<v1::SequenceInfo>& sequences) {
  Table table{{"RAIL", "REVISION", "POINTS", "LENGTH_M", "DURATION_S", "TITLE"}};
  for (const v1::RailInfo& rail : rails) {
    table.push_back({rail.name(), std::to_string(rail.revision()), std::to_string(rail.point_count()),
                     decimal(rail.length_m()), decimal(rail.duration_s()), rail.title()});
  }
  print_table(std::move(table));

  table = {{"SEQUENCE", "REVISION", "SHOTS", "DURATION_S", "TITLE"}};
  for (const v1::SequenceInfo& sequence : sequences) {
    table.push_back({sequence.name(), std::to_string(sequence.revision()),
                     std::to_string(sequence.shot_count()), decimal(sequence.duration_s()),
                     sequence.title()});
  }
  print_section(std::move(table));
}

std::string summary(const v1::RailInfo& rail) {
  return printable(fmt::format("{}: revision {}, {:.3f} m, {:.3f} s", rail.name(), rail.revision(),
                               rail.length_m(), rail.duration_s()));
}

std::string summary(const v1::SequenceInfo& sequence) {
  return printable(fmt::format("{}: revision {}, {} shot{}, {:.3f} s", sequence.name(), sequence.revision(),
                               sequence.shot_count(), sequence.shot_count() == 1 ? "" : "s",
                               sequence.duration_s()));
}

std::string summary(const v1::Change& change) {
  if (change.has_rail()) return summary(change.rail());
  if (change.has_sequence()) return summary(change.sequence());
  return printable(change.name()) + (change.has_deleted() ? ": deleted" : ": changed");
}

std::string rate_text(const v1::FrameRate& rate) {
  return rate.denominator() > 1 ? fmt::format("{}/{}", rate.numerator(), rate.denominator())
                                : std::to_string(rate.numerator());
}

std::string decimal(double value) { return fmt::format("{:.3f}", value); }

}  // namespace camrail::cli
