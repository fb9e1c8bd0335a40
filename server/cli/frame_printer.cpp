#include "server/cli/frame_printer.hpp"

#include "camrail/wire/json.hpp"
#include "server/cli/output.hpp"
#include "server/formats/export/csv_row.hpp"

namespace camrail::cli {

FramePrinter::FramePrinter(const Arguments& arguments)
    : csv_(arguments.choice(kRowFormat, {"csv", "jsonl"}) == "csv") {}

void FramePrinter::print(const v1::Frame& frame, std::uint64_t missed_frames) {
  if (!csv_) return print_line(write_json(frame));
  if (!started_) cli::print(csv_header(frame));
  started_ = true;
  cli::print(csv_row(frame, missed_frames));
}

}  // namespace camrail::cli
