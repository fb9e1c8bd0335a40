#include "camrail/rail/aim.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/table.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/placement.hpp"

namespace camrail {
namespace {

/// How fast `rotation` changes when the camera turns at `rate` about its own axes.
Vec3 rotation_rate(const Vec3& rotation, const Vec3& rate) {
  const double angle = glm::length(rotation);
  const maths::SineCosine half = maths::sin_cos(angle / 2);
  const double bend = angle < 1e-4 ? 1.0 / 12 : (1 - angle / 2 * half.cosine / half.sine) / (angle * angle);
  const Vec3 across = glm::cross(rotation, rate);
  return rate + across / 2.0 + bend * glm::cross(rotation, across);
}

/// Only a run can hand a turn more than three times its mean rate, which could send it the long way round.
Vec3 limited(const Vec3& slope, const Vec3& step) {
  const double most = std::max(3 * glm::length(step), 1.0);
  return glm::length(slope) > most ? glm::normalize(slope) * most : slope;
}

KeyCurve<Vec3> target_path(const RailSpec& spec, const Timing& timing) {
  const Placer placer(spec);
  std::vector<Key<Vec3>> keys = keys_of(spec, timing, &PointSpec::look_at);
  if (spec.aim.look_at) keys.push_back({{}, *spec.aim.look_at});
  for (Key<Vec3>& key : keys) key.value = placer.position(key.value);
  return {std::move(keys), pass_of(spec, timing)};
}

Place a_lap_later(Place place, const KeyPass& pass) {
  return {place.time_s + pass.end.time_s, place.distance_m + pass.end.distance_m};
}

}  // namespace

Aim::Aim(const RailSpec& spec, const Rail::Baked& rail)
    : rail_(rail),
      pass_(pass_of(spec, rail.timing)),
      look_ahead_m_(spec.aim.look_ahead_m),
      targets_(target_path(spec, rail.timing)) {
  const std::vector<Node> keys = keys_over_a_pass(spec);
  std::vector<double> breaks_s;
  if (look_ahead_m_ || !targets_.empty()) {
    breaks_s = sight_breaks_s();
    if (pass_.style != KeyStyle::kEased) {
      swerves_ = Swerves([this](double time_s) { return sight(time_s); }, breaks_s, pass_.closed, rail.north);
      swerves_.append_breaks(breaks_s);
      sort_distinct(breaks_s);
    }
  }
  nodes_.reserve(keys.size());
  for (auto key = keys.begin(); key != keys.end();) {
    if (key->kind == AimKind::kOrientation) {
      nodes_.push_back(*key++);
    } else if (key->kind == AimKind::kNone) {
      nodes_.push_back({(key++)->place, nodes_.front().orientation});
    } else {
      const auto end =
          std::find_if(key, keys.end(), [&](const Node& other) { return other.kind != key->kind; });
      add_run(*key, (end - 1)->place, breaks_s, pass_.closed && end == keys.end(), rail.north);
      key = end;
    }
  }
  join_nodes();
  lap_changes_sign_ = pass_.closed && glm::dot(nodes_.front().orientation, nodes_.back().orientation) < 0;
  std::vector<double> starts_s;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) starts_s.push_back(nodes_[i].place.time_s);
  index_ = BucketIndex(std::move(starts_s));
}

/// Two or more keys at increasing times that span the duration. So that no run is cut in two, a closed rail's
/// go from its first `orientation`, or else the start of a run, round to a key of no kind that repeats it.
std::vector<Aim::Node> Aim::keys_over_a_pass(const RailSpec& spec) const {
  const Placer placer(spec);
  std::vector<Node> keys;
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const PointSpec& point = spec.points[i];
    if (aim_kind(point) == AimKind::kNone) continue;
    keys.push_back({.place = rail_.timing.arrival(i), .kind = aim_kind(point)});
    if (point.orientation) keys.back().orientation = placer.orientation(*point.orientation);
  }
  const AimKind last_kind = keys.empty() ? AimKind::kTarget : keys.back().kind;
  auto first = std::find_if(keys.begin(), keys.end(),
                            [](const Node& key) { return key.kind == AimKind::kOrientation; });
  if (first == keys.end())
    first = std::find_if(keys.begin(), keys.end(), [&](const Node& key) { return key.kind != last_kind; });
  if (first == keys.end()) return {{.kind = last_kind}, {.place = pass_.end, .kind = last_kind}};
  if (pass_.closed) {
    for (auto key = keys.begin(); key != first; ++key) key->place = a_lap_later(key->place, pass_);
    std::rotate(keys.begin(), first, keys.end());
    keys.push_back({.place = a_lap_later(keys.front().place, pass_), .kind = AimKind::kNone});
  } else {
    keys.insert(keys.begin(), {{}, keys.front().orientation, keys.front().kind});
    keys.push_back({pass_.end, keys.back().orientation, last_kind});
  }
  const auto together = [](const Node& a, const Node& b) { return a.place.time_s == b.place.time_s; };
  keys.erase(std::unique(keys.begin(), keys.end(), together), keys.end());
  return keys;
}

