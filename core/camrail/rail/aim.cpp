#include "camrail/rail/aim.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_common.hpp>
#include <utility>

#include "camrail/curve/maths.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/rail/placement.hpp"

namespace camrail {
namespace {

Quat turned(const Quat& from, const Vec3& rotation) noexcept {
  const double angle = glm::length(rotation);
  if (angle == 0) return from;
  const auto [sine, cosine] = sine_and_cosine(angle / 2);
  return from * Quat(cosine, rotation * (sine / angle));
}

/// How fast `rotation` changes when the camera turns at `rate` about its own axes.
Vec3 rotation_rate(const Vec3& rotation, const Vec3& rate) {
  const double angle = glm::length(rotation);
  const maths::SineCosine half = maths::sin_cos(angle / 2);
  const double bend = angle < 1e-4 ? 1.0 / 12 : (1 - angle / 2 * half.cosine / half.sine) / (angle * angle);
  const Vec3 across = glm::cross(rotation, rate);
  return rate + across / 2.0 + bend * glm::cross(rotation, across);
}

/// Only a gaze can hand a turn more than three times its mean rate, which could send it the long way round.
Vec3 limited(const Vec3& slope, const Vec3& step) {
  const double most = std::max(3 * glm::length(step), 1.0);
  return glm::length(slope) > most ? glm::normalize(slope) * most : slope;
}

KeyedPath target_path(const RailSpec& spec, const Timing& timing) {
  const Placer placer(spec);
  std::vector<VectorKey> keys;
  if (spec.aim.look_at) keys.push_back({0, placer.position(*spec.aim.look_at)});
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    if (spec.points[i].look_at)
      keys.push_back({timing.arrival_s(i), placer.position(*spec.points[i].look_at)});
  }
  return {std::move(keys), spec.closed ? std::optional(timing.duration_s()) : std::nullopt};
}

void sort_distinct(std::vector<double>& times_s) {
  std::sort(times_s.begin(), times_s.end());
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
}

}  // namespace

Aim::Aim(const RailSpec& spec, const ArcLengthMap& curve, const Timing& timing,
         const PiecewiseCubic& roll_deg)
    : curve_(curve),
      timing_(timing),
      roll_deg_(roll_deg),
      closed_(spec.closed),
      look_ahead_m_(spec.aim.look_ahead_m),
      targets_(target_path(spec, timing)) {
  const std::vector<AimKey> keys = keys_over_a_pass(spec);
  const auto looks = [](const AimKey& key) { return !key.orientation; };
  const std::vector<double> breaks_s =
      std::any_of(keys.begin(), keys.end(), looks) ? sight_breaks_s() : std::vector<double>();
  const Vec3 north = Placer(spec).north();
  nodes_.reserve(keys.size());
  for (auto key = keys.begin(); key != keys.end();) {
    if (key->orientation) {
      nodes_.push_back({key->time_s, *key->orientation});
      ++key;
      continue;
    }
    const auto end = std::find_if_not(key, keys.end(), looks);
    add_gaze(key->time_s, (end - 1)->time_s, breaks_s, closed_ && looks(keys.front()), north);
    key = end;
  }
  join_nodes();
  lap_changes_sign_ = closed_ && glm::dot(nodes_.front().orientation, nodes_.back().orientation) < 0;
  std::vector<double> starts_s;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) starts_s.push_back(nodes_[i].time_s);
  index_ = BucketIndex(std::move(starts_s));
}

