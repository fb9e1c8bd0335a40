#include "camrail/curve/monotone_keys.hpp"

#include <algorithm>
#include <utility>

namespace camrail {
namespace {

double secant(const Key& a, const Key& b) { return (b.value - a.value) / (b.place - a.place); }

double slope_at(const Key& before, const Key& key, const Key& after) {
  const double arriving = secant(before, key);
  const double leaving = secant(key, after);
  if (arriving * leaving <= 0) return 0;
  const double weight = (1 + (after.place - key.place) / (after.place - before.place)) / 3;
  return 1 / (weight / arriving + (1 - weight) / leaving);
}

void drop_repeats(std::vector<Key>& keys) {
  const auto repeats =
      std::ranges::unique(keys, [](const Key& a, const Key& b) { return b.place <= a.place; });
  keys.erase(repeats.begin(), repeats.end());
}

/// Adds two keys of the laps before and after, which is as far as a slope looks.
std::vector<Key> with_neighbouring_laps(std::vector<Key> keys, double period) {
  if (keys.back().place >= keys.front().place + period) keys.pop_back();
  const std::size_t count = keys.size();
  for (int i = 0; i < 2; ++i) {
    const Key earlier = keys[count - 1];
    const Key later = keys[keys.size() - count];
    keys.push_back({later.place + period, later.value});
    keys.insert(keys.begin(), {earlier.place - period, earlier.value});
  }
  drop_repeats(keys);
  return keys;
}

}  // namespace

PiecewiseCubic join_keys(std::vector<Key> keys, std::optional<double> period) {
  if (keys.empty()) return {};
  drop_repeats(keys);
  if (period) keys = with_neighbouring_laps(std::move(keys), *period);

  std::vector<double> starts{keys.front().place};
  std::vector<Polynomial<4>> cells{{keys.front().value}};
  double leaving = 0;
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const double arriving = i + 2 < keys.size() ? slope_at(keys[i], keys[i + 1], keys[i + 2]) : 0;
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

}  // namespace camrail