/// The times at which the camera, its timing or its target starts a new polynomial; two laps if closed.
std::vector<double> Aim::sight_breaks_s() const {
  const Timing& timing = rail_.timing;
  const double duration_s = pass_.end.time_s;
  const double length_m = pass_.end.distance_m;
  std::vector<double> breaks_s = timing.breaks_s();
  const auto add = [&](double distance_m) {
    breaks_s.push_back(timing.at_distance(distance_m).time_s);
    if (!look_ahead_m_) return;
    double behind_m = distance_m - (pass_.closed ? std::fmod(*look_ahead_m_, length_m) : *look_ahead_m_);
    if (pass_.closed && behind_m < 0) behind_m += length_m;
    if (behind_m > 0) breaks_s.push_back(timing.at_distance(behind_m).time_s);
  };
  const auto spans = rail_.curve.spans();
  for (std::size_t i = 1; i < spans.size(); ++i) {
    if (spans[i].piece != spans[i - 1].piece) add(rail_.curve.span_start(i).distance_m);
  }
  add(length_m);
  targets_.append_breaks(breaks_s);
  for (double& time_s : breaks_s) time_s = std::clamp(time_s, 0.0, duration_s);
  for (std::size_t i = pass_.closed ? breaks_s.size() : 0; i-- > 0;)
    breaks_s.push_back(breaks_s[i] + duration_s);
  sort_distinct(breaks_s);
  return breaks_s;
}

void Aim::add_run(Node first, Place last, std::span<const double> breaks_s, bool repeats, const Vec3& north) {
  const double from_s = first.place.time_s;
  if (first.kind == AimKind::kTarget) {
    std::vector<double> own_s{from_s};
    for (auto next = std::upper_bound(breaks_s.begin(), breaks_s.end(), from_s);
         next != breaks_s.end() && *next < last.time_s; ++next) {
      own_s.push_back(*next);
    }
    own_s.push_back(last.time_s);
    first.gaze = static_cast<std::uint32_t>(gazes_.size());
    gazes_.emplace_back([this](double time_s) { return sight(time_s); }, own_s, repeats, north);
  }
  first.orientation = in_run(first, from_s);
  if (last.time_s > from_s) nodes_.push_back(first);
  nodes_.push_back({last, in_run(first, last.time_s)});
  // A lone key between others is just an orientation.
  if (last.time_s == from_s && first.kind == AimKind::kTarget) gazes_.pop_back();
}

/// Fits the turns, and gives each node the sign that the one before it arrives with.
void Aim::join_nodes() {
  std::vector<Vec3> rotations;
  std::vector<KeyStep<Vec3>> steps;
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    const KeyGap gap(pass_, nodes_[i].place, nodes_[i + 1].place);
    rotations.push_back(rotation_between(nodes_[i].orientation, nodes_[i + 1].orientation));
    steps.push_back({gap, rotations.back() / gap.width});
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Node& node = nodes_[i];
    Node& next = nodes_[i + 1];
    if (node.kind == AimKind::kOrientation) {
      const Vec3& step = rotations[i];
      const auto slope = [&](bool leaving) {
        return limited(rate_at(i, leaving, steps) * steps[i].gap.width, step);
      };
      node.turn = Segment{{}, step, slope(true), rotation_rate(step, slope(false))}.cubic();
      next.sign = glm::dot(turned(node.orientation, step), next.orientation) < 0 ? -1 : 1;
    } else {
      next.sign = node.sign;
    }
    next.orientation *= double{next.sign};
  }
}

