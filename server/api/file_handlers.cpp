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
#include "server/formats/takes/take_export.hpp"

namespace camrail::handlers {
namespace {

constexpr std::streamoff kLargestBytes = std::streamoff{15} << 20U;
/// No format holds more until its end.
constexpr std::size_t kMostBytesPerFrame = 2000;

void export_take(Service& service, const ExportOptions& options, Exchange& exchange) {
  const v1::ExportFileRequest& request = exchange.request.export_file();
  std::ostringstream out;
  const auto check_size = [&] {
    if (out.tellp() <= kLargestBytes) return;
    throw ApiError(reason::kLimitExceeded, fmt::format("the take is over {} MiB as {}; use `camrail export`",
                                                       kLargestBytes >> 20U, request.format()));
  };
  const auto read = [&](const v1::ReadTakeRequest& page) {
    check_size();
    return camrail::read_take(service.show().store, service.show().revisions, page);
  };
  const ExportedTake made = write_take(request.rail(), request.take(), read, options, service.limits(), out);
  check_size();
  v1::ExportFileResponse& response = *exchange.answer.mutable_export_file();
  response.mutable_notes()->Add(made.warnings.begin(), made.warnings.end());
  if (!made.reminder.empty()) response.add_notes(made.reminder);
  response.set_data(std::move(out).str());
}

}  // namespace

void import_file(Service& service, Exchange& exchange) {
  constexpr std::size_t kLongestFileName = 255;
  v1::ImportFileRequest& request = *exchange.request.mutable_import_file();
  check_length(request.file_name(), kLongestFileName, "file_name");
  ImportOptions options{.columns = {request.columns().begin(), request.columns().end()},
                        .object = request.object(),
                        .animation = request.animation()};
  if (!request.format().empty()) options.format = &format_named(request.format());
  if (!request.space().empty()) options.space = &space_named(request.space());
  if (!request.camera().empty()) options.camera = &camera_named(request.camera());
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
  // No format takes less.
  constexpr double kLeastBytesPerFrame = 32;
  const v1::ExportFileRequest& request = exchange.request.export_file();
  ExportOptions options{.format = request.format(),
                        .space = request.space(),
                        .start_timecode = request.start_timecode(),
                        .played = request.played()};
  if (request.has_frame_rate()) options.rate = to_frame_rate(request.frame_rate(), "frame_rate");
  if (request.take() != 0) return export_take(service, options, exchange);
  const DocumentPtr document = service.show().revisions.require(request.rail(), request.revision());
  const ExportPlan plan = plan_export(options, document->source->duration_s(),
                                      document->rail ? document->rail->info : v1::RailInfo());
  std::ostringstream out;
  const auto check_size = [&](bool too_large) {
    if (!too_large) return;
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("{:.0f} frames take over {} MiB as {}; use `camrail export`", plan.count,
                               kLargestBytes >> 20U, request.format()));
  };
  check_size(plan.count * kLeastBytesPerFrame > kLargestBytes);

  const std::unique_ptr<FrameWriter> writer = plan.writer(out);
  v1::Playhead playhead;
  for (std::int64_t i = 0; static_cast<double>(i) < plan.count; ++i) {
    checkpoint(kMostBytesPerFrame);
    playhead.set_time_s(plan.source_time_s(i));
    v1::Frame frame;
    camrail::sample(*document->source, playhead, plan.space, frame);
    plan.relabel(i, frame);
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
