#include "camrail/rail/swerves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/spline.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

/// A line of sight that turns by a right angle within twice this, about a frame, has flipped.
constexpr double kFlipS = 0.02;
/// The pan starts this long before the camera meets its target, and ends as long after it leaves.
constexpr double kSwerveS = 1;

bool sees(const Vec3& sight) { return glm::length(sight) > kSamePointM; }

/// The last time from `inside_s` toward `outside_s` at which `sight` is along `way`.
double last_along_s(const Gaze::Sight& sight, const Vec3& way, double inside_s, double outside_s) {
  for (int bit = 0; bit < 48; ++bit) {
    const double middle_s = (inside_s + outside_s) / 2;
    (glm::dot(sight(middle_s), way) > kSamePointM ? inside_s : outside_s) = middle_s;
  }
  return inside_s;
}

}  // namespace

Swerves::Swerves(const Gaze::Sight& sight, std::span<const double> breaks_s, bool repeats,
                 const Vec3& north) {
  constexpr int kLooks = 4;
  double seen_s = breaks_s.front();
  Vec3 seen = sight(seen_s);
  for (std::size_t i = 0; i + 1 < breaks_s.size(); ++i) {
    checkpoint();
    for (int look = 1; look <= kLooks; ++look) {
      const double time_s = maths::lerp(breaks_s[i], breaks_s[i + 1], static_cast<double>(look) / kLooks);
      const Vec3 now = sight(time_s);
      if (!sees(now)) continue;
      if (sees(seen) && glm::dot(seen, now) < 0) consider(sight, seen_s, time_s, north);
      seen_s = time_s;
      seen = now;
    }
  }
  if (repeats) {
    // The middle lap's worth has its seam inside it.
    const double lap_s = breaks_s.back() / 2;
    const std::vector<Pass> found = std::exchange(passes_, {});
    for (const double laps : {-2, -1, 0, 1, 2}) {
      for (Pass pass : found) {
        if (pass.middle_s < lap_s / 2 || pass.middle_s >= 1.5 * lap_s) continue;
        pass.middle_s += laps * lap_s;
        passes_.push_back(pass);
      }
    }
  }
  if (passes_.empty()) return;
  std::vector<double> starts_s{passes_.front().middle_s - passes_.front().half_s};
  for (std::size_t i = 1; i < passes_.size(); ++i) {
    const double half_gap_s = (passes_[i].middle_s - passes_[i - 1].middle_s) / 2;
    for (Pass* pass : {&passes_[i - 1], &passes_[i]}) pass->half_s = std::min(pass->half_s, half_gap_s);
    starts_s.push_back(passes_[i - 1].middle_s + half_gap_s);
  }
  index_ = BucketIndex(std::move(starts_s));
}

/// The sights at these two times are over a right angle apart.
void Swerves::consider(const Gaze::Sight& sight, double from_s, double to_s, const Vec3& north) {
  const Vec3 way = glm::normalize(glm::normalize(sight(from_s)) - glm::normalize(sight(to_s)));
  const double meets_s = last_along_s(sight, way, from_s, to_s);
  const double leaves_s = last_along_s(sight, -way, to_s, from_s);
  const Vec3 before = sight(meets_s - kFlipS);
  const Vec3 after = sight(leaves_s + kFlipS);
  if (glm::dot(before, after) >= 0) return;
  const Vec3 ahead = glm::normalize(glm::normalize(before) - glm::normalize(after));
  const Vec3 right = level_basis(ahead, north).right;
  const double middle_s = (meets_s + leaves_s) / 2;
  // On the side where the target really passes, or else to the right.
  const bool left = glm::dot(sight(middle_s), right) < -kSamePointM;
  checkpoint(8 * sizeof(Pass));
  passes_.push_back({middle_s, std::abs(leaves_s - meets_s) / 2 + kSwerveS, ahead, left ? -right : right});
}

Vec3 Swerves::bend_in(const Pass& pass, double time_s, const Vec3& sight) noexcept {
  if (!(std::abs(time_s - pass.middle_s) < pass.half_s)) return sight;
  const double x = ((time_s - pass.middle_s) / pass.half_s + 1) / 2;
  const auto [sine, cosine] = maths::sin_cos(std::numbers::pi * x * x * (3 - 2 * x));
  const double reach_m = glm::length(sight);
  // The true line counts near the ends, which it must meet, and not in the middle, where it flips.
  const Vec3 line = sees(sight) ? sight / reach_m : std::copysign(1.0, cosine) * pass.ahead;
  const Vec3 way =
      std::abs(cosine) * cosine * cosine * line + cosine * sine * sine * pass.ahead + sine * pass.aside;
  return way * (cosine * cosine * reach_m + sine * sine);
}

void Swerves::append_breaks(std::vector<double>& breaks_s) const {
  for (const Pass& pass : passes_) {
    for (const double share : {-1.0, -0.5, 0.0, 0.5, 1.0})
      breaks_s.push_back(pass.middle_s + share * pass.half_s);
  }
}

std::size_t Swerves::memory_bytes() const noexcept { return table_bytes(passes_) + index_.memory_bytes(); }

}  // namespace camrail
