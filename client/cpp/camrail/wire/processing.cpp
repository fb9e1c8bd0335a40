#include "camrail/wire/processing.hpp"

#include <cmath>

#include "camrail/motion/process.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/rail_message.hpp"

namespace camrail {
namespace {

ProcessSteps to_steps(const v1::ProcessSteps& steps) {
  ProcessSteps read{.despike = steps.despike(), .fit_limits = steps.fit_limits()};
  if (steps.has_smooth_s()) read.smooth_s = steps.smooth_s();
  if (steps.has_in_s() || steps.has_out_s())
    read.trim_s = {steps.in_s(), steps.has_out_s() ? steps.out_s() : HUGE_VAL};
  if (steps.has_speed()) read.speed = steps.speed();
  if (steps.has_duration_s()) read.duration_s = steps.duration_s();
  if (steps.has_simplify_m()) {
    read.simplify = {steps.simplify_m(),
                     steps.has_simplify_deg() ? steps.simplify_deg() : kUsualToleranceDeg};
  } else if (steps.has_simplify_deg()) {
    throw InvalidInput("steps.simplify_deg", "needs steps.simplify_m");
  }
  return read;
}

}  // namespace

v1::Rail process_rail(const v1::Rail& rail, const v1::ProcessSteps& steps, const Limits& limits,
                      v1::ProcessRailResponse& out) {
  const Processed done = process(to_spec(rail), to_steps(steps), limits.points_per_rail);
  for (const StepReport& report : done.reports) {
    v1::StepReport& written = *out.add_steps();
    written.set_step(static_cast<v1::StepKind>(static_cast<int>(report.step) + 1));
    written.set_moved_m(report.moved_m);
    written.set_turned_deg(report.turned_deg);
    written.set_point_count(report.points);
    written.set_duration_s(report.duration_s);
  }
  v1::Rail made = to_message(done.spec);
  made.set_title(rail.title());
  if (!rail.has_frame_rate()) return made;
  *made.mutable_frame_rate() = rail.frame_rate();
  // A trimmed take starts at the label that its first frame had.
  const FrameRate rate = to_frame_rate(rail.frame_rate(), "frame_rate");
  const std::int64_t trimmed = std::llround(steps.in_s() / rate.time_s(1));
  if (trimmed != 0 || !rail.start_timecode().empty())
    made.set_start_timecode(Timecode(rate, rail.start_timecode()).label(trimmed));
  return made;
}

}  // namespace camrail
