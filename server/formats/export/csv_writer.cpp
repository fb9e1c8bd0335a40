#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <string_view>

#include "server/formats/export/csv_row.hpp"
#include "server/formats/export/frame_writer.hpp"

namespace camrail {
namespace {

struct Cell {
  std::string_view column;
  double value;
};

/// What every frame has. Scripts count these columns, so their order stays.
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
      {"pan_deg", frame.pan_deg()},
      {"tilt_deg", frame.tilt_deg()},
      {"camera_roll_deg", frame.camera_roll_deg()},
      {"focal_length_mm", frame.focal_length_mm()},
      {"focus_distance_m", frame.focus_distance_m()},
      {"f_stop", frame.f_stop()},
      {"sensor_width_mm", frame.sensor_width_mm()},
      {"sensor_height_mm", frame.sensor_height_mm()},
      {"horizontal_fov_deg", frame.horizontal_fov_deg()},
      {"vertical_fov_deg", frame.vertical_fov_deg()},
  });
}

/// A label may come from another program, so it keeps only what a timecode is made of.
std::string timecode_cell(std::string label) {
  std::erase_if(label, [](char c) { return (c < '0' || c > '9') && c != ':' && c != ';'; });
  return label;
}

/// Gives `take` each column's name and value.
template <typename Take>
void for_each_cell(const v1::Frame& frame, std::uint64_t missed_frames, const Take& take) {
  for (const Cell& cell : cells(frame)) take(cell.column, cell.value);
  if (frame.has_frame_number()) {
    take("frame_number", frame.frame_number());
    take("timecode", timecode_cell(frame.timecode()));
  }
  if (frame.has_tick()) {
    take("tick", frame.tick());
    take("server_time_ns", frame.server_time_ns());
    take("cut", frame.cut());
    take("missed_frames", missed_frames);
  }
  if (frame.has_shot()) take("shot", frame.shot().index());
}

class CsvWriter final : public FrameWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  void add(const v1::Frame& frame) override {
    if (!started_) out_ << csv_header(frame);
    started_ = true;
    out_ << csv_row(frame);
  }

 private:
  std::ostream& out_;
  bool started_ = false;
};

}  // namespace

std::string csv_header(const v1::Frame& frame) {
  std::string line;
  for_each_cell(frame, 0, [&](std::string_view column, const auto&) { line.append(column) += ','; });
  line.back() = '\n';
  return line;
}

std::string csv_row(const v1::Frame& frame, std::uint64_t missed_frames) {
  fmt::memory_buffer line;
  for_each_cell(frame, missed_frames, [&](std::string_view, const auto& value) {
    fmt::format_to(fmt::appender(line), FMT_COMPILE("{},"), value);
  });
  line[line.size() - 1] = '\n';
  return fmt::to_string(line);
}

std::unique_ptr<FrameWriter> csv_writer(std::ostream& out) { return std::make_unique<CsvWriter>(out); }

}  // namespace camrail
