#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/curve/span_fit.hpp"

namespace camrail {

/// A place on a curve.
struct CurvePoint {
  std::size_t span = 0;
  /// The parameter of that span's piece.
  double u = 0;
  double distance_m = 0;
};

/// Maps distance along a chain of cubics to the curve's own parameter, and back.
/// Immutable once built, so any thread may query it. No query allocates.
class ArcLengthMap {
 public:
  /// A range of one piece over which the tangent turns little: see `kSpanSpread`.
  struct Span {
    /// u, by the distance (at a stop, by `fit_variable`) less `anchor`.
    Polynomial<8> parameter{};
    double anchor = 0;
    double start_u = 0;
    double end_u = 0;
    std::uint32_t piece = 0;
    std::uint32_t stop_order = 0;
  };

  /// `segments` is not empty and each has a length, or it is one point. Every answer lies within 1e-9 of the
  /// whole length and within 1 µm of the truth, cusps included, rounding allowing. Throws `TableFull`.
  explicit ArcLengthMap(std::vector<Segment> segments);

  double length_m() const noexcept { return length_m_; }

  /// Constant time. `distance_m` is from 0 to the length. A joint belongs to what lies ahead.
  CurvePoint locate(double distance_m) const noexcept {
    if (distance_m >= length_m_) [[unlikely]] {
      return span_end(spans_.size() - 1);
    }
    return locate_in(index_.find(distance_m), distance_m);
  }

  /// As `locate`, for a distance within a known span.
  CurvePoint locate_in(std::size_t span_index, double distance_m) const noexcept {
    const Span& span = spans_[span_index];
    double x = distance_m;
    if (span.stop_order != 0) [[unlikely]] {
      x = fit_variable(span.stop_order, std::abs(distance_m - origins_m_[span.piece]));
    }
    const double u = evaluate_in_pairs(span.parameter, x - span.anchor);
    return {span_index, std::min(span.end_u, std::max(span.start_u, u)), distance_m};
  }

  /// The place at `t`, from 0 to 1, of a segment. It searches that segment's spans only.
  CurvePoint at_parameter(std::size_t segment, double t) const noexcept;

  /// The place at a parameter of a span's piece, clamped to the span.
  CurvePoint in_span(std::size_t span, double u) const noexcept;
  CurvePoint span_start(std::size_t span) const noexcept;
  CurvePoint span_end(std::size_t span) const noexcept;

  /// The distance at which a segment starts; for one past the last, the length.
  double knot_m(std::size_t knot) const noexcept;

  const Piece& piece(const CurvePoint& point) const noexcept { return pieces_[spans_[point.span].piece]; }
  Motion motion(const CurvePoint& point) const noexcept { return piece(point).motion(point.u); }

  Vec3 position(const CurvePoint& point) const noexcept {
    if (point.distance_m >= length_m_) [[unlikely]] {
      return segments_.back().end;
    }
    return piece(point).cubic.at(point.u);
  }

  std::span<const Segment> segments() const noexcept { return segments_; }
  std::span<const Span> spans() const noexcept { return spans_; }
  std::size_t memory_bytes() const noexcept;

 private:
  void append_spans(std::uint32_t piece, std::vector<SpanFit> fits, double start_m,
                    std::vector<double>& starts_m);

  std::vector<Segment> segments_;
  std::vector<Piece> pieces_;
  /// The distance of each piece's origin.
  std::vector<double> origins_m_;
  std::vector<Span> spans_;
  /// The first span of each segment, then the number of spans.
  std::vector<std::uint32_t> first_spans_;
  BucketIndex index_;
  double length_m_ = 0;
};

}  // namespace camrail
