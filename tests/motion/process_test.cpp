#include "camrail/motion/process.hpp"

#include <gtest/gtest.h>

#include "camrail/motion/motion_check.hpp"
#include "tests/rail/specs.hpp"

namespace camrail {
namespace {

constexpr std::size_t kAnyCount = 1'000'000;

RailSpec random_move(Random& random, int seed) {
  if (seed % 2 == 1) return random_shot(random);
  RailSpec spec = random_spec(random);
  // A camera that looks along a corner, or flips with a Frenet frame, turns too fast at any pace.
  spec.aim.look_at = Vec3{0, 0, 0} + 40.0 * glm::normalize(random.vector(1) * Vec3{1, 1, 0.2});
  return spec;
}

TEST(FitLimits, RandomRailsPassTheirCheckOnTheSamePath) {
  for (int seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RailSpec spec = random_move(random, seed);
    spec.limits = {random.between(1, 8), random.between(0.5, 8), random.between(20, 200)};
    const Rail before(spec);
    const Processed done = process(spec, {.fit_limits = true}, kAnyCount);
    const Rail after(done.spec);
    EXPECT_EQ(check_motion(after).breach_count, 0);
    EXPECT_GE(after.duration_s(), before.duration_s());
    EXPECT_EQ(after.markers().size(), before.markers().size());
    for (int look = 0; look <= 40; ++look) {
      const Playhead place = Playhead::fraction(look / 40.0);
      EXPECT_LT(glm::distance(after.sample(place).position, before.sample(place).position), 1e-3);
    }
  }
}

TEST(Trim, RandomShotsShowWhatThatRangeDid) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const RailSpec spec = random_shot(random);
    const Rail before(spec);
    const double in_s = random.between(0, 0.4) * before.duration_s();
    const double out_s = random.between(0.6, 1) * before.duration_s();
    const Rail after(process(spec, {.trim_s = std::pair(in_s, out_s)}, kAnyCount).spec);
    for (int look = 0; look < 100; ++look) {
      const double time_s = random.between(in_s, out_s);
      const Pose was = before.sample(Playhead::time(time_s));
      const Pose is = after.sample(Playhead::time(time_s - in_s));
      EXPECT_LT(glm::distance(was.position, is.position), 1e-4);
      EXPECT_LT(angle_between_deg(was.orientation, is.orientation), 0.05);
      EXPECT_NEAR(is.lens.f_stop / was.lens.f_stop, 1, 1e-3);
    }
  }
}

TEST(Process, AllStepsTogetherTakeAnyShot) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RailSpec spec = random_move(random, seed);
    spec.keys = static_cast<KeyStyle>(random.below(3));
    spec.limits.accel_mps2 = 3;
    const ProcessSteps steps{.despike = true,
                             .smooth_s = 1,
                             .trim_s = std::pair(1, 6),
                             .duration_s = 4,
                             .fit_limits = true,
                             .simplify = Tolerance{0.01, 0.2}};
    const Processed done = process(spec, steps, kAnyCount);
    ASSERT_EQ(done.reports.size(), 6);
    EXPECT_DOUBLE_EQ(done.reports[3].duration_s, 4);
    EXPECT_LE(done.reports[5].moved_m, 0.011);
    EXPECT_EQ(check_motion(Rail(done.spec)).breach_count, 0);
  }
}

}  // namespace
}  // namespace camrail