/// The rate at the start or the end of a turn, about the camera's own axes, by what its gap counts.
Vec3 Aim::rate_at(std::size_t turn, bool leaving, std::span<const KeyStep<Vec3>> steps) const {
  const std::size_t other = (turn + (leaving ? steps.size() - 1 : 1)) % steps.size();
  const Place place = nodes_[leaving ? turn : turn + 1].place;
  if (!pass_.closed && (leaving ? turn : other) == 0)
    return key_slope<Vec3>(pass_, place, leaving, steps[turn], nullptr);
  const Node& run = nodes_[other];
  if (run.kind == AimKind::kOrientation) return key_slope(pass_, place, leaving, steps[turn], &steps[other]);

  constexpr double kProbeS = 1e-6;
  const double probe_s = std::min(kProbeS, nodes_[other + 1].place.time_s - run.place.time_s);
  const double time_s = nodes_[leaving ? other + 1 : other].place.time_s;
  const double inside_s = time_s + (leaving ? -probe_s : probe_s);
  if (inside_s == time_s) return {};
  const Vec3 rate = rotation_between(in_run(run, time_s), in_run(run, inside_s)) / (inside_s - time_s);
  if (!steps[turn].gap.by_distance) return rate;
  // Where the camera is at rest, any slope joins on smoothly.
  constexpr double kAtRestMps = 1e-3;
  const double speed_mps = rail_.timing.at_time(on_lap_s(inside_s)).speed_mps;
  return speed_mps > kAtRestMps ? rate / speed_mps : steps[turn].slope;
}

double Aim::on_lap_s(double time_s) const noexcept {
  const double duration_s = pass_.end.time_s;
  return std::clamp(pass_.closed && time_s > duration_s ? time_s - duration_s : time_s, 0.0, duration_s);
}

Vec3 Aim::ahead_of(double distance_m) const noexcept {
  const ArcLengthMap& curve = rail_.curve;
  const double ahead_m = distance_m + *look_ahead_m_;
  const CurvePoint point = curve.locate(pass_.closed ? std::fmod(ahead_m, curve.length_m()) : ahead_m);
  if (pass_.closed || ahead_m <= curve.length_m()) return curve.position(point);
  return curve.position(point) + curve.motion(point).tangent * (ahead_m - curve.length_m());
}

Vec3 Aim::sight(double time_s) const noexcept {
  const auto [point, now] = rail_.timing.locate(on_lap_s(time_s));
  return swerves_.bend(time_s, target(now.place()) - rail_.curve.position(point));
}

Quat Aim::in_run(const Node& run, double time_s) const noexcept {
  return in_run(run, rail_.unaimed(Playhead::time(on_lap_s(time_s))),
                pass_.closed && time_s > pass_.end.time_s);
}

Quat Aim::in_run(const Node& run, const Pose& pose, bool next_lap) const noexcept {
  const Place place{pose.time_s, pose.distance_m};
  if (run.kind == AimKind::kTarget) {
    const double time_s = next_lap ? pose.time_s + pass_.end.time_s : pose.time_s;
    return gazes_[run.gaze].at(time_s, swerves_.bend(time_s, target(place) - pose.position),
                               pose.roll_deg * kRadPerDeg);
  }
  if (run.kind == AimKind::kHead)
    return rail_.head->orientation(place) * (next_lap && rail_.head->lap_changes_sign() ? -1.0 : 1.0);
  return next_lap && rail_.frame.lap_changes_sign() ? -pose.orientation : pose.orientation;
}

Quat Aim::orientation(const Pose& pose) const noexcept {
  const bool next_lap = pose.time_s < nodes_.front().place.time_s;
  Place place{pose.time_s, pose.distance_m};
  if (next_lap) place = a_lap_later(place, pass_);
  const double sign = next_lap && lap_changes_sign_ ? -1 : 1;
  const std::size_t i = nodes_.size() == 2 ? 0 : index_.find(place.time_s);
  const Node& node = nodes_[i];
  if (node.kind != AimKind::kOrientation) return in_run(node, pose, next_lap) * (sign * node.sign);
  const KeyGap gap(pass_, node.place, nodes_[i + 1].place);
  return turned(node.orientation, node.turn.at(std::min(gap.since(place) / gap.width, 1.0))) * sign;
}

void Aim::append_breaks(std::vector<double>& breaks_s) const {
  const std::size_t first = breaks_s.size();
  for (const Node& node : nodes_) breaks_s.push_back(node.place.time_s);
  for (const Gaze& gaze : gazes_) gaze.append_breaks(breaks_s);
  if (rail_.head) rail_.head->append_breaks(breaks_s);
  for (std::size_t i = first; i < breaks_s.size(); ++i) breaks_s[i] = on_lap_s(breaks_s[i]);
}

std::size_t Aim::memory_bytes() const noexcept {
  std::size_t bytes =
      targets_.memory_bytes() + swerves_.memory_bytes() + table_bytes(gazes_, nodes_) + index_.memory_bytes();
  for (const Gaze& gaze : gazes_) bytes += gaze.memory_bytes();
  return bytes;
}

}  // namespace camrail
