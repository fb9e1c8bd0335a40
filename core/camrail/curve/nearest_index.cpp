#include "camrail/curve/nearest_index.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>

#include "camrail/curve/polynomial.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

/// What rounding may add to a gap between points about as far from the origin as `position`.
double rounding_m(const Vec3& position, double gap_m) {
  return 16 * std::numeric_limits<double>::epsilon() * (glm::length(position) + gap_m);
}

/// A segment as seen from a position.
struct View {
  View(const Segment& segment, const Vec3& position) : offset(segment.cubic()) {
    offset.c0 -= position;
    const auto& [a, b, c, d] = offset;
    slope = {glm::dot(a, b),
             glm::dot(b, b) + 2 * glm::dot(a, c),
             3 * (glm::dot(a, d) + glm::dot(b, c)),
             4 * glm::dot(b, d) + 2 * glm::dot(c, c),
             5 * glm::dot(c, d),
             3 * glm::dot(d, d)};
  }

  double gap_m(double t) const { return glm::length(offset.at(t)); }

  /// Whether the gap plainly falls all the way, or rises all the way.
  bool is_monotone() const {
    const auto form = bernstein(slope);
    const auto [least, most] = std::minmax_element(form.begin(), form.end());
    return *least > 1e-9 * *most || *most < 1e-9 * *least;
  }

  /// In Bernstein's form.
  std::array<double, 7> squared_gap() const {
    Polynomial<7> squared{glm::dot(offset.c0, offset.c0)};
    for (std::size_t i = 1; i < squared.size(); ++i)
      squared[i] = slope[i - 1] * (2.0 / static_cast<double>(i));
    return bernstein(squared);
  }

  Cubic offset;
  /// Half the derivative of the squared gap.
  Polynomial<6> slope{};
};

/// Solving a segment takes microseconds. A search that needs more than this many is among places that are all
/// about as near, and settles for the first that is within `kTieM` of the nearest.
constexpr int kMostSolves = 32;
constexpr double kTieM = 1e-7;

/// Halves a squared gap wherever it may come to `wanted()` or less, and gives `found` the values that it has
/// at the joints.
template <typename Wanted, typename Found>
void narrow(std::array<double, 7> form, const Wanted& wanted, const Found& found, int halvings = 40) {
  found(std::min(form.front(), form.back()));
  if (halvings == 0 || *std::min_element(form.begin(), form.end()) >= wanted()) return;
  narrow(split_off_half(form), wanted, found, halvings - 1);
  narrow(form, wanted, found, halvings - 1);
}

/// A walk along the chain, one way, for as long as that gets nearer.
class Descent {
 public:
  Descent(const Vec3& position, bool ahead) : position_(position), ahead_(ahead) {}

  /// Walks a segment from `t`. True if it reaches the far end.
  bool cross(const Segment& segment, std::size_t index, double t) {
    const View view(segment, position_);
    const Roots<5> turns =
        view.is_monotone() ? Roots<5>{} : sign_changes(view.slope, ahead_ ? t : 0, ahead_ ? 1 : t);
    for (std::size_t i = 0; i <= turns.count; ++i) {
      double next = ahead_ ? 1 : 0;
      if (i < turns.count) next = turns.values[ahead_ ? i : turns.count - 1 - i];
      // Where the derivative vanishes, rounding makes turns of no length, which must not end the walk.
      const double step_m = glm::distance(view.offset.at(t), view.offset.at(next));
      if (step_m > rounding_m(position_, view.gap_m(t))) {
        if (evaluate(view.slope, (t + next) / 2) * (next - t) >= 0) return false;
        place = {index, next};
        gap_m = view.gap_m(next);
      }
      t = next;
    }
    return true;
  }

  /// Empty until it has got nearer.
  std::optional<SegmentPlace> place;
  double gap_m = std::numeric_limits<double>::infinity();

 private:
  Vec3 position_;
  bool ahead_;
};

}  // namespace

struct NearestIndex::Search {
  /// A gap up to this may still tie with the best.
  double reach_m() const { return gap_m + rounding_m(position, gap_m); }

  double gap_to_m(const Box& box) const {
    return glm::distance(position, glm::clamp(position, box.low, box.high));
  }

  void offer(SegmentPlace other, double other_gap_m) {
    if (other_gap_m > reach_m()) return;
    const bool nearer = other_gap_m + rounding_m(position, other_gap_m) < gap_m;
    if (nearer || std::tie(other.segment, other.t) < std::tie(place.segment, place.t)) place = other;
    gap_m = std::min(gap_m, other_gap_m);
  }

  Vec3 position{};
  SegmentPlace place{};
  double gap_m = std::numeric_limits<double>::infinity();
};

NearestIndex::NearestIndex(std::span<const Segment> segments, bool closed)
    : segments_(segments), closed_(closed), order_(segments.size()), boxes_(segments.size()) {
  std::iota(order_.begin(), order_.end(), 0U);
  build(0, order_.size());
}

/// Halves by place and not by order, so that a rail that passes one spot many times is no slower.
NearestIndex::Box NearestIndex::build(std::size_t first, std::size_t end) {
  if (end - first == 1) return box(first, end);
  const std::span range = std::span(order_).subspan(first, end - first);
  const auto centre = [&](std::uint32_t i) { return segments_[i].start + segments_[i].end; };
  Box centres{centre(range[0]), centre(range[0])};
  for (const std::uint32_t i : range) {
    centres = {glm::min(centres.low, centre(i)), glm::max(centres.high, centre(i))};
  }
  const Vec3 size = centres.high - centres.low;
  int axis = size.y > size.x ? 1 : 0;
  if (size.z > size[axis]) axis = 2;
  std::nth_element(range.begin(), range.begin() + std::ssize(range) / 2, range.end(),
                   [&](std::uint32_t i, std::uint32_t j) {
                     return std::pair(centre(i)[axis], i) < std::pair(centre(j)[axis], j);
                   });
  const std::size_t middle = std::midpoint(first, end);
  const Box left = build(first, middle);
  const Box right = build(middle, end);
  return boxes_[middle] = {glm::min(left.low, right.low), glm::max(left.high, right.high)};
}

