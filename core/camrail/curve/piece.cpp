#include "camrail/curve/piece.hpp"

#include <algorithm>
#include <limits>

#include "camrail/curve/polynomial.hpp"
#include "camrail/curve/quadrature.hpp"

namespace camrail {
namespace {

/// Below this share of a segment's size, a derivative starts to lose digits to cancellation.
constexpr double kSlowShare = 1e-2;

/// Finds the places of one segment where the derivative is small.
class SlowPlaces {
 public:
  explicit SlowPlaces(const Segment& segment) : segment_(segment), cubic_(segment.cubic()) {
    constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
    const double size = glm::length(cubic_.c1) + glm::length(cubic_.c2) + glm::length(cubic_.c3);
    slow_ = kSlowShare * size;
    // Zeroing a derivative moves the curve by its length at most: a small part of the promised accuracy,
    // or what the rounding of the coordinates has made of a true zero.
    const double rounding = 4 * kEpsilon * (size + glm::length(cubic_.c0));
    negligible_ = std::min(std::max(std::min(1e-11 * size, 1e-7), rounding), slow_);
  }

  /// In increasing order.
  std::vector<double> find() const {
    std::vector<double> places;
    if (never_slow()) return places;
    const auto consider = [&](double t) {
      const auto same_stop = [&](double other) {
        return other == t || speed((other + t) / 2) <= negligible_;
      };
      if (t >= 0 && t <= 1 && speed(t) < slow_ && std::none_of(places.begin(), places.end(), same_stop))
        places.push_back(t);
    };
    consider(0);
    consider(1);
    const auto& [c0, c1, c2, c3] = cubic_;
    // A double zero is a triple root of the polynomial below, which would place it badly.
    if (const double jerk = glm::dot(c3, c3); jerk > 0) {
      const double steadiest = -glm::dot(c2, c3) / (3 * jerk);
      if (speed(steadiest) <= negligible_) consider(steadiest);
    }
    const Polynomial<4> speed_change{glm::dot(c1, c2), 2 * glm::dot(c2, c2) + 3 * glm::dot(c1, c3),
                                     9 * glm::dot(c2, c3), 9 * glm::dot(c3, c3)};
    for (const double t : sign_changes(speed_change, 0, 1)) {
      if (evaluate(derivative(speed_change), t) > 0) consider(t);
    }
    std::sort(places.begin(), places.end());
    return places;
  }

  Piece piece(double origin, double limit, std::uint32_t index) const {
    Piece piece{cubic_.about(origin), origin, limit - origin, index};
    Cubic& cubic = piece.cubic;
    if (origin == 1) {
      cubic.c0 = segment_.end;
      cubic.c1 = segment_.end_derivative;
    }
    if (glm::length(cubic.c1) > negligible_) return piece;
    cubic.c1 = {};
    piece.stop_order = 1;
    if (glm::length(cubic.c2) > negligible_) return piece;
    cubic.c2 = {};
    piece.stop_order = 2;
    return piece;
  }

 private:
  /// The derivative lies among its three Bezier points. If each is well ahead, so is all of it.
  bool never_slow() const {
    const Vec3 middle = cubic_.derivative(0.5);
    const double least = 2 * slow_ * glm::length(middle);
    return glm::dot(cubic_.c1, middle) > least && glm::dot(cubic_.c1 + cubic_.c2, middle) > least &&
           glm::dot(cubic_.derivative(1), middle) > least;
  }

  double speed(double t) const { return glm::length(cubic_.derivative(t)); }

  Segment segment_;
  Cubic cubic_;
  double slow_ = 0;
  double negligible_ = 0;
};

}  // namespace

double Piece::length_m(double from, double to) const noexcept {
  const Heading h = heading();
  return std::abs(integrate([&](double u) { return glm::length(h.at(u)) * stop_factor(u); }, from, to));
}

void append_pieces(const Segment& segment, std::uint32_t index, std::vector<Piece>& pieces) {
  const SlowPlaces slow(segment);
  const std::vector<double> places = slow.find();
  if (places.empty()) pieces.push_back(slow.piece(0, 1, index));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double before = i == 0 ? 0 : (places[i - 1] + places[i]) / 2;
    const double after = i + 1 == places.size() ? 1 : (places[i] + places[i + 1]) / 2;
    for (const double limit : {before, after}) {
      if (limit != places[i]) pieces.push_back(slow.piece(places[i], limit, index));
    }
  }
}

}  // namespace camrail
