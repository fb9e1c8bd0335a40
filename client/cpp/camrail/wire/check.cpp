#include "camrail/wire/check.hpp"

#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/motion/motion_check.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

/// In the order of `Quantity`.
constexpr std::array<v1::Quantity, kQuantities> kQuantityWords{
    v1::QUANTITY_SPEED_MPS, v1::QUANTITY_ACCEL_MPS2, v1::QUANTITY_JERK_MPS3, v1::QUANTITY_TURN_RATE_DPS};

template <typename Message>
void write_place(const Place& place, Message& out) {
  out.set_time_s(place.time_s);
  out.set_distance_m(place.distance_m);
}

void write_peak(v1::Quantity quantity, const Peak& peak, v1::Peak& out) {
  out.set_quantity(quantity);
  out.set_value(peak.value);
  write_place(peak.place, out);
  for (const Place& place : peak.unbounded_at) write_place(place, *out.add_unbounded_at());
  out.set_unbounded_count(peak.unbounded_count);
}

void write_breach(const Breach& breach, v1::Breach& out) {
  out.set_quantity(kQuantityWords[static_cast<std::size_t>(breach.quantity)]);
  out.set_limit(breach.limit);
  write_place(breach.from, *out.mutable_from());
  write_place(breach.to, *out.mutable_to());
  if (std::isfinite(breach.value)) out.set_value(breach.value);
  write_place(breach.worst, *out.mutable_worst());
}

v1::CheckRailResponse to_response(const MotionReport& report, std::uint64_t revision) {
  v1::CheckRailResponse out;
  out.set_revision(revision);
  for (std::size_t i = 0; i < kQuantities; ++i)
    write_peak(kQuantityWords[i], report.peaks[i], *out.add_peaks());
  for (const Breach& breach : report.breaches) write_breach(breach, *out.add_breaches());
  out.set_breach_count(report.breach_count);
  for (const BlendReport& blend : report.blends) {
    v1::BlendPeaks& written = *out.add_blends();
    written.set_shot(blend.shot);
    written.set_from_s(blend.from_s);
    written.set_to_s(blend.to_s);
    for (std::size_t i = 0; i < kQuantities; ++i) {
      Peak peak = blend.peaks[i];
      peak.unbounded_at.resize(std::min<std::size_t>(peak.unbounded_at.size(), 1));
      write_peak(kQuantityWords[i], peak, *written.add_peaks());
    }
  }
  return out;
}

}  // namespace

v1::CheckRailResponse check_rail(const Source& sequence) {
  return to_response(check_motion(sequence), sequence.revision());
}

v1::CheckRailResponse check_rail(const Source& source, const v1::PlaybackSettings& played) {
  const PlayedStretch stretch{played.in_s(), played.has_out_s() ? played.out_s() : kInfinity,
                              played.has_rate() ? std::abs(played.rate()) : 1};
  if (stretch.speed == 0) throw InvalidInput("played.rate", "is 0, so nothing plays");
  return to_response(check_motion(source, stretch), source.revision());
}

v1::CheckRailResponse check_rail(const BakedRail& baked) {
  const MotionReport report = check_motion(baked.rail);
  v1::CheckRailResponse out = to_response(report, baked.revision());
  checkpoint(baked.points.size() * sizeof(PointSpec));
  if (const auto duration_s = shortest_duration_s(to_spec(baked.source()), baked.rail, report)) {
    out.set_shortest_duration_s(*duration_s);
  }
  return out;
}

}  // namespace camrail
