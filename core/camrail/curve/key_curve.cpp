#include "camrail/curve/key_curve.hpp"

#include <utility>

#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

template <typename Value>
void drop_repeats(std::vector<Key<Value>>& keys) {
  const auto repeats = [](const Key<Value>& a, const Key<Value>& b) {
    return b.place.time_s <= a.place.time_s;
  };
  keys.erase(std::unique(keys.begin(), keys.end(), repeats), keys.end());
}

/// Adds two keys of the laps before and after, which is as far as a slope looks.
template <typename Value>
void add_neighbouring_laps(std::vector<Key<Value>>& keys, Place lap, Value rise) {
  const auto moved = [&](const Key<Value>& key, double laps) {
    return Key<Value>{{key.place.time_s + laps * lap.time_s, key.place.distance_m + laps * lap.distance_m},
                      key.value + rise * laps};
  };
  if (keys.back().place.time_s >= keys.front().place.time_s + lap.time_s) keys.pop_back();
  const std::size_t count = keys.size();
  for (int i = 0; i < 2; ++i) {
    const Key<Value> earlier = moved(keys[count - 1], -1);
    keys.push_back(moved(keys[keys.size() - count], 1));
    keys.insert(keys.begin(), earlier);
  }
  drop_repeats(keys);
}

}  // namespace

double monotone_slope(double arriving, double leaving, double share_after) noexcept {
  if (arriving * leaving <= 0) return 0;
  const double weight = (1 + share_after) / 3;
  return 1 / (weight / arriving + (1 - weight) / leaving);
}

Vec3 monotone_slope(const Vec3& arriving, const Vec3& leaving, double share_after) noexcept {
  const double before = glm::length(arriving);
  const double after = glm::length(leaving);
  const double speed = monotone_slope(before, after, share_after);
  return speed > 0 ? (arriving / before + leaving / after) * (speed / 2) : Vec3{};
}

template <typename Value>
KeyCurve<Value>::KeyCurve(std::vector<Key<Value>> keys, const KeyPass& pass, Value lap_rise) {
  if (keys.empty()) return;
  drop_repeats(keys);
  if (pass.closed) add_neighbouring_laps(keys, pass.end, lap_rise);

  const auto step = [&](std::size_t i) {
    const KeyGap gap(pass, keys[i].place, keys[i + 1].place);
    return KeyStep<Value>{gap, (keys[i + 1].value - keys[i].value) / gap.width};
  };
  std::vector<double> starts_s;
  starts_s.reserve(keys.size() + 1);
  for (const Key<Value>& key : keys) starts_s.push_back(key.place.time_s);
  cells_.reserve(keys.size());
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const bool last = i + 2 == keys.size();
    const KeyStep<Value> before = step(i > 0 ? i - 1 : i);
    const KeyStep<Value> own = step(i);
    const KeyStep<Value> after = step(last ? i : i + 1);
    const Value leaving = key_slope(pass, keys[i].place, true, own, i > 0 ? &before : nullptr);
    const Value arriving = key_slope(pass, keys[i + 1].place, false, own, last ? nullptr : &after);
    const double width = own.gap.width;
    cells_.push_back({{keys[i].value, leaving, (3.0 * own.slope - 2.0 * leaving - arriving) / width,
                       (leaving + arriving - 2.0 * own.slope) / (width * width)},
                      own.gap.origin,
                      own.gap.by_distance});
  }
  cells_.push_back({{keys.back().value}});
  index_ = BucketIndex(std::move(starts_s));
}

template <typename Value>
void KeyCurve<Value>::append_breaks(std::vector<double>& breaks_s) const {
  for (std::size_t i = 0; i < cells_.size(); ++i) breaks_s.push_back(index_.start(i));
}

template <typename Value>
std::size_t KeyCurve<Value>::memory_bytes() const noexcept {
  return table_bytes(cells_) + index_.memory_bytes();
}

template class KeyCurve<double>;
template class KeyCurve<Vec3>;

}  // namespace camrail
