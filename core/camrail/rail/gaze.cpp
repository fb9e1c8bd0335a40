#include "camrail/rail/gaze.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/maths.hpp"
#include "camrail/curve/spline.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

/// Over a leg, the line of sight differs from its middle value by no more than this share of it.
constexpr double kLegSpread = 0.15;
/// Between two breaks the line of sight is close to a cubic, so this many steps see all that it does.
constexpr std::size_t kSteps = 6;
/// Halving further would reach the rounding of a time.
constexpr int kMaxDepth = 48;

bool is_steep(const Vec3& sight) { return sight.z * sight.z > kSteepSineSquared * glm::dot(sight, sight); }

/// The area of a small triangle on the unit sphere, signed as a `Twist`.
double area_rad(const Vec3& a, const Vec3& b, const Vec3& c) {
  return 2 * glm::dot(a, glm::cross(b, c)) / (1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
}

/// The direction of `sight`, or the unit `near` where rounding has left it none close to that.
Vec3 direction_near(const Vec3& sight, const Vec3& near) {
  const double size = glm::length(sight);
  return size > 0 && glm::dot(sight, near) > size / 2 ? sight / size : near;
}

}  // namespace

Gaze::Gaze(Sight sight, std::span<const double> breaks_s, bool closed, const Vec3& north,
           std::size_t most_rows)
    : sight_(std::move(sight)), end_s_(breaks_s.back()), most_rows_(most_rows) {
  for (std::size_t i = 0; i + 1 < breaks_s.size(); ++i) cut(breaks_s[i], breaks_s[i + 1], 0);
  legs_.shrink_to_fit();
  point_blind_legs(north);
  if (std::none_of(legs_.begin(), legs_.end(), [](const Leg& leg) { return leg.stretch == kLevel; })) {
    legs_[0].orientation = orientation_of(level_basis(basis_of(legs_[0].orientation).tangent, north));
    bake_all_steep(closed);
  } else {
    for (std::size_t i = 0; i < legs_.size(); ++i) {
      const bool after_level =
          i > 0 ? legs_[i - 1].stretch == kLevel : !closed || legs_.back().stretch == kLevel;
      if (after_level && legs_[i].stretch != kLevel) bake_steep_run(i, closed);
    }
  }
  align_signs();
  std::vector<double> starts_s;
  append_breaks(starts_s);
  index_ = BucketIndex(std::move(starts_s));
}

void Gaze::cut(double from_s, double to_s, int depth) {
  std::array<double, kSteps + 1> times_s{};
  std::array<Vec3, kSteps + 1> sights{};
  for (std::size_t i = 0; i <= kSteps; ++i) {
    times_s[i] = maths::lerp(from_s, to_s, static_cast<double>(i) / kSteps);
    sights[i] = sight_(times_s[i]);
  }
  const auto all_within = [&](const Vec3& centre, double radius) {
    return std::all_of(sights.begin(), sights.end(),
                       [&](const Vec3& v) { return glm::distance(v, centre) <= radius; });
  };
  if (all_within({}, kSamePointM)) return add_leg(from_s, {0, 1, 0}, false, true);
  const double middle_s = times_s[kSteps / 2];
  if (!all_within(sights[kSteps / 2], kLegSpread * glm::length(sights[kSteps / 2]))) {
    if (depth == kMaxDepth || middle_s <= from_s || middle_s >= to_s) {
      return add_leg(from_s, {0, 1, 0}, false, true);
    }
    cut(from_s, middle_s, depth + 1);
    return cut(middle_s, to_s, depth + 1);
  }
  add_leg(from_s, sights[0], is_steep(sights[0]), false);
  for (std::size_t i = 0; i < kSteps; ++i) {
    const bool steep = is_steep(sights[i + 1]);
    if (steep == is_steep(sights[i])) continue;
    double before_s = times_s[i];
    double after_s = times_s[i + 1];
    for (int bit = 0; bit < kMaxDepth; ++bit) {
      const double time_s = (before_s + after_s) / 2;
      (is_steep(sight_(time_s)) == steep ? after_s : before_s) = time_s;
    }
    add_leg(after_s, direction_near(sight_(after_s), glm::normalize(sights[i])), steep, false);
  }
}

void Gaze::add_leg(double start_s, const Vec3& sight, bool steep, bool blind) {
  if (legs_.size() >= most_rows_) throw TableFull();
  checkpoint(kBytesPerGazeLeg);
  legs_.push_back({orientation_of(level_basis(glm::normalize(sight))), start_s, steep ? 0 : kLevel, blind});
}

/// A blind leg goes on from the leg before it or, at the start, takes after the first that sees.
void Gaze::point_blind_legs(const Vec3& north) {
  const auto seeing = std::find_if(legs_.begin(), legs_.end(), [](const Leg& leg) { return !leg.blind; });
  const Leg first = seeing != legs_.end() ? *seeing : Leg{orientation_of(level_basis(north)), 0, kLevel};
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    Leg& leg = legs_[i];
    if (!leg.blind) continue;
    leg.orientation =
        i > 0 ? unrolled(legs_[i - 1], leg.start_s, sight_(leg.start_s)).orientation : first.orientation;
    leg.stretch = i > 0 ? legs_[i - 1].stretch : first.stretch;
  }
}

