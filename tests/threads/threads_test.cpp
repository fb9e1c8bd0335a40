// The parts that real threads share.

#include <gmock/gmock.h>

#include <future>
#include <latch>
#include <thread>

#include "server/live/leg_channel.hpp"
#include "server/sessions/worker_pool.hpp"

namespace camrail::test {
namespace {

using testing::ElementsAre;

TEST(WorkerPool, RunsViewersLastAndForgetsThoseWhoLeft) {
  WorkerPool pool(1, [] {});
  std::latch posted(1);
  std::latch done(1);
  std::vector<int> order;
  pool.post({[&] { posted.wait(); }});
  pool.post({[&] { order.push_back(1); }, true, 7});
  pool.post({[&] { order.push_back(2); }, true, 8});
  pool.post({[&] { order.push_back(3); }});
  pool.post({[&] { done.count_down(); }, true});
  pool.drop(7);
  posted.count_down();
  done.wait();
  pool.stop();
  EXPECT_THAT(order, ElementsAre(3, 2));
}

TEST(WorkerPool, ViewersNeverTakeTheLastThread) {
  std::latch begun(1);
  std::latch served(1);
  WorkerPool pool(2, [] {});
  std::atomic<int> viewers = 0;
  for (int i = 0; i < 3; ++i) {
    pool.post({[&] {
                 if (++viewers == 1) begun.count_down();
                 served.wait();
               },
               true});
  }
  begun.wait();
  std::promise<int> seen;
  pool.post({[&] {
    seen.set_value(viewers);
    served.count_down();
  }});
  EXPECT_EQ(seen.get_future().get(), 1);
  pool.stop();
}

/// Each change has the next `cut`, from its own time on.
TEST(LegChannel, NoChangeAltersAFrameThatWasSentOrMissesOneThatWasNot) {
  constexpr std::int64_t kTicks = 20'000;
  std::vector<Leg> legs(1);
  std::vector<Leg> accepted = legs;
  LegChannel channel;
  const std::shared_ptr<LegTap> tap = channel.tap(0, legs);
  std::atomic<std::int64_t> now_ns = 0;
  std::vector<std::uint64_t> sent(kTicks);
  std::jthread ticking([&] {
    for (std::int64_t tick = 1; tick < kTicks; now_ns = ++tick) {
      sent[tick] = leg_at(tap->legs_for(tick), tick).cut;
      if (tick % 64 == 0) std::this_thread::yield();
    }
  });
  for (std::int64_t from_ns = 0; now_ns < kTicks;) {
    from_ns = std::max(now_ns.load(), accepted.back().start_ns + 1);
    if (from_ns > now_ns + 1) continue;
    legs.assign(accepted.end() - std::min<std::ptrdiff_t>(3, std::ssize(accepted)), accepted.end());
    legs.push_back({.start_ns = from_ns, .cut = accepted.size()});
    if (channel.publish(legs, from_ns)) accepted.push_back(legs.back());
  }
  ticking.join();
  for (std::int64_t tick = 1; tick < kTicks; ++tick)
    ASSERT_EQ(sent[tick], leg_at(accepted, tick).cut) << tick;
  legs.push_back({.start_ns = kTicks - 1});
  EXPECT_FALSE(channel.publish(legs, kTicks - 1));
  legs.back().start_ns = kTicks;
  EXPECT_TRUE(channel.publish(legs, kTicks));
}

}  // namespace
}  // namespace camrail::test
