#include "server/formats/takes/take_export.hpp"

#include <fmt/core.h>

#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/document/refusal.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/json.hpp"
#include "server/formats/import/import.hpp"

namespace camrail {
namespace {

/// A timed point for each frame, so that the rail played at that rate gives those frames again.
class RailWriter final : public FrameWriter {
 public:
  RailWriter(std::ostream& out, std::string name, const Timecode& timecode, const Limits& limits)
      : out_(out), name_(std::move(name)), timecode_(timecode), limits_(limits) {}

  void add(const v1::Frame& frame) override {
    spec_.space = to_space(frame.space(), Space::kBlender);
    spec_.lens.sensor_width_mm = frame.sensor_width_mm();
    spec_.lens.sensor_height_mm = frame.sensor_height_mm();
    spec_.points.push_back({.position = to_vec3(frame.position()),
                            .time_s = frame.time_s(),
                            .focal_length_mm = frame.focal_length_mm(),
                            .focus_distance_m = frame.focus_distance_m(),
                            .f_stop = frame.f_stop(),
                            .orientation = to_quat(frame.orientation())});
  }

  std::vector<std::string> finish() override {
    OpenedFile file =
        import_points(std::move(spec_), {.frame_rate = timecode_.rate()}, limits_, timecode_.label(0));
    auto& rail = std::get<v1::Rail>(file.source);
    rail.set_name(name_);
    out_ << write_json(rail, JsonStyle::kIndented) << '\n';
    return file.notes;
  }

 private:
  std::ostream& out_;
  std::string name_;
  Timecode timecode_;
  const Limits& limits_;
  RailSpec spec_;
};

std::string rail_name_of(const std::string& playback, std::uint64_t number) {
  const std::string ending = fmt::format("-take-{}", number);
  return std::string(cut_to(playback, kMaxNameBytes - ending.size())) + ending;
}

}  // namespace

ExportedTake write_take(const std::string& playback, std::uint64_t number, const ReadTakePage& read,
                        ExportOptions options, const Limits& limits, std::ostream& out) {
  v1::ReadTakeRequest request;
  request.set_playback(playback);
  request.set_number(number);
  if (options.rate) *request.mutable_rate() = to_message(*options.rate);
  // The labels decide the plan, and that the space, so the first page is read twice.
  v1::ReadTakeResponse page = read(request);
  const v1::Take take = page.take();
  if (page.frames().empty())
    throw InvalidInput("take", fmt::format("{} is too short to have a frame", number));
  v1::RailInfo labels;
  *labels.mutable_frame_rate() = take.timecode_rate();
  labels.set_start_timecode(page.frames(0).timecode());
  if (!options.rate) options.rate = to_frame_rate(take.rate(), "rate");
  options.played = {};
  const bool as_rail = options.format == kRailFileFormat;
  if (as_rail) options.format = "csv";
  const ExportPlan plan =
      plan_export(options, static_cast<double>(take.end_ns() - take.start_ns()) / 1e9, labels);
  const std::uint64_t most = as_rail ? limits.points_per_rail : plan.max_frames;
  if (plan.count > static_cast<double>(most)) {
    throw InvalidInput("take", fmt::format("{} has {:.0f} frames; the limit for {} is {}", number, plan.count,
                                           as_rail ? "a rail" : options.format, most));
  }
  const std::unique_ptr<FrameWriter> writer =
      as_rail ? std::make_unique<RailWriter>(out, rail_name_of(playback, number), plan.timecode, limits)
              : plan.writer(out);

  ExportedTake made{.reminder = plan.reminder};
  request.set_space(plan.space);
  do {
    page = read(request);
    for (v1::Frame& frame : *page.mutable_frames()) {
      frame.set_time_s(options.rate->time_s(made.frames));
      frame.set_frame_number(made.frames);
      if (!options.start_timecode.empty()) frame.set_timecode(plan.timecode.label(made.frames));
      writer->add(frame);
      ++made.frames;
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  made.warnings = writer->finish();
  if (take.state() == v1::TAKE_STATE_ROLLING)
    made.warnings.push_back(fmt::format("take {} is still rolling, so this is only its start", number));
  if (take.state() == v1::TAKE_STATE_CUT_SHORT)
    made.warnings.push_back(fmt::format("take {} was cut short when the daemon stopped", number));
  return made;
}

}  // namespace camrail
