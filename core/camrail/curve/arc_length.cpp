#include "camrail/curve/arc_length.hpp"

#include <limits>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

FitTolerance tolerance_for(std::span<const Segment> segments) {
  // An inscribed polyline is never longer than the curve, so this errs on the strict side.
  constexpr int kChords = 4;
  double length_m = 0;
  for (const Segment& segment : segments) {
    const Cubic cubic = segment.cubic();
    for (int i = 0; i < kChords; ++i) {
      length_m += glm::distance(cubic.at(double{1} * i / kChords), cubic.at(double{1} * (i + 1) / kChords));
    }
  }
  // Half of the promise is left for the error between the checks, and for rounding.
  return {std::min(1e-9 * length_m, 1e-6) / 2, 2 * std::numeric_limits<double>::epsilon() * length_m};
}

/// Kahan's sum: a plain one would drift by hundreds of ulp over 100,000 segments.
class Odometer {
 public:
  double total_m() const { return total_m_; }

  void add(double length_m) {
    owed_m_ += length_m;
    const double next_m = total_m_ + std::max(owed_m_, 0.0);
    owed_m_ -= next_m - total_m_;
    total_m_ = next_m;
  }

 private:
  double total_m_ = 0;
  double owed_m_ = 0;
};

}  // namespace

ArcLengthMap::ArcLengthMap(std::vector<Segment> segments) : segments_(std::move(segments)) {
  pieces_.reserve(segments_.size());
  for (std::uint32_t i = 0; i < segments_.size(); ++i) append_pieces(segments_[i], i, pieces_);
  pieces_.shrink_to_fit();

  const FitTolerance tolerance = tolerance_for(segments_);
  Odometer odometer;
  std::vector<double> starts_m;
  for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
    if (pieces_[i].segment == first_spans_.size())
      first_spans_.push_back(static_cast<std::uint32_t>(spans_.size()));
    std::vector<SpanFit> fits = fit_spans(pieces_[i], tolerance);
    if (spans_.size() + fits.size() > kMaxTableRows) throw TableFull();
    checkpoint(fits.size() * kBytesPerSpan);
    const double start_m = odometer.total_m();
    odometer.add(fits.back().far_m);
    length_m_ = odometer.total_m();
    append_spans(i, std::move(fits), start_m, starts_m);
  }
  first_spans_.push_back(static_cast<std::uint32_t>(spans_.size()));
  spans_.shrink_to_fit();
  index_ = BucketIndex(std::move(starts_m));
}

/// The piece runs from `start_m` to the length so far.
void ArcLengthMap::append_spans(std::uint32_t piece, std::vector<SpanFit> fits, double start_m,
                                std::vector<double>& starts_m) {
  const std::uint32_t stop_order = pieces_[piece].stop_order;
  const bool backwards = pieces_[piece].reach < 0;
  const double piece_m = fits.back().far_m;
  origins_m_.push_back(backwards ? length_m_ : start_m);
  if (backwards) std::reverse(fits.begin(), fits.end());
  for (const SpanFit& fit : fits) {
    Span span{fit.parameter,
              start_m + fit.near_m,
              std::min(fit.near_u, fit.far_u),
              std::max(fit.near_u, fit.far_u),
              piece,
              stop_order};
    if (stop_order != 0) {
      span.anchor = fit_variable(stop_order, fit.near_m);
    } else if (backwards) {
      span.anchor = length_m_ - fit.near_m;
      for (std::size_t power = 1; power < span.parameter.size(); power += 2) span.parameter[power] *= -1;
    }
    spans_.push_back(span);
    starts_m.push_back(std::min(start_m + (backwards ? piece_m - fit.far_m : fit.near_m), length_m_));
  }
}

CurvePoint ArcLengthMap::at_parameter(std::size_t segment, double t) const noexcept {
  const auto started = [&](const Span& span) { return span.start_u <= t - pieces_[span.piece].origin; };
  const auto span = std::partition_point(spans_.begin() + first_spans_[segment] + 1,
                                         spans_.begin() + first_spans_[segment + 1], started) -
                    1;
  return in_span(static_cast<std::size_t>(span - spans_.begin()), t - pieces_[span->piece].origin);
}

CurvePoint ArcLengthMap::in_span(std::size_t span, double u) const noexcept {
  const CurvePoint start = span_start(span);
  const CurvePoint end = span_end(span);
  if (u <= start.u) return start;
  if (u >= end.u) return end;
  const double middle = (start.u + u) / 2;
  const double length_m = piece(start).length_m(start.u, middle) + piece(start).length_m(middle, u);
  return {span, u, std::min(start.distance_m + length_m, end.distance_m)};
}

CurvePoint ArcLengthMap::span_start(std::size_t span) const noexcept {
  return {span, spans_[span].start_u, index_.start(span)};
}

CurvePoint ArcLengthMap::span_end(std::size_t span) const noexcept {
  return {span, spans_[span].end_u, std::min(index_.start(span + 1), length_m_)};
}

double ArcLengthMap::knot_m(std::size_t knot) const noexcept {
  return std::min(index_.start(first_spans_[knot]), length_m_);
}

std::size_t ArcLengthMap::memory_bytes() const noexcept {
  return table_bytes(segments_, pieces_, origins_m_, spans_, first_spans_) + index_.memory_bytes();
}

}  // namespace camrail
