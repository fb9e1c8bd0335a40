#include "camrail/rail/find_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/maths.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/basis.hpp"

namespace camrail {
namespace {

constexpr double kCornerDeg = 1;
constexpr double kReversalDeg = 179;
/// A segment below this share of each of its neighbours is short.
constexpr double kShortShare = 0.1;
/// A hairpin that makes most of its turn within this share of a segment's parameter looks like a cusp.
constexpr double kCuspWidth = 0.01;

class Finder {
 public:
  Finder(const ArcLengthMap& curve, std::span<const std::optional<std::size_t>> knots, const RailSpec& spec)
      : curve_(curve),
        closed_(spec.closed),
        timed_(spec.curve == CurveKind::kTimed),
        segments_(curve.segments().size()),
        points_(segments_ + 1) {
    for (std::size_t i = knots.size(); i-- > 0;) {
      if (knots[i]) points_[*knots[i]] = i;
    }
  }

  std::vector<Warning> find() && {
    const auto spans = curve_.spans();
    for (std::size_t i = 0; i < spans.size(); ++i) {
      checkpoint();
      const CurvePoint here = curve_.span_start(i);
      const CurvePoint before = curve_.span_end((i == 0 ? spans.size() : i) - 1);
      const Piece& piece = curve_.piece(here);
      if (i == 0 || piece.segment != curve_.piece(before).segment) {
        if (i > 0 || closed_) check_knot(before, here);
        check_length(piece.segment);
      } else if (here.u == 0 && before.u == 0) {
        check_slow_place(piece, here.distance_m);
      }
    }
    if (left_out_ > 0)
      warnings_.back().message += fmt::format(" {} more after this one are not listed.", left_out_);
    return std::move(warnings_);
  }

 private:
  void check_knot(const CurvePoint& before, const CurvePoint& here) {
    const double turn_deg =
        angle_between_rad(curve_.motion(before).tangent, curve_.motion(here).tangent) / kRadPerDeg;
    const std::size_t point = points_[curve_.piece(here).segment];
    if (turn_deg > kReversalDeg) {
      add(Warning::Kind::kReversal, here.distance_m, "The rail reverses at points[{}].", point);
    } else if (turn_deg > kCornerDeg) {
      add(Warning::Kind::kCorner, here.distance_m, "The rail has a corner of {:.0f} degrees at points[{}].",
          turn_deg, point);
    }
  }

  void check_slow_place(const Piece& piece, double distance_m) {
    const auto& [c0, c1, c2, c3] = piece.cubic;
    if (glm::length(c1) >= kCuspWidth * 2 * glm::length(c2)) return;
    const std::size_t from = points_[piece.segment];
    const std::size_t to = points_[piece.segment + 1];
    const bool straight = glm::length(glm::cross(c2, c3)) <= 1e-6 * glm::dot(c2, c2);
    if (straight && piece.stop_order == 1) {
      add(Warning::Kind::kReversal, distance_m,
          "The rail overshoots and reverses between points[{}] and points[{}].", from, to);
    } else {
      add(Warning::Kind::kCusp, distance_m,
          "The rail turns back in a cusp between points[{}] and points[{}].", from, to);
    }
  }

  void check_length(std::size_t segment) {
    if (segments_ == 1 || timed_) return;
    double neighbour_m = curve_.length_m();
    if (closed_ || segment > 0) neighbour_m = length_m((segment + segments_ - 1) % segments_);
    if (closed_ || segment + 1 < segments_)
      neighbour_m = std::min(neighbour_m, length_m((segment + 1) % segments_));
    if (length_m(segment) >= kShortShare * neighbour_m) return;
    add(Warning::Kind::kShortSegment, curve_.knot_m(segment),
        "The segment from points[{}] to points[{}] is only {:.3g} m long, next to one of {:.3g} m.",
        points_[segment], points_[segment + 1], length_m(segment), neighbour_m);
  }

  double length_m(std::size_t segment) const { return curve_.knot_m(segment + 1) - curve_.knot_m(segment); }

  template <typename... Values>
  void add(Warning::Kind kind, double distance_m, fmt::format_string<Values...> text, Values&&... values) {
    if (warnings_.size() == kMaxWarnings) {
      ++left_out_;
      return;
    }
    warnings_.push_back({kind, distance_m, fmt::format(text, std::forward<Values>(values)...)});
  }

  const ArcLengthMap& curve_;
  bool closed_;
  bool timed_;
  std::size_t segments_;
  /// The first point at each knot.
  std::vector<std::size_t> points_;
  std::vector<Warning> warnings_;
  std::size_t left_out_ = 0;
};

}  // namespace

std::vector<Warning> find_warnings(const RailSpec& spec, const Rail::Baked& rail,
                                   std::span<const std::optional<std::size_t>> knots) {
  // A take slows into each of its turns, so they show only if it looks along them.
  const bool unseen = spec.curve == CurveKind::kTimed && rail.aim;
  std::vector<Warning> warnings = unseen ? std::vector<Warning>() : Finder(rail.curve, knots, spec).find();
  if (std::optional<Warning> easing = easing_warning(spec, rail)) {
    const auto later = [&](const Warning& warning) { return warning.distance_m > easing->distance_m; };
    warnings.insert(std::find_if(warnings.begin(), warnings.end(), later), std::move(*easing));
  }
  return warnings;
}

}  // namespace camrail
