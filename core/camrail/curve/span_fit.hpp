#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "camrail/curve/maths.hpp"
#include "camrail/curve/piece.hpp"
#include "camrail/curve/polynomial.hpp"

namespace camrail {

/// Over a span, the heading differs from its middle value by no more than this share of it. So the tangent
/// stays within 21° of the middle one, and a Gauss rule converges fast on anything made from the heading.
constexpr double kSpanSpread = 0.35;

/// What a piece's parameter is a smooth function of: the distance from its origin or, since that grows as
/// u² or u³ from a stop, the matching root of it.
inline double fit_variable(std::uint32_t stop_order, double distance_m) noexcept {
  if (stop_order == 0) return distance_m;
  return stop_order == 1 ? std::sqrt(distance_m) : maths::cbrt(distance_m);
}

/// A range of a piece, with the inverse of its arc length.
struct SpanFit {
  /// The ends nearer to and further from the piece's origin.
  double near_u = 0;
  double far_u = 0;
  /// The distances of those ends from the origin.
  double near_m = 0;
  double far_m = 0;
  /// The parameter, by how far `fit_variable` has grown since the near end.
  Polynomial<8> parameter{};
};

struct FitTolerance {
  /// The error allowed along the curve.
  double distance_m = 0;
  /// A smaller error than this would be lost in the rounding of a distance.
  double resolution_m = 0;
};

/// Covers `piece` from its origin outwards. Each fit is checked between its nodes, both for distance and
/// for the turn of the tangent that an error in distance brings.
std::vector<SpanFit> fit_spans(const Piece& piece, FitTolerance tolerance);

}  // namespace camrail
