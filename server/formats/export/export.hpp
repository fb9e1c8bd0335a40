#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "camrail/time/timecode.hpp"
#include "camrail/v1/playback.pb.h"
#include "camrail/v1/rail.pb.h"
#include "server/formats/export/frame_writer.hpp"

namespace camrail {

/// What is asked of an export. docs/exporting.md gives the defaults.
struct ExportOptions {
  /// A file's ending, in lower case.
  std::string format;
  std::optional<FrameRate> rate{};
  v1::Space space = v1::SPACE_UNSPECIFIED;
  std::string start_timecode{};
  /// Of a .chan file: an order of "xyz", or empty; and the number of its first row.
  std::string rotation_order{};
  std::optional<std::int64_t> first_frame{};
  /// Its range and speed, and its labels unless the options above give them.
  v1::PlaybackSettings played{};
};

/// The frames of one export, and their format.
struct ExportPlan {
  /// Labels the file's frames, from 0.
  Timecode timecode;
  /// A double, as it may be beyond any integer.
  double count = 0;
  /// Of the frames to give its writer.
  v1::Space space = v1::SPACE_GLTF;
  std::uint64_t max_frames = kMaxExportFrames;
  std::function<std::unique_ptr<FrameWriter>(std::ostream&)> writer{};
  /// What a reader must be told, because the file does not say.
  std::string reminder{};
  /// The stretch of the source, and how many of its seconds go by in one of the file's.
  double in_s = 0;
  double out_s = 0;
  double speed = 1;

  /// Where in the source frame `index` is.
  double source_time_s(std::int64_t index) const;

  /// Gives the frame from there the time, labels and speed that it has in the file.
  void relabel(std::int64_t index, v1::Frame& frame) const;
};

std::span<const std::string_view> export_formats();

/// For a source of that duration; `own` has a rail's frame rate and start timecode. Throws `InvalidInput` for
/// a field of the options.
ExportPlan plan_export(const ExportOptions& options, double duration_s, const v1::RailInfo& own = {});

/// How many of the frames 0, 1, 2 and so on a move has. Its end counts if a frame falls on it.
double frame_count(FrameRate rate, double duration_s);

}  // namespace camrail
