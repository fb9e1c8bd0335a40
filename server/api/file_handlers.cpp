// The requests that read and write other programs' camera files.
#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/sampling.hpp"
#include "server/api/handlers.hpp"
#include "server/formats/export/export.hpp"
#include "server/formats/import/import.hpp"

namespace camrail::handlers {

void import_file(Service& service, Exchange& exchange) {
  constexpr std::size_t kLongestFileName = 255;
  v1::ImportFileRequest& request = *exchange.request.mutable_import_file();
  check_length(request.file_name(), kLongestFileName, "file_name");
  ImportOptions options{.columns = {request.columns().begin(), request.columns().end()},
                        .object = request.object()};
  if (request.space() != v1::SPACE_UNSPECIFIED) options.space = to_space(request.space(), Space::kBlender);
  if (request.has_frame_rate()) options.frame_rate = to_frame_rate(request.frame_rate(), "frame_rate");
  if (request.has_simplify_m()) {
    check_range(request.simplify_m(), kFinestSimplifyM, kMaxTimeS, "simplify_m");
    options.simplify_m = request.simplify_m();
  }
  OpenedFile file =
      open_file({request.file_name(), std::move(*request.mutable_data())}, options, service.limits());
  v1::ImportFileResponse& response = *exchange.answer.mutable_import_file();
  response.mutable_notes()->Add(file.notes.begin(), file.notes.end());
  if (auto* rail = std::get_if<v1::Rail>(&file.source)) {
    *response.mutable_rail() = std::move(*rail);
  } else if (auto* sequence = std::get_if<v1::Sequence>(&file.source)) {
    *response.mutable_sequence() = std::move(*sequence);
  } else {
    throw InvalidInput("data", "is a bundle; store it with `camrail put`");
  }
}

void export_file(Service& service, Exchange& exchange) {
  constexpr std::streamoff kLargestBytes = std::streamoff{15} << 20U;
  /// No format takes less, or holds more until its end.
  constexpr double kLeastBytesPerFrame = 32;
  constexpr std::size_t kMostBytesPerFrame = 2000;
  const v1::ExportFileRequest& request = exchange.request.export_file();
  if (!request.has_frame_rate()) throw InvalidInput("frame_rate", "is missing");
  const FrameRate rate = to_frame_rate(request.frame_rate(), "frame_rate");
  const ExportPlan plan = plan_export({.format = request.format(),
                                       .rate = rate,
                                       .space = request.space(),
                                       .start_timecode = request.start_timecode()});
  const DocumentPtr document = service.show().revisions.require(request.rail(), request.revision());
  const double duration_s = document->source->duration_s();
  const double count = frame_count(rate, duration_s);
  std::ostringstream out;
  const auto check_size = [&](bool too_large) {
    if (!too_large) return;
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("{:.0f} frames take over {} MiB as {}; use `camrail export`", count,
                               kLargestBytes >> 20U, request.format()));
  };
  check_size(count * kLeastBytesPerFrame > kLargestBytes);

  const std::unique_ptr<FrameWriter> writer = plan.writer(out);
  v1::Playhead playhead;
  *playhead.mutable_frame_rate() = request.frame_rate();
  playhead.set_start_timecode(request.start_timecode());
  for (std::int64_t i = 0; static_cast<double>(i) < count; ++i) {
    checkpoint(kMostBytesPerFrame);
    playhead.set_time_s(std::min(rate.time_s(i), duration_s));
    v1::Frame frame;
    camrail::sample(*document->source, playhead, plan.space, frame);
    writer->add(frame);
    check_size(out.tellp() > kLargestBytes);
  }
  v1::ExportFileResponse& response = *exchange.answer.mutable_export_file();
  for (const std::string& loss : writer->finish()) response.add_notes(loss);
  if (!plan.reminder.empty()) response.add_notes(plan.reminder);
  check_size(out.tellp() > kLargestBytes);
  response.set_data(std::move(out).str());
}

}  // namespace camrail::handlers
