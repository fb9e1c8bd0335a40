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

  /// The nearest place of all; of several that rounding cannot tell apart, the first. Among dozens that
  /// are about as near, the first within 0.1 µm of the nearest. It looks only at the segments whose boxes are
  /// no further than the answer, and solves 33 at most.
  SegmentPlace nearest(const Vec3& position) const noexcept;

  /// Where going along the chain from `start` stops getting nearer. If both ways get nearer, the one that
  /// ends nearer; ahead at a tie. It solves only the segments in which the gap may turn.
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
  SegmentPlace first_of_crowd(Search search) const noexcept;
  template <typename Leaf>
  bool visit(std::size_t first, std::size_t end, const Search& search, const Leaf& leaf) const noexcept;
  void solve(std::size_t segment, Search& search) const noexcept;

  std::span<const Segment> segments_;
  bool closed_;
  std::vector<std::uint32_t> order_;
  /// The box of each node of several segments, at the index where its second half starts.
  std::vector<Box> boxes_;
};

}  // namespace camrail
