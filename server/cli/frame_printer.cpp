#include "camrail/cli/frame_printer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <string_view>

#include "camrail/cli/output.hpp"
#include "camrail/wire/json.hpp"

namespace camrail::cli {
namespace {

struct Cell {
  std::string_view column;
  double value;
};

/// Scripts count columns, so a new one goes last.
auto cells(const v1::Frame& frame) {
  return std::to_array<Cell>({
      {"time_s", frame.time_s()},
      {"distance_m", frame.distance_m()},
      {"parameter", frame.parameter()},
      {"x", frame.position().x()},
      {"y", frame.position().y()},
      {"z", frame.position().z()},
      {"tx", frame.tangent().x()},
      {"ty", frame.tangent().y()},
      {"tz", frame.tangent().z()},
      {"ux", frame.up().x()},
      {"uy", frame.up().y()},
      {"uz", frame.up().z()},
      {"qx", frame.orientation().x()},
      {"qy", frame.orientation().y()},
      {"qz", frame.orientation().z()},
      {"qw", frame.orientation().w()},
      {"bank_deg", frame.bank_deg()},
      {"roll_deg", frame.roll_deg()},
      {"speed_mps", frame.speed_mps()},
      {"fraction", frame.fraction()},
      {"curvature_per_m", frame.curvature_per_m()},
  });
}

template <typename Part>
void print_row(const v1::Frame& frame, Part Cell::*part) {
  fmt::memory_buffer row;
  for (const Cell& cell : cells(frame)) fmt::format_to(fmt::appender(row), FMT_COMPILE("{},"), cell.*part);
  print_line({row.data(), row.size() - 1});
}

}  // namespace

FramePrinter::FramePrinter(const Arguments& arguments)
    : csv_(arguments.choice(kRowFormat, {"csv", "jsonl"}) == "csv") {}

void FramePrinter::print(const v1::Frame& frame) {
  if (!csv_) return print_line(write_json(frame));
  if (!started_) print_row(frame, &Cell::column);
  started_ = true;
  print_row(frame, &Cell::value);
}

}  // namespace camrail::cli
