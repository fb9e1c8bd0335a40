#include <cstdlib>
#include <new>

#include "tests/rail/specs.hpp"

namespace {
std::size_t allocations = 0;
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace camrail {
namespace {

TEST(Sampling, AllocatesNothing) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const RailSpec spec = trial < 20 ? random_spec(random) : random_shot(random);
    const std::size_t before_baking = allocations;
    const Rail rail(spec);
    const std::size_t before_sampling = allocations;
    ASSERT_GT(before_sampling, before_baking) << "the counter is not connected";
    for (int i = 0; i < 400; ++i) {
      const Pose pose = rail.sample({static_cast<Playhead::Kind>(i % 4), random.between(-2, 12)});
      ASSERT_TRUE(near(rail.position_at(pose.distance_m), pose_in(Space::kBlender, pose).position, 1e-6));
      ASSERT_TRUE(near(rail.position_at(rail.nearest_m(
                           pose.position, i % 2 == 0 ? std::optional(pose.distance_m) : std::nullopt)),
                       pose.position, 1e-6));
    }
    ASSERT_EQ(allocations, before_sampling);
  }
}

}  // namespace
}  // namespace camrail
