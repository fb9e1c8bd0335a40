#include "camrail/rail/rail.hpp"

namespace camrail {

double Rail::nearest_m(const Vec3& position, std::optional<double> hint_m) const noexcept {
  const auto gap = [&](double distance_m) { return glm::distance(position_at(distance_m), position); };
  double best_m = hint_m.value_or(0);
  double step_m = length_m() / 1024;
  for (int i = 1; !hint_m && i <= 1024; ++i) {
    if (gap(i * step_m) < gap(best_m)) best_m = i * step_m;
  }
  for (int halving = 0; halving < 40; ++halving, step_m /= 2) {
    while (gap(best_m + step_m) < gap(best_m)) best_m += step_m;
    while (gap(best_m - step_m) < gap(best_m)) best_m -= step_m;
  }
  return best_m;
}

}  // namespace camrail
