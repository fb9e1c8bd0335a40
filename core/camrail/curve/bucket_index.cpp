#include "camrail/curve/bucket_index.hpp"

#include <limits>
#include <utility>

#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

constexpr std::size_t kLongestScan = 8;
constexpr std::size_t kBucketsPerInterval = 4;
/// Keeps a grid's scale finite when its starts are all but equal.
constexpr double kNarrowestGrid = 1e-290;

}  // namespace

BucketIndex::BucketIndex(std::vector<double> starts) : starts_(std::move(starts)) {
  const std::size_t count = starts_.size();
  starts_.push_back(std::numeric_limits<double>::infinity());
  starts_.shrink_to_fit();
  root_ = add_grid(0, count);
  buckets_.shrink_to_fit();
}

BucketIndex::Grid BucketIndex::add_grid(std::size_t first, std::size_t end) {
  const double extent = starts_[end - 1] - starts_[first];
  const std::size_t count = (end - first) * kBucketsPerInterval;
  const auto size = static_cast<double>(count);
  const Grid grid{starts_[first], size / std::max(extent, kNarrowestGrid), size, buckets_.size()};
  buckets_.resize(grid.offset + count + 1);

  std::size_t next = first;
  for (std::size_t bucket = grid.offset; bucket <= grid.offset + count; ++bucket) {
    const std::size_t inside = next;
    while (next < end && grid.bucket(starts_[next]) == bucket) ++next;
    auto entry = static_cast<std::uint32_t>(std::max<std::size_t>(inside, 1) - 1);
    if (next - inside > kLongestScan && extent >= kNarrowestGrid) {
      const Grid finer = add_grid(inside, next);
      entry = kGridFlag + static_cast<std::uint32_t>(grids_.size());
      grids_.push_back(finer);
    }
    buckets_[bucket] = entry;
  }
  return grid;
}

std::size_t BucketIndex::memory_bytes() const noexcept { return table_bytes(starts_, buckets_, grids_); }

}  // namespace camrail
