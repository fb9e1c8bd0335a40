#include "server/cli/output_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace camrail::cli {
namespace {

std::string delay_of(const v1::Output& output) {
  if (output.delay_frames() != 0) return fmt::format("{} frames", output.delay_frames());
  return output.delay_ms() != 0 ? fmt::format("{} ms", output.delay_ms()) : "-";
}

}  // namespace

Table output_table(const std::vector<v1::OutputStatus>& outputs) {
  Table table{{"OUTPUT", "PLAYBACK", "DESTINATION", "FPS", "CAMERA", "DELAY", "SENT", "MISSED", "CLAMPED",
               "TIMECODE"}};
  const bool with_senders =
      std::ranges::any_of(outputs, [](const v1::OutputStatus& status) { return !status.sender().empty(); });
  if (with_senders) table.back().emplace_back("SENDER");
  for (const v1::OutputStatus& status : outputs) {
    const v1::Output& output = status.output();
    table.push_back({output.name(), output.playback(), output.destination(), rate_text(output.rate()),
                     std::to_string(output.camera_id()), delay_of(output),
                     std::to_string(status.sent_frames()), std::to_string(status.missed_frames()),
                     std::to_string(status.clamped_frames()),
                     output.timecode() == v1::OUTPUT_TIMECODE_HOUSE ? "house" : "playback"});
    if (with_senders) table.back().push_back(status.sender().empty() ? "-" : status.sender());
  }
  return table;
}

Table output_warning_table(const std::vector<v1::OutputStatus>& outputs) {
  Table table{{"OUTPUT", "WARNING"}};
  for (const v1::OutputStatus& status : outputs) {
    for (const std::string& warning : status.warnings()) table.push_back({status.output().name(), warning});
  }
  return table;
}

}  // namespace camrail::cli
