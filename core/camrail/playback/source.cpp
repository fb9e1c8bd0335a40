#include "camrail/playback/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <tuple>
#include <utility>

#include "camrail/curve/maths.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/playback/shot_aim.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/basis.hpp"

namespace camrail {
namespace {

/// A rail's duration may come from its measured length, so a time that is typed can miss it by a little.
constexpr double kTypedSlackS = 1e-6;

/// A shot may run on round a closed rail.
double latest_time_s(const Rail& rail) { return rail.closed() ? kMaxTimeS : rail.duration_s(); }

/// Gives how much of the shot is left after its own blend. `room_s` is the same for the shot before.
double check_shot(const ShotSpec& shot, std::optional<double> room_s) {
  const Rail& rail = shot.rail.rail;
  const double out_s = shot.out_s.value_or(rail.duration_s());
  check_shot_times(shot);
  if (shot.out_s && out_s > latest_time_s(rail) + kTypedSlackS) {
    throw InvalidInput("out_s", fmt::format("is {}, but the rail ends at {} s", out_s, rail.duration_s()));
  }
  if (shot.in_s >= out_s) {
    throw InvalidInput("in_s",
                       fmt::format("is {}; it must be before the shot's end, {} s", shot.in_s, out_s));
  }
  if (shot.blend_s > 0 && !room_s) throw InvalidInput("blend_s", "must be 0: no shot comes before the first");
  const double length_s = (out_s - shot.in_s) / shot.rate;
  if (shot.rate < 1 && length_s > kMaxTimeS)
    throw InvalidInput("rate",
                       fmt::format("is {}, at which the shot lasts over {:g} s", shot.rate, kMaxTimeS));
  if (shot.blend_s > length_s + kTypedSlackS) {
    throw InvalidInput("blend_s", fmt::format("is {}, but the shot lasts {} s", shot.blend_s, length_s));
  }
  if (room_s && shot.blend_s > *room_s + kTypedSlackS) {
    throw InvalidInput("blend_s",
                       fmt::format("is {}, but the shot before has only {} s that is not in a blend",
                                   shot.blend_s, *room_s));
  }
  return std::max(length_s - shot.blend_s, 0.0);
}

Pose pose_on(const Rail& rail, double time_s, double offset_m, bool shaken = true) noexcept {
  const auto sample = [&](Playhead at) { return shaken ? rail.sample(at) : rail.baked().unshaken(at); };
  const Pose pose = sample(Playhead::time(time_s));
  if (offset_m == 0 || rail.length_m() == 0) return pose;
  // Counting the laps that the time has made keeps the quaternion's sign.
  const double laps = rail.closed() ? std::round((time_s - pose.time_s) / rail.duration_s()) : 0;
  Pose moved = sample(Playhead::distance(laps * rail.length_m() + pose.distance_m + offset_m));
  moved.time_s = pose.time_s;
  return moved;
}

/// Focus moves evenly in 1/distance. What the two lenses share stays exactly as it is.
Lens blended(const Lens& from, const Lens& to, double weight) noexcept {
  const auto mix = [&](double Lens::*value) { return maths::lerp(from.*value, to.*value, weight); };
  const double focus_m = from.focus_distance_m == to.focus_distance_m
                             ? to.focus_distance_m
                             : 1 / maths::lerp(1 / from.focus_distance_m, 1 / to.focus_distance_m, weight);
  return {mix(&Lens::focal_length_mm), focus_m, mix(&Lens::f_stop), mix(&Lens::sensor_width_mm),
          mix(&Lens::sensor_height_mm)};
}

/// `to` with `weight` of the camera, which grows by `weight_per_s`. The quaternions are mixed with the signs
/// that they have: choosing the shorter way at each instant would flip when that way changes.
Pose blended(const Pose& from, Pose to, double weight, double weight_per_s) noexcept {
  const auto mix = [&](const auto& a, const auto& b) { return a * (1 - weight) + b * weight; };
  to.speed_mps = glm::length(mix(from.tangent * from.speed_mps, to.tangent * to.speed_mps) +
                             (to.position - from.position) * weight_per_s);
  to.position = from.position + (to.position - from.position) * weight;
  to.orientation = glm::normalize(mix(from.orientation, to.orientation));
  const Basis basis = basis_of(to.orientation);
  to.tangent = basis.tangent;
  to.up = basis.up;
  to.right = basis.right;
  to.bank_deg = mix(from.bank_deg, to.bank_deg);
  to.roll_deg = mix(from.roll_deg, to.roll_deg);
  to.curvature_per_m = mix(from.curvature_per_m, to.curvature_per_m);
  to.lens = blended(from.lens, to.lens, weight);
  return to;
}

}  // namespace

void check_shot_times(const ShotSpec& shot) {
  check_range(shot.in_s, 0, kMaxTimeS, "in_s");
  check_range(shot.out_s.value_or(0), 0, kMaxTimeS, "out_s");
  check_range(shot.blend_s, 0, kMaxTimeS, "blend_s");
  check_range(shot.rate, 1e-3, 1e3, "rate");
}

void check_shots(std::span<const ShotSpec> shots) {
  check_count(shots.size(), kMaxShots, "shots");
  std::optional<double> room_s;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    room_s = within("shots", i, [&] { return check_shot(shots[i], room_s); });
  }
}

