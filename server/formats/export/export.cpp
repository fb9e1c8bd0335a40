#include "server/formats/export/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "camrail/document/refusal.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

ExportPlan plan_chan(const ExportOptions& options) {
  const v1::Space space = options.space == v1::SPACE_UNSPECIFIED ? v1::SPACE_GLTF : options.space;
  const bool y_up = space == v1::SPACE_GLTF;
  if (!y_up && space != v1::SPACE_BLENDER)
    throw InvalidInput("space", "must be gltf (Y up) or blender (Z up) for a .chan file");
  std::string order = options.rotation_order;
  if (order.empty()) order = y_up ? "zxy" : "xyz";
  if (!std::ranges::is_permutation(order, std::string_view("xyz")))
    throw InvalidInput("rotation_order", "must be one of xyz, xzy, yxz, yzx, zxy, zyx");
  const ChanLayout layout{{order[0] - 'x', order[1] - 'x', order[2] - 'x'}, options.first_frame.value_or(1)};
  return {space, kMaxExportFrames, [layout](std::ostream& out) { return chan_writer(out, layout); },
          fmt::format("read it with {} up and rotation order {}", y_up ? 'Y' : 'Z', order)};
}

}  // namespace

ExportPlan plan_export(const ExportOptions& options) {
  const std::string& format = options.format;
  if (format != "csv" && !options.start_timecode.empty())
    throw InvalidInput("start_timecode", "is for CSV only");
  if (format == "chan") return plan_chan(options);
  if (!options.rotation_order.empty() || options.first_frame)
    throw InvalidInput(options.first_frame ? "first_frame" : "rotation_order", "is for .chan files only");
  if (format == "csv") return {options.space, kMaxExportFrames, csv_writer};
  if (format != "gltf" && format != "glb")
    throw InvalidInput("format", "must be csv, chan, gltf or glb, not " + in_quotes(format));
  if (options.space != v1::SPACE_UNSPECIFIED && options.space != v1::SPACE_GLTF)
    throw InvalidInput("space", "must be gltf for a glTF file");
  const GltfContainer container = format == "glb" ? GltfContainer::kBinary : GltfContainer::kText;
  return {v1::SPACE_GLTF, kMaxGltfFrames,
          [container](std::ostream& out) { return gltf_writer(out, container); }};
}

double frame_count(FrameRate rate, double duration_s) {
  // A duration that comes from a length is only as exact as the length.
  constexpr double kDurationTolerance = 1e-9;
  return std::floor(duration_s * (1 + kDurationTolerance) * rate.numerator() / rate.denominator()) + 1;
}

}  // namespace camrail
