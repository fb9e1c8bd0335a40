#include "camrail/motion/take.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/placement.hpp"
#include "camrail/rail/point_keys.hpp"

namespace camrail {
namespace {

using NumberKey = std::optional<double> PointSpec::*;

constexpr std::array<NumberKey, 3> kAngleKeys{&PointSpec::pan_deg, &PointSpec::tilt_deg,
                                              &PointSpec::roll_deg};
constexpr std::array<NumberKey, 3> kOpticKeys{&PointSpec::focal_length_mm, &PointSpec::focus_distance_m,
                                              &PointSpec::f_stop};

glm::dvec4 to_numbers(double value) { return {value, 0, 0, 0}; }
glm::dvec4 to_numbers(const Vec3& value) { return {value, 0}; }
glm::dvec4 to_numbers(const Quat& value) {
  return glm::normalize(glm::dvec4(value.x, value.y, value.z, value.w));
}
void from_numbers(const glm::dvec4& numbers, double& value) { value = numbers.x; }
void from_numbers(const glm::dvec4& numbers, Vec3& value) { value = numbers; }
void from_numbers(const glm::dvec4& numbers, Quat& value) {
  value = glm::normalize(Quat(numbers.w, numbers.x, numbers.y, numbers.z));
}

/// `value_of` gives a pointer to a point's value, or null.
template <typename ValueOf>
void edit_channel(RailSpec& spec, Channel channel, const ValueOf& value_of,
                  const std::function<void(Channel&)>& edit) {
  const auto has_time = [](const PointSpec& point) { return point.time_s.has_value(); };
  const bool timed = std::all_of(spec.points.begin() + 1, spec.points.end(), has_time);
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const auto* value = value_of(spec.points[i]);
    if (value == nullptr) continue;
    const glm::dvec4 numbers = to_numbers(*value);
    const bool flips = channel.kind == Channel::Kind::kQuaternion && !channel.values.empty() &&
                       glm::dot(numbers, channel.values.back()) < 0;
    channel.points.push_back(i);
    channel.times_s.push_back(timed ? spec.points[i].time_s.value_or(0) : static_cast<double>(i));
    channel.values.push_back(flips ? -numbers : numbers);
  }
  if (channel.values.empty()) return;
  if (channel.kind == Channel::Kind::kLens) channel.slight *= channel.values.front().x;
  const std::vector<glm::dvec4> before = channel.values;
  edit(channel);
  const auto by_x = [](const glm::dvec4& a, const glm::dvec4& b) { return a.x < b.x; };
  const auto [least, most] = std::minmax_element(before.begin(), before.end(), by_x);
  for (std::size_t k = 0; k < before.size(); ++k) {
    glm::dvec4& value = channel.values[k];
    // A lens has end stops.
    if (channel.kind == Channel::Kind::kLens) value.x = std::clamp(value.x, least->x, most->x);
    if (value != before[k]) from_numbers(value, *value_of(spec.points[channel.points[k]]));
  }
}

/// Without a head, roll goes by distance, so it cannot change while the camera waits.
void agree_rolls(RailSpec& spec) {
  if (has_aim_key(spec, AimKind::kHead)) return;
  const PointSpec* first = &spec.points.front();
  for (PointSpec& point : spec.points) {
    if (!same_point(position_from(spec.space, first->position), position_from(spec.space, point.position)))
      first = &point;
    if (point.roll_deg && first->roll_deg) point.roll_deg = first->roll_deg;
  }
}

}  // namespace

double gap_within_s(std::span<const double> times_s, double share) {
  std::vector<double> gaps_s(times_s.size());
  std::adjacent_difference(times_s.begin(), times_s.end(), gaps_s.begin());
  const auto found =
      gaps_s.begin() + 1 + static_cast<std::ptrdiff_t>(share * static_cast<double>(gaps_s.size() - 2));
  std::nth_element(gaps_s.begin() + 1, found, gaps_s.end());
  return *found;
}

bool is_take(std::span<const PointSpec> points) {
  constexpr std::size_t kFewest = 6;
  std::vector<double> times_s;
  for (const PointSpec& point : points) {
    if (!point.time_s) return false;
    times_s.push_back(*point.time_s);
  }
  return times_s.size() >= kFewest && gap_within_s(times_s, 0.9) <= kLongestFrameS;
}

bool has_key_beyond(const PointSpec& point, const PointSpec& other) {
  const auto beyond = [&](NumberKey key) { return point.*key && !(other.*key); };
  return (aim_kind(point) != AimKind::kNone && aim_kind(point) != aim_kind(other)) ||
         std::any_of(kAngleKeys.begin(), kAngleKeys.end(), beyond) ||
         std::any_of(kOpticKeys.begin(), kOpticKeys.end(), beyond);
}

bool has_even_keys(std::span<const PointSpec> points) {
  return std::none_of(points.begin(), points.end(), [&](const PointSpec& point) {
    return has_key_beyond(point, points.front()) || has_key_beyond(points.front(), point);
  });
}