Source::Source(NamedRail rail)
    : name_(std::move(rail.name)),
      revision_(rail.revision),
      space_(rail.rail.space()),
      duration_s_(rail.rail.duration_s()),
      rail_(std::move(rail.rail)),
      owner_(std::move(rail.owner)) {
  const auto on_lap = [&](double lap) { return rail_->sample(Playhead::fraction(lap + 0.5)).orientation; };
  lap_changes_sign_ = rail_->closed() && glm::dot(on_lap(0), on_lap(1)) < 0;
}

Source::Source(std::string name, std::uint64_t revision, Space space, std::vector<ShotSpec> shots)
    : name_(std::move(name)), revision_(revision), space_(space), shots_(std::move(shots)) {
  // Bounds the work of making a sequence, which every edit of its rails repeats.
  std::size_t spare_rows = 200'000;
  double room_s = 0;
  for (std::size_t i = 0; i < shots_.size(); ++i) {
    const ShotSpec& shot = shots_[i];
    const Rail& rail = shot.rail.rail;
    const double out_s = std::min(shot.out_s.value_or(rail.duration_s()), latest_time_s(rail));
    const double in_s = std::min(shot.in_s, out_s);
    const double length_s = (out_s - in_s) / shot.rate;
    const double blend_s = std::min({shot.blend_s, length_s, room_s});
    fits_.push_back({in_s, out_s, length_s, blend_s});
    starts_s_.push_back(i == 0 ? 0 : std::max(duration_s_ - blend_s, starts_s_.back()));
    duration_s_ = starts_s_[i] + length_s;
    room_s = length_s - blend_s;
    if (shot.target) aim_shot(i, spare_rows);
    if (blend_s > 0) {
      // The mix could vanish only at equal weights, so that is where the signs are made to agree.
      const double middle_s = starts_s_[i] + blend_s / 2;
      fits_[i].negated = glm::dot(pose_of_shot(i - 1, middle_s, 0).orientation,
                                  pose_of_shot(i, middle_s, 0).orientation) < 0;
    }
  }
  gather_markers();
}

void Source::aim_shot(std::size_t shot, std::size_t& spare_rows) try {
  Fit& fit = fits_[shot];
  fit.aim = std::make_shared<const ShotAim>(shots_[shot], fit, starts_s_[shot], spare_rows);
  spare_rows -= fit.aim->rows();
} catch (const TableFull&) {
  throw InvalidInput(fmt::format("shots[{}].target", shot),
                     "takes the sequence past some 3,000 turns of following targets; split the sequence");
}