/// Two or more keys at increasing times that span the duration. A closed rail's go from its first
/// `orientation` round to the same again, so that no run of targets is cut in two.
std::vector<Aim::AimKey> Aim::keys_over_a_pass(const RailSpec& spec) const {
  const Placer placer(spec);
  const double duration_s = timing_.duration_s();
  std::vector<AimKey> keys;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const PointSpec& point = spec.points[i];
    if (point.orientation) keys.push_back({timing_.arrival_s(i), placer.orientation(*point.orientation)});
    if (point.look_at) keys.push_back({timing_.arrival_s(i)});
  }
  const auto first =
      std::find_if(keys.begin(), keys.end(), [](const AimKey& key) { return key.orientation.has_value(); });
  if (first == keys.end()) return {{0}, {duration_s}};
  if (closed_) {
    for (auto key = keys.begin(); key != first; ++key) key->time_s += duration_s;
    std::rotate(keys.begin(), first, keys.end());
    keys.push_back({keys.front().time_s + duration_s, keys.front().orientation});
  } else {
    keys.insert(keys.begin(), {0, keys.front().orientation});
    keys.push_back({duration_s, keys.back().orientation});
  }
  const auto together = [](const AimKey& a, const AimKey& b) { return a.time_s == b.time_s; };
  keys.erase(std::unique(keys.begin(), keys.end(), together), keys.end());
  return keys;
}

/// The times at which the camera, its timing or its target starts a new polynomial; two laps if closed.
std::vector<double> Aim::sight_breaks_s() const {
  const double length_m = curve_.length_m();
  std::vector<double> breaks_s = timing_.breaks_s();
  const auto add = [&](double distance_m) {
    breaks_s.push_back(timing_.at_distance(distance_m).time_s);
    if (!look_ahead_m_) return;
    double behind_m = distance_m - (closed_ ? std::fmod(*look_ahead_m_, length_m) : *look_ahead_m_);
    if (closed_ && behind_m < 0) behind_m += length_m;
    if (behind_m > 0) breaks_s.push_back(timing_.at_distance(behind_m).time_s);
  };
  const auto spans = curve_.spans();
  for (std::size_t i = 1; i < spans.size(); ++i) {
    if (spans[i].piece != spans[i - 1].piece) add(curve_.span_start(i).distance_m);
  }
  add(length_m);
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    breaks_s.push_back(std::clamp(targets_.start(i), 0.0, timing_.duration_s()));
  }
  for (std::size_t i = closed_ ? breaks_s.size() : 0; i-- > 0;) {
    breaks_s.push_back(breaks_s[i] + timing_.duration_s());
  }
  sort_distinct(breaks_s);
  return breaks_s;
}

void Aim::add_gaze(double from_s, double to_s, std::span<const double> breaks_s, bool repeats,
                   const Vec3& north) {
  std::vector<double> own_s{from_s};
  for (auto next = std::upper_bound(breaks_s.begin(), breaks_s.end(), from_s);
       next != breaks_s.end() && *next < to_s; ++next) {
    own_s.push_back(*next);
  }
  own_s.push_back(to_s);
  const auto gaze = static_cast<std::uint32_t>(gazes_.size());
  gazes_.emplace_back([this](double time_s) { return sight(time_s); }, own_s, repeats, north);
  if (to_s > from_s) nodes_.push_back({from_s, gaze_at(gaze, from_s), {}, gaze});
  nodes_.push_back({to_s, gaze_at(gaze, to_s)});
  // A lone target between orientations is just another of them.
  if (to_s == from_s) gazes_.pop_back();
}

/// Fits the turns, and gives each node the sign that the one before it arrives with.
void Aim::join_nodes() {
  std::vector<Vec3> steps;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    steps.push_back(rotation_between(nodes_[i].orientation, nodes_[i + 1].orientation));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Node& node = nodes_[i];
    Node& next = nodes_[i + 1];
    if (node.gaze == kNoGaze) {
      const Vec3& step = steps[i];
      const double duration_s = next.time_s - node.time_s;
      node.turn = Segment{{},
                          step,
                          limited(rate_at(i, steps) * duration_s, step),
                          rotation_rate(step, limited(rate_at(i + 1, steps) * duration_s, step))}
                      .cubic();
      next.sign = glm::dot(turned(node.orientation, step), next.orientation) < 0 ? -1 : 1;
    } else {
      next.sign = node.sign;
    }
    next.orientation *= double{next.sign};
  }
}

