#include "camrail/rail/base_frame.hpp"

#include <algorithm>
#include <optional>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

/// sin 49°: a span whose middle is flatter than this cannot reach 70° (see `kSpanSpread`).
constexpr double kNeverSteepSine = 0.7547;

/// Positive where the heading is steep, by the parameter less `origin`.
Polynomial<5> steepness(const Heading& heading, double origin) {
  const auto form = [](const Vec3& a, const Vec3& b) {
    return a.z * b.z - kSteepSineSquared * glm::dot(a, b);
  };
  const Vec3 a = heading.at(origin);
  const Vec3 b = heading.derivative(origin);
  const Vec3& c = heading.h2;
  return {form(a, a), 2 * form(a, b), form(b, b) + 2 * form(a, c), 2 * form(b, c), form(c, c)};
}

/// Along the binormal, or nothing on a straight. At an inflection, the limit from ahead (`side` 1) or behind.
std::optional<Vec3> binormal(const Heading& heading, double u, double side) {
  constexpr double kStraightRad = 1e-8;
  const Vec3 ahead = heading.at(u);
  for (const Vec3& change : {heading.derivative(u), side * heading.h2}) {
    const Vec3 normal = glm::cross(ahead, change);
    if (glm::length(normal) >
        kStraightRad * glm::length(ahead) * (glm::length(ahead) + glm::length(change))) {
      return normal;
    }
  }
  return std::nullopt;
}

/// A cubic's torsion keeps its sign, which says the way that the binormal went round to reach `angle_rad`.
double along_torsion_rad(const Heading& heading, double angle_rad) {
  constexpr double kSlackRad = 0.5;
  const double way = glm::dot(glm::cross(heading.h0, heading.h1), heading.h2) < 0 ? -1 : 1;
  return way * angle_rad < -kSlackRad ? angle_rad + way * 2 * std::numbers::pi : angle_rad;
}

}  // namespace

BaseFrame::BaseFrame(const ArcLengthMap& curve, FrameKind kind, bool closed, const Vec3& north)
    : curve_(curve), kind_(kind), north_(north) {
  cut_legs();
  const auto carrying = static_cast<std::size_t>(
      std::count_if(legs_.begin(), legs_.end(), [](const Leg& leg) { return leg.carry != kLevel; }));
  if (kind == FrameKind::kFrenet) {
    bake_frenet();
  } else {
    checkpoint(carrying * sizeof(Carry));
    carries_.reserve(carrying);
    carrying < legs_.size() ? bake_level(closed) : bake_rotation_minimizing(closed);
  }
  align_signs(closed);
}

void BaseFrame::cut_legs() {
  const auto spans = curve_.spans();
  // Room for a piece to cross the limit twice, which spares nearly every rail a reallocation.
  legs_.reserve(spans.size() + 2 * curve_.segments().size());
  first_legs_.reserve(spans.size() + 1);
  for (std::uint32_t i = 0; i < spans.size(); ++i) {
    first_legs_.push_back(static_cast<std::uint32_t>(legs_.size()));
    const double start_u = spans[i].start_u;
    const double width = spans[i].end_u - start_u;
    const Piece& piece = curve_.piece({i});
    const auto add = [&](double u, bool level) { legs_.push_back({{1, 0, 0, 0}, u, i, level ? kLevel : 0}); };
    if (kind_ != FrameKind::kLevel ||
        std::abs(piece.motion(start_u + width / 2).tangent.z) < kNeverSteepSine) {
      add(start_u, kind_ == FrameKind::kLevel);
      continue;
    }
    const Polynomial<5> steep = steepness(piece.heading(), start_u);
    add(start_u, steep[0] < 0);
    for (const double x : sign_changes(steep, 0, width)) add(start_u + x, legs_.back().carry != kLevel);
  }
  first_legs_.push_back(static_cast<std::uint32_t>(legs_.size()));
}

/// Starts a leg by the smallest rotation of `entering`, and gives the rotation-minimizing frame at its end.
Basis BaseFrame::carry_through(std::size_t leg, const Basis& entering, std::size_t stretch) {
  checkpoint();
  const CurvePoint from = leg_start(leg);
  const CurvePoint to = leg_end(leg);
  const Basis start = turned_to(entering, tangent_at(from));
  const Heading heading = curve_.piece(from).heading();
  legs_[leg].orientation = orientation_of(start);
  legs_[leg].carry = static_cast<std::uint32_t>(carries_.size());
  carries_.push_back({Twist(heading, start.tangent, from.u, to.u), static_cast<std::uint32_t>(stretch)});
  return rolled({turned_to(start, tangent_at(to))}, Twist::whole_rad(heading, start.tangent, from.u, to.u))
      .basis;
}

