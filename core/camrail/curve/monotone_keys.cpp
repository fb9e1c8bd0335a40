#include "camrail/curve/monotone_keys.hpp"

#include <algorithm>
#include <utility>

#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

template <typename AnyKey>
auto secant(const AnyKey& a, const AnyKey& b) {
  return (b.value - a.value) / (b.place - a.place);
}

/// The slope at `keys[i]`, which is zero at the last.
template <typename AnyKey, typename Rule>
decltype(AnyKey::value) slope_at(const std::vector<AnyKey>& keys, std::size_t i, Rule rule) {
  if (i + 1 == keys.size()) return {};
  const double share_after = (keys[i + 1].place - keys[i].place) / (keys[i + 1].place - keys[i - 1].place);
  return rule(secant(keys[i - 1], keys[i]), secant(keys[i], keys[i + 1]), share_after);
}

template <typename AnyKey>
void drop_repeats(std::vector<AnyKey>& keys) {
  const auto repeats = [](const AnyKey& a, const AnyKey& b) { return b.place <= a.place; };
  keys.erase(std::unique(keys.begin(), keys.end(), repeats), keys.end());
}

/// Adds two keys of the laps before and after, which is as far as a slope looks.
template <typename AnyKey>
std::vector<AnyKey> with_neighbouring_laps(std::vector<AnyKey> keys, double period) {
  if (keys.back().place >= keys.front().place + period) keys.pop_back();
  const std::size_t count = keys.size();
  for (int i = 0; i < 2; ++i) {
    const AnyKey earlier = keys[count - 1];
    const AnyKey later = keys[keys.size() - count];
    keys.push_back({later.place + period, later.value});
    keys.insert(keys.begin(), {earlier.place - period, earlier.value});
  }
  drop_repeats(keys);
  return keys;
}

}  // namespace

double monotone_slope(double arriving, double leaving, double share_after) noexcept {
  if (arriving * leaving <= 0) return 0;
  const double weight = (1 + share_after) / 3;
  return 1 / (weight / arriving + (1 - weight) / leaving);
}

Vec3 steady_velocity(const Vec3& arriving, const Vec3& leaving, double share_after) noexcept {
  const double before = glm::length(arriving);
  const double after = glm::length(leaving);
  const double speed = monotone_slope(before, after, share_after);
  return speed > 0 ? (arriving / before + leaving / after) * (speed / 2) : Vec3{};
}

PiecewiseCubic join_keys(std::vector<Key> keys, std::optional<double> period) {
  if (keys.empty()) return {};
  drop_repeats(keys);
  if (period) keys = with_neighbouring_laps(std::move(keys), *period);

  std::vector<double> starts{keys.front().place};
  std::vector<Polynomial<4>> cells{{keys.front().value}};
  double leaving = 0;
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const double arriving = slope_at(keys, i + 1, monotone_slope);
    const double width = keys[i + 1].place - keys[i].place;
    const double mean = secant(keys[i], keys[i + 1]);
    starts.push_back(keys[i].place);
    cells.push_back({keys[i].value, leaving, (3 * mean - 2 * leaving - arriving) / width,
                     (leaving + arriving - 2 * mean) / (width * width)});
    leaving = arriving;
  }
  starts.push_back(keys.back().place);
  cells.push_back({keys.back().value});
  return {std::move(starts), std::move(cells)};
}

KeyedPath::KeyedPath(std::vector<VectorKey> keys, std::optional<double> period) {
  if (keys.empty()) return;
  drop_repeats(keys);
  if (period) keys = with_neighbouring_laps(std::move(keys), *period);

  std::vector<double> starts{keys.front().place};
  cells_.reserve(keys.size());
  Vec3 leaving{};
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const Vec3 arriving = slope_at(keys, i, steady_velocity);
    const double width = keys[i].place - keys[i - 1].place;
    const Cubic unit = Segment{keys[i - 1].value, keys[i].value, leaving * width, arriving * width}.cubic();
    starts.push_back(keys[i].place);
    cells_.push_back({unit.c0, leaving, unit.c2 / (width * width), unit.c3 / (width * width * width)});
    leaving = arriving;
  }
  cells_.push_back({keys.back().value});
  index_ = BucketIndex(std::move(starts));
}

std::size_t KeyedPath::memory_bytes() const noexcept { return table_bytes(cells_) + index_.memory_bytes(); }

}  // namespace camrail
