#pragma once

#include <functional>
#include <optional>
#include <string>

#include "camrail/time/frame_rate.hpp"
#include "server/formats/export/frame_writer.hpp"

namespace camrail {

/// What is asked of an export. docs/exporting.md gives the defaults.
struct ExportOptions {
  /// A file's ending, in lower case.
  std::string format;
  FrameRate rate;
  v1::Space space = v1::SPACE_UNSPECIFIED;
  std::string start_timecode{};
  /// Of a .chan file: an order of "xyz", or empty; and the number of its first row.
  std::string rotation_order{};
  std::optional<std::int64_t> first_frame{};
};

/// A format, with all that the options say about it.
struct ExportPlan {
  /// Of the frames to give its writer.
  v1::Space space = v1::SPACE_GLTF;
  std::uint64_t max_frames = kMaxExportFrames;
  std::function<std::unique_ptr<FrameWriter>(std::ostream&)> writer;
  /// What a reader must be told, because the file does not say.
  std::string reminder{};
};

/// Throws `InvalidInput` for a field of the options.
ExportPlan plan_export(const ExportOptions& options);

/// How many of the frames 0, 1, 2 and so on a move has. Its end counts if a frame falls on it. A double, as
/// it may be beyond any integer.
double frame_count(FrameRate rate, double duration_s);

}  // namespace camrail