void BaseFrame::bake_rotation_minimizing(bool closed) {
  const Basis first = level_basis(tangent_at(leg_start(0)), north_);
  Basis basis = first;
  for (std::size_t i = 0; i < legs_.size(); ++i) basis = carry_through(i, basis, 0);
  const double leftover_rad = closed ? roll_to_rad(turned_to(basis, first.tangent), first.up) : 0;
  stretches_.push_back({0, curve_.length_m(), 0, leftover_rad, false});
}

void BaseFrame::bake_level(bool closed) {
  bool after_level = !closed || legs_.back().carry == kLevel;
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    const bool level = legs_[i].carry == kLevel;
    if (level) {
      legs_[i].orientation = orientation_of(level_basis(tangent_at(leg_start(i))));
    } else if (after_level) {
      bake_steep_run(i, closed);
    }
    after_level = level;
  }
}

/// Carries the frame from leg `first` to the next level leg, across the seam if need be.
void BaseFrame::bake_steep_run(std::size_t first, bool closed) {
  const std::size_t count = legs_.size();
  const bool open_start = !closed && first == 0;
  Basis basis = level_basis(tangent_at(open_start ? leg_start(0) : leg_end((first + count - 1) % count)));
  std::size_t end = first;
  for (; (closed || end < count) && legs_[end % count].carry != kLevel; ++end) {
    // Past the seam, a leg takes a copy of the stretch that starts a lap earlier.
    basis = carry_through(end % count, basis, stretches_.size() + end / count);
  }

  Stretch stretch{leg_start(first).distance_m, 0, 0, 0, true};
  if (closed || end < count) {
    const CurvePoint exit = leg_start(end % count);
    stretch.arrive(basis, level_basis(tangent_at(exit)),
                   exit.distance_m + (end >= count ? curve_.length_m() : 0), open_start);
  }
  stretches_.push_back(stretch);
  if (end > count) {
    stretch.start -= curve_.length_m();
    stretches_.push_back(stretch);
  }
}

void BaseFrame::bake_frenet() {
  Basis basis = level_basis(tangent_at(leg_start(0)), north_);
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    const CurvePoint start = leg_start(i);
    const std::optional<Vec3> up = binormal(curve_.piece(start).heading(), start.u, 1);
    legs_[i].orientation =
        orientation_of(up ? basis_towards(tangent_at(start), *up) : turned_to(basis, tangent_at(start)));
    basis = in_leg(i, leg_end(i)).basis;
  }
}

[[gnu::flatten]] void BaseFrame::align_signs(bool closed) {
  const auto opposed = [&](std::size_t before, std::size_t after) {
    return glm::dot(in_leg(before, leg_end(before)).orientation,
                    in_leg(after, leg_start(after)).orientation) < 0;
  };
  for (std::size_t i = 1; i < legs_.size(); ++i) {
    checkpoint();
    if (opposed(i - 1, i)) legs_[i].orientation = -legs_[i].orientation;
  }
  lap_changes_sign_ = closed && opposed(legs_.size() - 1, 0);
}

CurvePoint BaseFrame::leg_start(std::size_t leg) const noexcept {
  return curve_.in_span(legs_[leg].span, legs_[leg].start_u);
}

CurvePoint BaseFrame::leg_end(std::size_t leg) const noexcept {
  const std::uint32_t span = legs_[leg].span;
  return leg + 1 < first_legs_[span + 1] ? leg_start(leg + 1) : curve_.span_end(span);
}

/// As `at`, but on a chosen side of the joint between two legs.
Attitude BaseFrame::in_leg(std::size_t leg, const CurvePoint& point) const noexcept {
  return on_leg(legs_[leg], point, curve_.motion(point), 0);
}

/// A level leg at any slope, or one of Frenet's frame.
[[gnu::noinline]] Attitude BaseFrame::evaluate_leg(const Leg& leg, const CurvePoint& point,
                                                   const Vec3& tangent, double lean_rad) const noexcept {
  if (leg.carry == kLevel) {
    const Basis level = level_basis(tangent);
    return rolled({level, orientation_near(level, leg.orientation)}, lean_rad);
  }
  const Basis basis = turned_to(basis_of(leg.orientation), tangent);
  double roll_rad = 0;
  if (point.u > leg.start_u) {
    const Heading heading = curve_.piece(point).heading();
    // Just past an inflection at the start, the limit that holds is still the one from ahead.
    const double side = point.u < (leg.start_u + curve_.spans()[leg.span].end_u) / 2 ? 1 : -1;
    const std::optional<Vec3> up = binormal(heading, point.u, side);
    if (up) roll_rad = along_torsion_rad(heading, roll_to_rad(basis, *up));
  }
  return rolled({basis, orientation_near(basis, leg.orientation)}, roll_rad + lean_rad);
}

std::size_t BaseFrame::memory_bytes() const noexcept {
  return table_bytes(legs_, first_legs_, carries_, stretches_);
}

}  // namespace camrail
