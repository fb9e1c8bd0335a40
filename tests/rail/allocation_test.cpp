#include "camrail/curve/checkpoint.hpp"
#include "tests/rail/specs.hpp"
#include "tests/support/heap.hpp"

namespace camrail {
namespace {

/// The heap's peak is then how far it got ahead of what was declared.
class Auditor final : public Supervisor {
 public:
  Auditor() {
    test::heap() = {.allowed = [] {
      return current() != nullptr ? static_cast<std::int64_t>(current()->declared_bytes()) : 0;
    }};
  }

  mutable int checks = 0;
  int last_check = -1;

 private:
  void check() override {
    if (checks++ == last_check) throw std::runtime_error("stop");
  }
};

RailSpec long_spec(Random& random, int trial) {
  RailSpec spec = random_spec(random);
  for (int i = 0; i < 1500; ++i) {
    const Vec3 step = trial % 2 == 0 ? random.vector(1) : Vec3(1, std::sin(i * 0.1), 0);
    spec.points.push_back({spec.points.back().position + step});
  }
  return spec;
}

TEST(Baking, DeclaresItsMemoryBeforeItTakesIt) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const RailSpec spec = long_spec(random, trial);
    const Auditor auditor;
    const Rail rail(spec);
    EXPECT_LT(test::heap().peak_bytes, 200'000) << trial;
    EXPECT_LT(auditor.declared_bytes(), 4 * rail.memory_bytes()) << trial;
  }
}

TEST(Baking, CanBeEndedAtAnyCheckpointAndLeavesNothing) {
  Random random(2);
  const RailSpec spec = long_spec(random, 1);
  int checks = 0;
  {
    const Auditor auditor;
    const Rail rail(spec);
    checks = auditor.checks;
  }
  ASSERT_GT(checks, 100);
  for (int part = 0; part < 10; ++part) {
    Auditor auditor;
    auditor.last_check = checks * part / 10;
    try {
      const Rail rail(spec);
    } catch (const std::runtime_error&) {
      auditor.last_check = -1;
    }
    const std::int64_t left_bytes = test::heap().bytes;
    EXPECT_EQ(auditor.last_check, -1);
    EXPECT_EQ(left_bytes, 0);
  }
}

TEST(Sampling, AllocatesNothing) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const RailSpec spec = trial < 20 ? random_spec(random) : random_shot(random);
    const std::size_t before_baking = test::heap().allocations;
    const Rail rail(spec);
    const std::size_t before_sampling = test::heap().allocations;
    ASSERT_GT(before_sampling, before_baking) << "the counter is not connected";
    for (int i = 0; i < 400; ++i) {
      const Pose pose = rail.sample({static_cast<Playhead::Kind>(i % 4), random.between(-2, 12)});
      ASSERT_TRUE(near(rail.position_at(pose.distance_m), pose_in(Space::kBlender, pose).position, 1e-6));
      ASSERT_TRUE(near(rail.position_at(rail.nearest_m(
                           pose.position, i % 2 == 0 ? std::optional(pose.distance_m) : std::nullopt)),
                       pose.position, 1e-6));
    }
    ASSERT_EQ(test::heap().allocations, before_sampling);
  }
}

}  // namespace
}  // namespace camrail
