#include "camrail/curve/span_fit.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "camrail/curve/quadrature.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

constexpr double kTangentToleranceRad = 5e-7;

/// Halving further would reach the rounding of the parameter. What is left is too short to measure.
constexpr int kMaxDepth = 48;

constexpr std::size_t kUsualSpans = 8;

/// Bounds the memory of one piece, which is charged only once it is fitted.
constexpr std::size_t kMostSpans = 100'000;

/// (1 − cos(iπ/14)) / 2. The even ones are the Chebyshev-Lobatto nodes of degree 7; the odd ones lie where
/// the error of such a fit peaks.
constexpr std::array<double, 15> kStations{0,      0.0125, 0.0495, 0.1091, 0.1883, 0.2831, 0.3887, 0.5,
                                           0.6113, 0.7169, 0.8117, 0.8909, 0.9505, 0.9875, 1};

using AtStations = std::array<double, kStations.size()>;

/// Row j holds the integrals, from 0 to each station, of the polynomial that is 1 at station j and 0 at the
/// others. So speeds at the stations give the distances to them, with twice the digits of a fit that passes.
constexpr auto kDistanceBySpeed = [] {
  std::array<AtStations, kStations.size()> rows{};
  for (std::size_t j = 0; j < kStations.size(); ++j) {
    const auto lagrange = [j](double x) {
      double product = 1;
      for (std::size_t k = 0; k < kStations.size(); ++k)
        product *= k == j ? 1 : (x - kStations[k]) / (kStations[j] - kStations[k]);
      return product;
    };
    for (std::size_t i = 1; i < kStations.size(); ++i)
      rows[j][i] = rows[j][i - 1] + integrate(lagrange, kStations[i - 1], kStations[i]);
  }
  return rows;
}();

class Fitter {
 public:
  Fitter(const Piece& piece, FitTolerance tolerance)
      : piece_(piece), heading_(piece.heading()), tolerance_(tolerance) {}

  std::vector<SpanFit> fit() && {
    spans_.reserve(kUsualSpans);
    cover(0, piece_.reach, 0);
    return std::move(spans_);
  }

 private:
  void cover(double near_u, double far_u, int depth) {
    if (spans_.size() == kMostSpans) throw TableFull();
    const bool last_chance = depth == kMaxDepth;
    if ((last_chance || is_gentle(near_u, far_u)) && try_fit(near_u, far_u, last_chance)) return;
    const double middle = (near_u + far_u) / 2;
    cover(near_u, middle, depth + 1);
    cover(middle, far_u, depth + 1);
  }

  bool is_gentle(double near_u, double far_u) const {
    const double middle = (near_u + far_u) / 2;
    const double half = std::abs(far_u - near_u) / 2;
    const double spread = half * (glm::length(heading_.derivative(middle)) + half * glm::length(heading_.h2));
    return spread <= kSpanSpread * glm::length(heading_.at(middle));
  }

  double allowed_error_m(double near_u, double far_u, double length_m) const {
    const double turn_rad = glm::distance(piece_.motion(near_u).tangent, piece_.motion(far_u).tangent);
    const double for_tangent_m = kTangentToleranceRad * length_m / std::max(turn_rad, kTangentToleranceRad);
    return std::max(std::min(tolerance_.distance_m, for_tangent_m), tolerance_.resolution_m);
  }

  [[gnu::flatten]] bool try_fit(double near_u, double far_u, bool last_chance) {
    const double near_m = spans_.empty() ? 0 : spans_.back().far_m;
    const double near_x = fit_variable(piece_.stop_order, near_m);
    // Counted from the near end, so that rounding shrinks with the span.
    AtStations u{};
    AtStations speeds{};
    for (std::size_t i = 0; i < kStations.size(); ++i) {
      u[i] = (near_u + kStations[i] * (far_u - near_u)) - near_u;
      speeds[i] = glm::length(heading_.at(near_u + u[i]));
    }
    if (piece_.stop_order != 0) {
      for (std::size_t i = 0; i < kStations.size(); ++i) speeds[i] *= piece_.stop_factor(near_u + u[i]);
    }
    AtStations x = distances_m(speeds, u);
    const double length_m = x.back();
    if (piece_.stop_order != 0) {
      for (double& value : x) value = fit_variable(piece_.stop_order, near_m + value) - near_x;
    }

    Polynomial<8> parameter{};
    if (last_chance || length_m <= tolerance_.resolution_m) {
      parameter[1] = x.back() > 0 ? u.back() / x.back() : 0;
    } else {
      parameter = interpolate(even(x), even(u));
      const double allowed_m = allowed_error_m(near_u, far_u, length_m);
      for (std::size_t i = 1; i < kStations.size(); i += 2) {
        const bool close = std::abs(evaluate_in_pairs(parameter, x[i]) - u[i]) * speeds[i] <= allowed_m;
        if (!close) return false;
      }
    }
    parameter[0] = near_u;
    spans_.push_back({near_u, far_u, near_m, near_m + length_m, parameter});
    return true;
  }

  /// The matrix takes only the change in speed, so that an even pace is exact.
  static AtStations distances_m(const AtStations& speeds, const AtStations& u) {
    AtStations sums{};
    for (std::size_t j = 1; j < kStations.size(); ++j) {
      const double change = speeds[j] - speeds[0];
      for (std::size_t i = 1; i < kStations.size(); ++i) sums[i] += kDistanceBySpeed[j][i] * change;
    }
    for (std::size_t i = 0; i < kStations.size(); ++i)
      sums[i] = std::max(speeds[0] * std::abs(u[i]) + sums[i] * std::abs(u.back()), 0.0);
    return sums;
  }

  static std::array<double, 8> even(const AtStations& values) {
    std::array<double, 8> nodes{};
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = values[2 * i];
    return nodes;
  }

  const Piece& piece_;
  Heading heading_;
  FitTolerance tolerance_;
  std::vector<SpanFit> spans_;
};

}  // namespace

std::vector<SpanFit> fit_spans(const Piece& piece, FitTolerance tolerance) {
  const double speed = glm::length(piece.cubic.c1);
  const double change = glm::length(piece.cubic.c2) + glm::length(piece.cubic.c3);
  // A straight line at an even pace has a closed form, which keeps round numbers round.
  if (change < 8 * std::numeric_limits<double>::epsilon() * speed) {
    const double length_m = glm::length(piece.cubic.c1 + piece.cubic.c2 + piece.cubic.c3);
    return {{0, 1, 0, length_m, {0, 1 / length_m}}};
  }
  return Fitter(piece, tolerance).fit();
}

}  // namespace camrail