std::vector<RailUse> Source::rails() const {
  std::vector<RailUse> uses;
  for (const ShotSpec& shot : shots_) {
    uses.push_back({shot.rail.name, shot.held, shot.rail.revision});
    if (shot.target) uses.push_back({shot.target->name, false, shot.target->revision});
  }
  std::sort(uses.begin(), uses.end(), [](const RailUse& a, const RailUse& b) {
    return std::tie(a.name, a.held, a.revision) < std::tie(b.name, b.held, b.revision);
  });
  uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
  return uses;
}

const std::string& Source::name() const noexcept { return name_; }
std::uint64_t Source::revision() const noexcept { return revision_; }
Space Source::space() const noexcept { return space_; }
double Source::duration_s() const noexcept { return duration_s_; }
const Rail* Source::rail() const noexcept { return rail_ ? &*rail_ : nullptr; }
std::span<const ShotSpec> Source::shots() const noexcept { return shots_; }
std::span<const double> Source::shot_starts_s() const noexcept { return starts_s_; }

SourcePose Source::sample(double time_s, double offset_m) const noexcept {
  if (rail_) return {pose_on(*rail_, time_s, offset_m)};
  time_s = std::clamp(time_s, 0.0, duration_s_);
  const std::size_t shot = shot_at(time_s);
  ShotPlace place{shot, time_in_shot_s(shot, time_s)};
  Pose pose = pose_of_shot(shot, time_s, offset_m);
  const double blend_s = fits_[shot].blend_s;
  if (const double into_s = std::max(time_s - starts_s_[shot], 0.0); into_s < blend_s) {
    const double x = into_s / blend_s;
    place.weight = std::min(x * x * x * (10 + x * (6 * x - 15)), 1.0);
    pose = blended(pose_of_shot(shot - 1, time_s, offset_m), pose, place.weight,
                   30 * x * x * (1 - x) * (1 - x) / blend_s);
  }
  pose.time_s = time_s;
  pose.fraction = duration_s_ > 0 ? time_s / duration_s_ : 0;
  return {pose, place};
}

std::size_t Source::shot_at(double time_s) const noexcept {
  if (starts_s_.empty()) return 0;
  const auto second = starts_s_.begin() + 1;
  return std::upper_bound(second, starts_s_.end(), time_s + kStartSlackS) - second;
}

std::size_t Source::memory_bytes() const noexcept {
  std::size_t bytes = sizeof(Source) + table_bytes(shots_, fits_, starts_s_, markers_);
  for (const ShotSpec& shot : shots_)
    bytes += shot.rail.name.capacity() + (shot.target ? shot.target->name.capacity() : 0);
  for (const Fit& fit : fits_) bytes += fit.aim ? fit.aim->memory_bytes() : 0;
  for (const Marker& marker : markers_) bytes += marker.name.capacity();
  return bytes;
}

bool Source::same_version(const Source& other) const noexcept {
  const auto same_rail = [](const ShotSpec& a, const ShotSpec& b) {
    return a.rail.revision == b.rail.revision &&
           (!a.target || !b.target || a.target->revision == b.target->revision);
  };
  return this == &other ||
         (revision_ == other.revision_ &&
          std::equal(shots_.begin(), shots_.end(), other.shots_.begin(), other.shots_.end(), same_rail));
}

double Source::time_in_shot_s(std::size_t shot, double time_s) const noexcept {
  const Fit& fit = fits_[shot];
  return std::clamp(fit.in_s + (time_s - starts_s_[shot]) * shots_[shot].rate, fit.in_s, fit.out_s);
}

Pose Source::pose_of_shot(std::size_t shot, double time_s, double offset_m) const noexcept {
  const Fit& fit = fits_[shot];
  Pose pose = pose_on(shots_[shot].rail.rail, time_in_shot_s(shot, time_s), offset_m, !fit.aim);
  if (fit.aim) fit.aim->apply(time_s - starts_s_[shot], offset_m != 0, pose);
  pose.speed_mps *= shots_[shot].rate;
  if (fit.negated) pose.orientation = -pose.orientation;
  return pose;
}

}  // namespace camrail