/// Starts a leg by the smallest rotation of `entering`, and gives the rotation-minimizing frame at its end.
Basis Gaze::carry_through(std::size_t leg, const Basis& entering) {
  Quat& orientation = legs_[leg].orientation;
  orientation = orientation_of(turned_to(entering, glm::normalize(basis_of(orientation).tangent)));
  return unrolled(legs_[leg], end_s(leg), sight_(end_s(leg))).basis;
}

void Gaze::bake_all_steep(bool closed) {
  const Basis first = basis_of(legs_[0].orientation);
  Basis basis = first;
  for (std::size_t i = 0; i < legs_.size(); ++i) basis = carry_through(i, basis);
  const double leftover_rad = closed ? roll_to_rad(turned_to(basis, first.tangent), first.up) : 0;
  stretches_.push_back({legs_[0].start_s, end_s_ - legs_[0].start_s, 0, leftover_rad, false});
}

/// Carries the frame from leg `first` to the next level leg, across the seam if need be.
void Gaze::bake_steep_run(std::size_t first, bool closed) {
  const std::size_t count = legs_.size();
  const bool open_start = !closed && first == 0;
  const std::size_t before = (first + count - 1) % count;
  Basis basis = open_start ? basis_of(legs_[0].orientation)
                           : unrolled(legs_[before], end_s(before), sight_(end_s(before))).basis;
  std::size_t end = first;
  for (; (closed || end < count) && legs_[end % count].stretch != kLevel; ++end) {
    basis = carry_through(end % count, basis);
    // Past the seam, a leg takes a copy of the stretch that starts a lap earlier.
    legs_[end % count].stretch = static_cast<std::uint32_t>(stretches_.size() + end / count);
  }
  const double lap_s = end_s_ - legs_[0].start_s;
  Stretch stretch{legs_[first].start_s, 0, 0, 0, true};
  if (closed || end < count) {
    const Leg& exit = legs_[end % count];
    stretch.arrive(basis, basis_of(exit.orientation), exit.start_s + (end >= count ? lap_s : 0), open_start);
  }
  stretches_.push_back(stretch);
  stretch.start -= lap_s;
  if (end > count) stretches_.push_back(stretch);
}

void Gaze::align_signs() {
  for (std::size_t i = 1; i < legs_.size(); ++i) {
    Leg& leg = legs_[i];
    const Vec3 sight = sight_(leg.start_s);
    if (glm::dot(in_leg(legs_[i - 1], leg.start_s, sight, 0), in_leg(leg, leg.start_s, sight, 0)) < 0) {
      leg.orientation = -leg.orientation;
    }
  }
}

/// The level or rotation-minimizing frame, before its stretch's roll.
Attitude Gaze::unrolled(const Leg& leg, double time_s, const Vec3& sight) const noexcept {
  const Basis start = basis_of(leg.orientation);
  if (leg.blind) return {start, leg.orientation};
  const Vec3& first = start.tangent;
  const Vec3 ahead = direction_near(sight, first);
  const Basis basis = leg.stretch == kLevel ? level_basis(ahead) : turned_to(start, ahead);
  const Attitude attitude{basis, orientation_near(basis, leg.orientation)};
  if (leg.stretch == kLevel) return attitude;
  // The twist is the area between the line of sight's path and its chord. Each halving of an inscribed
  // polygon's sides adds a quarter of what the last one did, so the rest of the series is known.
  const auto on_way = [&](double share) {
    return direction_near(sight_(maths::lerp(leg.start_s, time_s, share)), first);
  };
  const Vec3 middle = on_way(0.5);
  const double halved_rad = area_rad(first, on_way(0.25), middle) + area_rad(middle, on_way(0.75), ahead);
  return rolled(attitude, area_rad(first, middle, ahead) + halved_rad * 4 / 3);
}

[[gnu::noinline]] Quat Gaze::in_leg(const Leg& leg, double time_s, const Vec3& sight,
                                    double lean_rad) const noexcept {
  const double roll_rad = leg.stretch == kLevel ? 0 : stretches_[leg.stretch].roll_rad(time_s);
  return rolled(unrolled(leg, time_s, sight), roll_rad + lean_rad).orientation;
}

[[gnu::flatten]] Quat Gaze::at(double time_s, const Vec3& sight, double lean_rad) const noexcept {
  const Leg& leg = legs_[index_.find(time_s)];
  if (leg.stretch == kLevel && !leg.blind) [[likely]] {
    const double size = glm::length(sight);
    const Quat& q = leg.orientation;
    const Vec3 first{-2 * (q.x * q.z + q.w * q.y), 2 * (q.w * q.x - q.y * q.z),
                     2 * (q.x * q.x + q.y * q.y) - 1};
    if (glm::dot(sight, first) > size / 2 && std::abs(sight.z) < 0.99 * size) [[likely]] {
      return rolled(level_attitude({.ahead = sight, .ahead_size = size}, q), lean_rad).orientation;
    }
  }
  return in_leg(leg, time_s, sight, lean_rad);
}

void Gaze::append_breaks(std::vector<double>& breaks_s) const {
  for (const Leg& leg : legs_) breaks_s.push_back(leg.start_s);
}

std::size_t Gaze::memory_bytes() const noexcept {
  return table_bytes(legs_, stretches_) + index_.memory_bytes();
}

}  // namespace camrail