NearestIndex::Box NearestIndex::box(std::size_t first, std::size_t end) const noexcept {
  if (end - first > 1) return boxes_[std::midpoint(first, end)];
  // A cubic lies within the hull of its Bezier points.
  const auto [a, b, c, d] = segments_[order_[first]].bezier();
  return {glm::min(glm::min(a, b), glm::min(c, d)), glm::max(glm::max(a, b), glm::max(c, d))};
}

SegmentPlace NearestIndex::nearest(const Vec3& position) const noexcept {
  Search search{position};
  int solves = 0;
  visit(0, order_.size(), search, [&](std::size_t segment) {
    if (++solves <= kMostSolves) solve(segment, search);
    return solves <= kMostSolves;
  });
  return solves <= kMostSolves ? search.place : first_of_crowd(search);
}

/// Bounds alone find the least gap, and then the first segment that ties with it; only that one is solved.
SegmentPlace NearestIndex::first_of_crowd(Search search) const noexcept {
  const auto squared = [](double gap_m) { return gap_m > 0 ? gap_m * gap_m : 0; };
  // The solves so far may all have been of segments along which the gap only falls.
  search.offer({0, 0}, glm::distance(search.position, segments_[0].start));
  const double slack_m = std::max(kTieM / 3, 4 * rounding_m(search.position, search.gap_m));
  std::size_t first = search.place.segment;
  visit(0, order_.size(), search, [&](std::size_t segment) {
    const auto found = [&](double value) {
      if (value >= search.gap_m * search.gap_m) return;
      search.gap_m = std::sqrt(std::max(value, 0.0));
      first = segment;
    };
    narrow(
        View(segments_[segment], search.position).squared_gap(),
        [&] { return squared(search.gap_m - slack_m); }, found);
    return search.gap_m > slack_m;
  });
  search.gap_m += 2 * slack_m;
  const double tied = squared(search.gap_m);
  const double wanted = squared(search.gap_m - slack_m);
  visit(0, order_.size(), search, [&](std::size_t segment) {
    if (segment >= first) return first > 0;
    narrow(
        View(segments_[segment], search.position).squared_gap(),
        [&] { return first == segment ? -HUGE_VAL : wanted; },
        [&](double value) { first = value <= tied ? segment : first; });
    return true;
  });
  // If the gap still falls at that segment's end, its least is further on.
  Search within{search.position};
  solve(first, within);
  return within.gap_m <= search.reach_m() ? within.place : follow(search.position, {first, 1});
}

/// Gives `leaf` each segment whose box is within the search's reach, until it returns false.
template <typename Leaf>
bool NearestIndex::visit(std::size_t first, std::size_t end, const Search& search,
                         const Leaf& leaf) const noexcept {
  if (end - first == 1) return leaf(order_[first]);
  const std::size_t middle = std::midpoint(first, end);
  std::tuple nearer{search.gap_to_m(box(first, middle)), first, middle};
  std::tuple further{search.gap_to_m(box(middle, end)), middle, end};
  if (further < nearer) nearer.swap(further);
  for (const auto& [gap_m, from, to] : {nearer, further}) {
    if (gap_m <= search.reach_m() && !visit(from, to, search, leaf)) return false;
  }
  return true;
}

/// Offers only places where the gap stops falling: a joint just short of one would win a tie with it.
void NearestIndex::solve(std::size_t segment, Search& search) const noexcept {
  const View view(segments_[segment], search.position);
  bool falling = view.slope[0] < 0;
  if (!falling) search.offer({segment, 0}, view.gap_m(0));
  for (const double t : sign_changes(view.slope, 0, 1)) {
    if (falling) search.offer({segment, t}, view.gap_m(t));
    falling = !falling;
  }
  if (!falling) return;
  const bool last = segment + 1 == segments_.size();
  const Segment& next = segments_[last ? 0 : segment + 1];
  if ((last && !closed_) || glm::dot(next.start - search.position, next.start_derivative) >= 0) {
    search.offer({segment, 1}, view.gap_m(1));
  }
}

SegmentPlace NearestIndex::follow(const Vec3& position, SegmentPlace start) const noexcept {
  const std::size_t count = segments_.size();
  const auto descend = [&](bool ahead) {
    Descent descent(position, ahead);
    auto [i, t] = start;
    for (std::size_t crossed = 0; crossed <= count && descent.cross(segments_[i], i, t); ++crossed) {
      if (!closed_ && i == (ahead ? count - 1 : 0)) break;
      i = (ahead ? i + 1 : i + count - 1) % count;
      t = ahead ? 0 : 1;
    }
    return descent;
  };
  const Descent ahead = descend(true);
  const Descent behind = descend(false);
  const bool back = behind.gap_m + rounding_m(position, behind.gap_m) < ahead.gap_m;
  return (back ? behind : ahead).place.value_or(start);
}

std::size_t NearestIndex::memory_bytes() const noexcept { return table_bytes(order_, boxes_); }

}  // namespace camrail
