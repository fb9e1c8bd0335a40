#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace camrail {

/// Bounds the memory of baking: no adaptive table grows past this many rows.
constexpr std::size_t kMaxTableRows = 5'000'000;

/// The most that a bake holds at once for each point, and for each row of its adaptive tables, with all that
/// is built on that row. It declares these at its checkpoints; a test holds them against the allocator.
constexpr std::size_t kBytesPerPoint = 800;
constexpr std::size_t kMoreBytesPerKeyedPoint = 500;
constexpr std::size_t kBytesPerSpan = 300;
constexpr std::size_t kBytesPerCell = 90;
constexpr std::size_t kBytesPerGazeLeg = 180;

/// A table would need more than `kMaxTableRows` to reach its accuracy.
class TableFull : public std::length_error {
 public:
  TableFull() : std::length_error("a baked table is full") {}
};

inline void sort_distinct(std::vector<double>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The heap memory that some vectors hold.
template <typename... Row>
std::size_t table_bytes(const std::vector<Row>&... tables) noexcept {
  return ((tables.capacity() * sizeof(Row)) + ...);
}

}  // namespace camrail
