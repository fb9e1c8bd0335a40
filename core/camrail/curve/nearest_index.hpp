#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "camrail/curve/cubic.hpp"

namespace camrail {

/// The place at `t`, from 0 to 1, of a segment.
struct SegmentPlace {
  std::size_t segment = 0;
  double t = 0;
};

/// Finds the place on a chain of cubics that is nearest to a position, through a tree of boxes.
/// Immutable, so any thread may query it. No query allocates.
class NearestIndex {
 public:
  /// `segments` is not empty, and must outlive this.
  NearestIndex(std::span<const Segment> segments, bool closed);

  /// The nearest place of all; of several that rounding cannot tell apart, the first. It solves only the
  /// segments whose boxes are no further than the answer.
  SegmentPlace nearest(const Vec3& position) const noexcept;

  /// Where going along the chain from `start` stops getting nearer. If both ways get nearer, the one that
  /// ends nearer; ahead at a tie. It solves only the segments that it passes.
  SegmentPlace follow(const Vec3& position, SegmentPlace start) const noexcept;

  std::size_t memory_bytes() const noexcept;

 private:
  struct Box {
    Vec3 low{};
    Vec3 high{};
  };
  struct Search;

  // A node is a range of `order_`, and its children are the two halves.
  Box build(std::size_t first, std::size_t end);
  Box box(std::size_t first, std::size_t end) const noexcept;
  void visit(std::size_t first, std::size_t end, Search& search) const noexcept;
  void solve(std::size_t segment, Search& search) const noexcept;

  std::span<const Segment> segments_;
  bool closed_;
  std::vector<std::uint32_t> order_;
  /// The box of each node of several segments, at the index where its second half starts.
  std::vector<Box> boxes_;
};

}  // namespace camrail