PointSpec point_like(const PointSpec& like, const Rail::Baked& rail, double time_s) {
  const Pose pose = rail.unshaken(Playhead::time(time_s));
  const Place place{pose.time_s, pose.distance_m};
  PointSpec point{
      .position = position_in(rail.space, pose.position), .time_s = time_s, .look_along = like.look_along};
  if (like.roll_deg) point.roll_deg = pose.roll_deg;
  if (like.focal_length_mm) point.focal_length_mm = pose.lens.focal_length_mm;
  if (like.focus_distance_m) point.focus_distance_m = pose.lens.focus_distance_m;
  if (like.f_stop) point.f_stop = pose.lens.f_stop;
  if (like.look_at) point.look_at = position_in(rail.space, rail.aim->target(place));
  if (like.orientation) point.orientation = orientation_in(rail.space, pose.orientation);
  if (like.pan_deg) point.pan_deg = rail.head->angles(place).pan_deg;
  if (like.tilt_deg) point.tilt_deg = rail.head->angles(place).tilt_deg;
  return point;
}

PointSpec lens_keys_in(const RailSpec& spec) {
  PointSpec like;
  for (const PointSpec& point : spec.points) {
    for (const NumberKey key : kOpticKeys) like.*key = point.*key ? point.*key : like.*key;
  }
  return like;
}

RailSpec settings_for_samples(const RailSpec& spec) {
  RailSpec settings{.space = spec.space,
                    .curve = CurveKind::kTimed,
                    .closed = spec.closed,
                    .frame = spec.frame,
                    .bank = spec.bank,
                    .aim = spec.aim,
                    .lens = spec.lens,
                    .focus_on_target = spec.focus_on_target,
                    .limits = spec.limits,
                    .keys = KeyStyle::kSteady,
                    .keep_size = spec.keep_size,
                    .shake = spec.shake};
  if (spec.aim.look_at)
    settings.aim.look_at = position_in(spec.space, Placer(spec).position(*spec.aim.look_at));
  return settings;
}

void put_markers(std::span<const Marker> markers, std::span<const double> times_s,
                 std::span<PointSpec> points) {
  constexpr double kTypedS = 1e-6;
  for (const Marker& marker : markers) {
    if (marker.time_s < times_s.front() - kTypedS || marker.time_s > times_s.back() + kTypedS) continue;
    std::size_t i = std::lower_bound(times_s.begin(), times_s.end() - 1, marker.time_s) - times_s.begin();
    if (i > 0 && marker.time_s - times_s[i - 1] < times_s[i] - marker.time_s) --i;
    // A point has one marker.
    while (i + 1 < points.size() && !points[i].marker.empty()) ++i;
    while (i > 0 && !points[i].marker.empty()) --i;
    points[i].marker = marker.name;
  }
}

RailSpec resampled(const RailSpec& spec, const Rail& rail, double gap_s) {
  const Rail::Baked& baked = rail.baked();
  const double steps = std::max(std::ceil(rail.duration_s() / gap_s - 1e-6), 8.0);
  const auto count = static_cast<std::size_t>(steps) + 1;
  checkpoint(count * (sizeof(PointSpec) + sizeof(double)));
  std::vector<double> times_s(count);
  for (std::size_t i = 0; i < count; ++i)
    times_s[i] = maths::lerp(0, rail.duration_s(), static_cast<double>(i) / steps);
  for (const Marker& marker : rail.markers()) {
    const auto nearest = static_cast<std::size_t>(std::round(marker.time_s / rail.duration_s() * steps));
    if (nearest > 0 && nearest + 1 < count) times_s[nearest] = marker.time_s;
  }

  RailSpec take = settings_for_samples(spec);
  PointSpec like = lens_keys_in(spec);
  const auto turns = [](const PointSpec& point) {
    return aim_kind(point) != AimKind::kNone && !point.look_at;
  };
  if (std::any_of(spec.points.begin(), spec.points.end(), turns) || (baked.is_tripod() && !baked.aim)) {
    like.orientation = Quat{};
    if (std::exchange(take.focus_on_target, false)) like.focus_distance_m = 0;
    if (std::exchange(take.keep_size, false)) like.focal_length_mm = 0;
  } else {
    if (has_aim_keys(spec)) like.look_at = Vec3{};
    if (!baked.roll_deg.empty()) like.roll_deg = 0;
  }
  if (take.keep_size)
    take.lens.focal_length_mm = std::exchange(like.focal_length_mm, {}).value_or(spec.lens.focal_length_mm);
  take.points.reserve(count);
  for (const double time_s : times_s) take.points.push_back(point_like(like, baked, time_s));
  // An eased lap, or one that looks along a corner, may not end quite as it began.
  if (take.closed) (take.points.back() = take.points.front()).time_s = times_s.back();
  put_markers(rail.markers(), times_s, take.points);
  agree_rolls(take);
  return take;
}

void edit_channels(RailSpec& spec, const std::function<void(Channel&)>& edit) {
  const Scratch scratch;
  checkpoint(spec.points.size() * 400);
  const auto key = [](auto member) {
    return [member](PointSpec& point) { return point.*member ? &*(point.*member) : nullptr; };
  };
  constexpr double kSlightDeg = 0.1;
  const Channel lengths{Channel::Kind::kLength, 1e-3 * units_per_metre(spec.space)};
  edit_channel(
      spec, lengths, [](PointSpec& point) { return &point.position; }, edit);
  edit_channel(spec, lengths, key(&PointSpec::look_at), edit);
  edit_channel(spec, {Channel::Kind::kQuaternion, kSlightDeg * kRadPerDeg / 2}, key(&PointSpec::orientation),
               edit);
  for (const NumberKey angle : kAngleKeys)
    edit_channel(spec, {Channel::Kind::kAngle, kSlightDeg}, key(angle), edit);
  for (const NumberKey optic : kOpticKeys) edit_channel(spec, {Channel::Kind::kLens, 0.01}, key(optic), edit);
  agree_rolls(spec);
}

}  // namespace camrail
