#include <algorithm>
#include <cmath>

#include "camrail/rail/baked.hpp"

namespace camrail {
namespace {

/// A hint is clamped or wrapped as a playhead is.
SegmentPlace place_of(const Rail::Baked& rail, double hint_m) {
  const double length_m = rail.curve.length_m();
  if (rail.closed && (hint_m < 0 || hint_m > length_m)) {
    hint_m = std::fmod(hint_m, length_m) + (hint_m < 0 ? length_m : 0);
  }
  const CurvePoint point = rail.curve.locate(std::clamp(hint_m, 0.0, length_m));
  const Piece& piece = rail.curve.piece(point);
  return {piece.segment, std::clamp(piece.origin + point.u, 0.0, 1.0)};
}

}  // namespace

double Rail::nearest_m(const Vec3& position, std::optional<double> hint_m) const noexcept {
  const Baked& rail = *baked_;
  if (rail.is_tripod()) return 0;
  const SegmentPlace place = hint_m ? rail.nearest_index.follow(position, place_of(rail, *hint_m))
                                    : rail.nearest_index.nearest(position);
  return rail.curve.at_parameter(place.segment, place.t).distance_m;
}

}  // namespace camrail
