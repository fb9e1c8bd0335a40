#include "camrail/rail/smoothing.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/curve/triangular_mean.hpp"

namespace camrail {
namespace {

using Window = std::function<double(double)>;

/// What each table may add to the error of the result: 0.006°.
constexpr double kToleranceRad = 1e-4;

/// A cell below this share of the length would drown in the rounding of a distance.
constexpr double kFinestShare = 1e-11;

/// How often a cell may be halved. Rationed, a table has no more rows than this or than the curve has spans.
int most_halvings(const ArcLengthMap& curve, bool rationed) {
  constexpr std::size_t kRationRows = 1U << 19U;
  return rationed ? static_cast<int>(std::bit_width(kRationRows / 2 / curve.spans().size())) : INT_MAX;
}

/// Builds a table of cubics from left to right, halving each cell until it fits.
class Tabulator {
 public:
  /// `blur_m` gives the length over which this table will be averaged. In a cell much shorter than that, an
  /// error is diluted and may be larger.
  Tabulator(double length_m, Window blur_m, int halvings)
      : finest_m_(kFinestShare * length_m), blur_m_(std::move(blur_m)), halvings_(halvings) {}

  /// `f` gives the values at an array of places.
  template <typename Function>
  void append(const Function& f, double from, double to) {
    if (to <= from) return;
    const double third = (to - from) / 3;
    const double blur_m = std::min(blur_m_(from), blur_m_(to));
    refine(f, from, to, f(std::array{from, from + third, to - third, to}), blur_m, halvings_);
  }

  PiecewiseCubic finish() && { return {std::move(starts_), std::move(cells_)}; }

 private:
  /// `y` holds the values at even steps from `from` to `to`.
  template <typename Function>
  void refine(const Function& f, double from, double to, const std::array<double, 4>& y, double blur_m,
              int halvings) {
    const double width = to - from;
    if (width <= finest_m_) return add(from, {y[0], (y[3] - y[0]) / width});
    const double second = (y[2] - y[1]) - (y[1] - y[0]);
    const double third = (((y[3] - y[2]) - (y[2] - y[1])) - second) * (1.0 / 6);
    const Polynomial<4> unit{y[0], (y[1] - y[0]) - second / 2 + 2 * third, second / 2 - 3 * third, third};
    const auto between =
        f(std::array{from + width * 0.5 / 3, from + width * 1.5 / 3, from + width * 2.5 / 3});
    double error = 0;
    for (std::size_t i = 0; i < between.size(); ++i)
      error = std::max(error, std::abs(evaluate(unit, static_cast<double>(i) + 0.5) - between[i]));
    if (error <= kToleranceRad * std::max(1.0, blur_m / width)) {
      const double scale = 3 / width;
      return add(from, {unit[0], unit[1] * scale, unit[2] * scale * scale, unit[3] * scale * scale * scale});
    }
    if (halvings == 0) return add(from, {y[0], (y[3] - y[0]) / width});
    const double middle = from + width / 2;
    refine(f, from, middle, {y[0], between[0], y[1], between[1]}, blur_m, halvings - 1);
    refine(f, middle, to, {between[1], y[2], between[2], y[3]}, blur_m, halvings - 1);
  }

  void add(double start, const Polynomial<4>& cell) {
    if (cells_.size() == kMaxTableRows) throw TableFull();
    checkpoint(kBytesPerCell);
    starts_.push_back(start);
    cells_.push_back(cell);
  }

  double finest_m_;
  Window blur_m_;
  int halvings_;
  std::vector<double> starts_;
  std::vector<Polynomial<4>> cells_;
};

PiecewiseCubic tabulate(const ArcLengthMap& curve, const Angles& angles_rad, const Window& window_m,
                        int halvings) {
  const double length_m = curve.length_m();
  Tabulator table(
      length_m, [&](double distance_m) { return std::min(window_m(distance_m), length_m) / 2; }, halvings);
  for (std::size_t span = 0; span < curve.spans().size(); ++span) {
    const auto in_span = [&](auto values) {
      angles_rad(span, values);
      return values;
    };
    table.append(in_span, curve.span_start(span).distance_m, curve.span_end(span).distance_m);
  }
  return std::move(table).finish();
}

/// Cells start from the spans, which crowd wherever the curve has detail, so none is overlooked. Spans far
/// shorter than the window are taken together.
Tabulator average(const TriangularMean& mean, const ArcLengthMap& curve, const Window& window_m,
                  int halvings) {
  constexpr double kCellsPerWindow = 4;
  // A cell starts where the last one ended.
  std::pair<double, double> last{-1, 0};
  const auto averaged = [&](auto values) {
    for (double& value : values) {
      const double distance_m = value;
      value = distance_m == last.first ? last.second : mean.around(distance_m, window_m(distance_m) / 2);
      if (distance_m > last.first) last = {distance_m, value};
    }
    return values;
  };
  Tabulator table(
      curve.length_m(), [](double) { return 0.0; }, halvings);
  double from = 0;
  for (std::size_t span = 0; span + 1 < curve.spans().size(); ++span) {
    const double to = curve.span_end(span).distance_m;
    const double next = curve.span_end(span + 1).distance_m;
    if ((next - from) * kCellsPerWindow <= std::min(window_m(to), curve.length_m())) continue;
    table.append(averaged, from, to);
    from = to;
  }
  table.append(averaged, from, curve.length_m());
  return table;
}

}  // namespace

PiecewiseCubic smooth_angle(const ArcLengthMap& curve, bool closed, const Angles& angles_rad,
                            const std::function<double(double distance_m)>& window_m, bool rationed) {
  const int halvings = most_halvings(curve, rationed);
  // Two statements, so that the unsmoothed table is freed before the result is indexed.
  Tabulator table = average({tabulate(curve, angles_rad, window_m, halvings), curve.length_m(), closed},
                            curve, window_m, halvings);
  return std::move(table).finish();
}

}  // namespace camrail