/// The rate of turn at a node, about the camera's own axes. `steps` holds the rotation after each node.
Vec3 Aim::rate_at(std::size_t node, std::span<const Vec3> steps) const {
  const std::size_t before = (node + steps.size() - 1) % steps.size();
  const std::size_t after = node % steps.size();
  const bool at_end = !closed_ && after == 0;
  const auto duration_s = [&](std::size_t i) { return nodes_[i + 1].time_s - nodes_[i].time_s; };
  if (at_end) return {};
  for (const std::size_t side : {before, after}) {
    const std::uint32_t gaze = nodes_[side].gaze;
    if (gaze == kNoGaze) continue;
    constexpr double kProbeS = 1e-6;
    const double time_s = nodes_[node].time_s;
    const double inside_s = time_s + std::min(kProbeS, duration_s(side)) * (side == after ? 1 : -1);
    if (inside_s == time_s) return {};
    return rotation_between(gaze_at(gaze, time_s), gaze_at(gaze, inside_s)) / (inside_s - time_s);
  }
  return steady_velocity(steps[before] / duration_s(before), steps[after] / duration_s(after),
                         duration_s(after) / (duration_s(before) + duration_s(after)));
}

double Aim::on_lap_s(double time_s) const noexcept {
  const double duration_s = timing_.duration_s();
  return std::clamp(closed_ && time_s > duration_s ? time_s - duration_s : time_s, 0.0, duration_s);
}

Vec3 Aim::target(double time_s, double distance_m) const noexcept {
  if (!look_ahead_m_) return targets_.at(time_s);
  const double ahead_m = distance_m + *look_ahead_m_;
  const CurvePoint point = curve_.locate(closed_ ? std::fmod(ahead_m, curve_.length_m()) : ahead_m);
  if (closed_ || ahead_m <= curve_.length_m()) return curve_.position(point);
  return curve_.position(point) + curve_.motion(point).tangent * (ahead_m - curve_.length_m());
}

Vec3 Aim::sight(double time_s) const noexcept {
  const Progress now = timing_.at_time(on_lap_s(time_s));
  return target(now.time_s, now.distance_m) - curve_.position(curve_.locate(now.distance_m));
}

Quat Aim::gaze_at(std::uint32_t gaze, double time_s) const noexcept {
  const double roll_deg = roll_deg_.at(timing_.at_time(on_lap_s(time_s)).distance_m);
  return gazes_[gaze].at(time_s, sight(time_s), roll_deg * kRadPerDeg);
}

Quat Aim::orientation(const Pose& pose) const noexcept {
  const bool next_lap = pose.time_s < nodes_.front().time_s;
  const double time_s = next_lap ? pose.time_s + timing_.duration_s() : pose.time_s;
  const double sign = next_lap && lap_changes_sign_ ? -1 : 1;
  const std::size_t i = index_.find(time_s);
  const Node& node = nodes_[i];
  if (node.gaze != kNoGaze) {
    const Vec3 seen = target(pose.time_s, pose.distance_m) - pose.position;
    return gazes_[node.gaze].at(time_s, seen, pose.roll_deg * kRadPerDeg) * (sign * node.sign);
  }
  const double share = (time_s - node.time_s) / (nodes_[i + 1].time_s - node.time_s);
  return turned(node.orientation, node.turn.at(std::min(share, 1.0))) * sign;
}

std::vector<double> Aim::breaks_s() const {
  std::vector<double> breaks_s{0, timing_.duration_s()};
  for (const Node& node : nodes_) breaks_s.push_back(node.time_s);
  for (const Gaze& gaze : gazes_) gaze.append_breaks(breaks_s);
  for (double& time_s : breaks_s) time_s = on_lap_s(time_s);
  sort_distinct(breaks_s);
  return breaks_s;
}

std::size_t Aim::memory_bytes() const noexcept {
  std::size_t bytes = targets_.memory_bytes() + table_bytes(gazes_, nodes_) + index_.memory_bytes();
  for (const Gaze& gaze : gazes_) bytes += gaze.memory_bytes();
  return bytes;
}

}  // namespace camrail
