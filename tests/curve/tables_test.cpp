#include <algorithm>
#include <cmath>

#include "camrail/curve/bucket_index.hpp"
#include "camrail/curve/key_curve.hpp"
#include "camrail/curve/piecewise_cubic.hpp"
#include "camrail/curve/triangular_mean.hpp"
#include "tests/curve/reference.hpp"

namespace camrail {
namespace {

TEST(BucketIndex, AgreesWithBinarySearchHoweverStartsCrowd) {
  Random random(1);
  std::vector<double> starts(40, 3.0);
  for (int i = 0; i < 2000; ++i) starts.push_back(random.below(4) + std::pow(10.0, random.between(-40, 6)));
  std::ranges::sort(starts);
  const BucketIndex index(starts);
  for (const double start : starts) {
    for (const double x : {std::nextafter(start, -1.0), start, start * 1.01, -start, start * 1e300}) {
      const auto after = std::ranges::upper_bound(starts, x) - starts.begin();
      ASSERT_EQ(index.find(x), std::max<std::ptrdiff_t>(after, 1) - 1) << x;
    }
  }
  EXPECT_LT(index.memory_bytes(), 300 * starts.size());
}

struct Stop {
  double place;
  double value;
};

auto eased_through(const std::vector<Stop>& stops, std::optional<double> period) {
  std::vector<Key<double>> keys;
  keys.reserve(stops.size());
  for (const Stop& stop : stops) keys.push_back({{stop.place}, stop.value});
  return KeyCurve<double>(keys, {.end = {period.value_or(0)}, .closed = period.has_value()});
}

TEST(Keys, PassThroughEachKeyWithoutOvershoot) {
  Random random(2);
  std::vector<Stop> keys{{1, 5}};
  while (keys.size() < 50)
    keys.push_back({keys.back().place + std::exp(random.between(-4, 4)), random.between(-9, 9)});
  const auto curve = eased_through(keys, std::nullopt);
  EXPECT_EQ(curve.at({0}), 5);
  EXPECT_EQ(curve.at({1e9}), keys.back().value);
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const auto [low, high] = std::minmax(keys[i - 1].value, keys[i].value);
    EXPECT_EQ(curve.at({keys[i].place}), keys[i].value);
    for (int step = 0; step < 20; ++step) {
      const double value = curve.at({std::lerp(keys[i - 1].place, keys[i].place, step / 20.0)});
      ASSERT_TRUE(value >= low - 1e-12 && value <= high + 1e-12) << i;
    }
  }
}

TEST(Keys, JoinAcrossASeamAsAnywhereElse) {
  const auto wrapped = eased_through({{1, 4}, {4, 9}, {6, 0}, {9, 1}}, 10);
  const auto unrolled = eased_through({{6, 0}, {9, 1}, {11, 4}, {14, 9}}, std::nullopt);
  EXPECT_NEAR(wrapped.at({9.5}), unrolled.at({9.5}), 1e-12);
  EXPECT_NEAR(wrapped.at({0.5}), unrolled.at({10.5}), 1e-12);
  EXPECT_EQ(eased_through({{0, 7}, {10, 7}}, 10).at({3}), 7);
}

TEST(TriangularMean, AgreesWithAPlainSumPastBothEnds) {
  Random random(3);
  std::vector<double> starts;
  std::vector<Polynomial<4>> cells;
  double value = 0;
  for (int i = 0; i < 37; ++i) {
    constexpr double kWidth = 10.0 / 37;
    const double rise = (i == 36 ? 0 : random.between(-1, 1)) - value;
    starts.push_back(i * kWidth);
    cells.push_back({value, 0, 3 * rise / std::pow(kWidth, 2), -2 * rise / std::pow(kWidth, 3)});
    value += rise;
  }
  const PiecewiseCubic table(starts, cells);
  for (int trial = 0; trial < 40; ++trial) {
    const bool closed = trial % 2 == 0;
    const double centre = random.between(0, 10);
    const double radius = std::pow(10.0, random.between(-2, 1));
    double sum = 0;
    for (int i = -2000; i < 2000; ++i) {
      const double share = (i + 0.5) / 2000;
      const double x = centre + share * radius;
      sum +=
          (1 - std::abs(share)) * table.at(closed ? std::fmod(x + 10, 10) : 10 - std::abs(10 - std::abs(x)));
    }
    EXPECT_NEAR(TriangularMean(table, 10, closed).around(centre, radius), sum / 2000, 1e-5) << trial;
  }
}

}  // namespace
}  // namespace camrail
