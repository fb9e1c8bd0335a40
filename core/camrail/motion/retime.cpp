// Trimming, and changing the pace evenly.

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/motion/motion_probe.hpp"
#include "camrail/motion/picture.hpp"
#include "camrail/motion/steps.hpp"
#include "camrail/motion/take.hpp"
#include "camrail/rail/baked.hpp"

namespace camrail {
namespace {

/// A take keeps its own samples, between two new ends. A timed curve's velocities there leave the rest as it
/// was.
RailSpec trimmed_take(RailSpec spec, double in_s, double out_s) {
  constexpr double kSameTimeS = 1e-6;
  const Placement placement = std::exchange(spec.placement, {});
  const Rail rail(spec);
  const auto end_at = [&](double time_s, double inward) {
    PointSpec point = point_like(spec.points.front(), rail.baked(), time_s);
    const double inside_s = time_s + inward * kInstantShare * rail.duration_s();
    if (spec.curve == CurveKind::kTimed)
      point.tangent = position_in(spec.space, travel_on(rail.baked(), inside_s).velocity_mps);
    for (const PointSpec& own : spec.points) {
      if (std::abs(*own.time_s - time_s) <= kSameTimeS) point.marker = own.marker;
    }
    return point;
  };
  const PointSpec first = end_at(in_s, 1);
  const PointSpec last = end_at(out_s, -1);
  std::erase_if(spec.points, [&](const PointSpec& point) {
    return *point.time_s <= in_s + kSameTimeS || *point.time_s >= out_s - kSameTimeS;
  });
  spec.points.insert(spec.points.begin(), first);
  spec.points.push_back(last);
  for (PointSpec& point : spec.points) *point.time_s -= in_s;
  if (spec.keep_size) spec.lens.focal_length_mm = rail.sample(Playhead::time(in_s)).lens.focal_length_mm;
  if (has_aim_keys(spec) || has_lens_key(first)) spec.keys = KeyStyle::kSteady;
  spec.closed = false;
  spec.placement = placement;
  return spec;
}

bool has_holds(const RailSpec& spec) {
  return std::any_of(spec.points.begin(), spec.points.end(),
                     [](const PointSpec& point) { return point.hold_s.value_or(0) > 0; });
}

/// Whether a hold has a ramp that no key of the file gives, and so none can scale.
bool has_unwritten_ramps(const RailSpec& spec) {
  const TimingSpec& timing = spec.timing;
  return has_holds(spec) && spec.points.size() > 1 && !spec.points.back().time_s &&
         timing.ease.value_or(Ease::kLinear) == Ease::kLinear &&
         (timing.ramp_in_s.value_or(0) == 0 || timing.ramp_out_s.value_or(0) == 0);
}

}  // namespace

RailSpec trimmed(RailSpec spec, const Rail& rail, double in_s, double out_s) {
  if (in_s == 0 && out_s == rail.duration_s()) return spec;
  if (is_take(spec.points) && has_even_keys(spec.points) && !has_holds(spec) && !spec.aim.look_ahead_m)
    return trimmed_take(std::move(spec), in_s, out_s);
  return picture_of(spec, rail, in_s, out_s);
}

RailSpec retimed(RailSpec spec, const Rail& rail, double before_s, double after_s) {
  if (has_unwritten_ramps(spec)) spec = picture_of(spec, rail, 0, rail.duration_s());
  const auto scale = [&](std::optional<double>& time_s) {
    if (time_s) time_s = *time_s == before_s ? after_s : *time_s * after_s / before_s;
  };
  const double faster = before_s / after_s;
  TimingSpec& timing = spec.timing;
  if (spec.points.size() == 1) {
    if (!has_holds(spec)) timing.duration_s = rail.duration_s();
    spec.points.front().time_s.reset();
  } else if (!spec.points.back().time_s && !timing.duration_s) {
    timing.speed_mps = timing.speed_mps.value_or(1) * faster;
  }
  for (auto* time_s : {&timing.duration_s, &timing.ramp_in_s, &timing.ramp_out_s}) scale(*time_s);
  for (PointSpec& point : spec.points) {
    scale(point.time_s);
    scale(point.hold_s);
    for (auto* velocity : {&point.tangent, &point.tangent_out}) {
      if (*velocity && spec.curve == CurveKind::kTimed) **velocity *= faster;
    }
  }
  if (rail.baked().shake) spec.shake.frequency_hz *= faster;
  return spec;
}

}  // namespace camrail
