// The C API's follower against the whole service, over a simulated link, with no thread and no sleep.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <random>

#include "camrail/camrail.h"
#include "camrail/document/framing.hpp"
#include "camrail/document/values.hpp"
#include "tests/service/stage.hpp"
#include "tests/support/heap.hpp"

namespace camrail::test {
namespace {

constexpr std::int64_t kMillisecond = 1'000'000;

/// One way of a link. What it carries keeps its order.
struct Lane {
  std::deque<std::pair<std::int64_t, std::string>> waiting;

  void carry(std::int64_t due_ns, std::string bytes) {
    waiting.emplace_back(std::max(due_ns, next_ns(0, true)), std::move(bytes));
  }
  std::int64_t next_ns(std::int64_t otherwise, bool last = false) const {
    return waiting.empty() ? otherwise : (last ? waiting.back() : waiting.front()).first;
  }
  std::optional<std::string> take(std::int64_t now_ns) {
    if (next_ns(now_ns + 1) > now_ns) return std::nullopt;
    std::string bytes = std::move(waiting.front().second);
    waiting.pop_front();
    return bytes;
  }
};

class SimulatedFollower : public ServiceTest {
 protected:
  SimulatedFollower() {
    open_output = [this](v1::Output&) { return tape; };
    start();
    service->preload({bake(line_rail("take", 100'000))});
    start_ns = LocalClient(*service).call(command("take", "{'play': {}}")).command().effective_ns();
  }
  ~SimulatedFollower() override { camrail_follower_free(follower); }

  void follow(const camrail_follower_options& options = {}) {
    camrail_follower_free(std::exchange(follower, camrail_follower_new("take", &options, nullptr)));
    client.emplace(*service);
    up_ = down_ = {};
    camrail_follower_opened(follower, CAMRAIL_STREAM, local_ns());
  }

  std::int64_t local_ns() const {
    return std::llround(static_cast<double>(clock.now_ns() - start_ns) * (1 + drift)) + 77'000 * kMillisecond;
  }

  /// Returns false once the follower gives the connection up.
  bool run(std::int64_t milliseconds) {
    for (const std::int64_t end_ns = clock.now_ns() + milliseconds * kMillisecond; clock.now_ns() < end_ns;) {
      const std::int64_t now_ns = clock.now_ns();
      exchange(now_ns);
      const void* bytes = nullptr;
      std::size_t size = 0;
      const std::int64_t wait_ns = camrail_follower_poll(follower, local_ns(), &bytes, &size);
      if (wait_ns < 0) return false;
      if (size > 0 && !silent)
        up_.carry(now_ns + delay_ns(), std::string(static_cast<const char*>(bytes) + 4, size - 4));
      run_for(
          static_cast<double>(
              std::min({now_ns + wait_ns + 1, up_.next_ns(end_ns), down_.next_ns(end_ns), end_ns}) - now_ns) /
          1e9);
    }
    return true;
  }

  std::optional<camrail_frame> frame() const {
    camrail_frame now;
    return camrail_follower_frame_at(follower, local_ns(), &now) == CAMRAIL_OK ? std::optional(now)
                                                                               : std::nullopt;
  }

  double error_s(const camrail_frame& shown) const {
    return std::abs(shown.position[1] - static_cast<double>(clock.now_ns() - start_ns) / 1e9);
  }

  camrail_follower_status status() const {
    camrail_follower_status now;
    camrail_follower_get_status(follower, local_ns(), &now);
    return now;
  }

  std::shared_ptr<Tape> tape = std::make_shared<Tape>();
  std::int64_t start_ns = 0;
  std::int64_t least_delay_ns = kMillisecond;
  std::int64_t jitter_ns = 0;
  double drift = 0;
  bool silent = false;
  bool bakes = true;
  camrail_follower* follower = nullptr;
  std::optional<LocalClient> client;

 private:
  std::int64_t delay_ns() { return least_delay_ns + static_cast<std::int64_t>(random_() % (jitter_ns + 1)); }

  void exchange(std::int64_t now_ns) {
    while (const auto request = up_.take(now_ns)) client->session().receive(*request);
    do {
      client->session().resume();
      jobs().settle();
      while (const auto answer = client->session().outbox().take()) {
        std::string framed;
        append_framed(framed, answer->bytes);
        down_.carry(now_ns + delay_ns(), std::move(framed));
      }
    } while (client->session().can_resume());
    while (const auto answer = down_.take(now_ns)) {
      // In two pieces, cut anywhere.
      const std::size_t cut = random_() % answer->size();
      camrail_follower_receive(follower, answer->data(), cut, local_ns());
      camrail_follower_receive(follower, answer->data() + cut, answer->size() - cut, local_ns());
    }
    if (bakes) camrail_follower_work(follower);
  }

  Lane up_;
  Lane down_;
  std::mt19937_64 random_{9};
};

TEST_F(SimulatedFollower, IsWithinAMillisecondFromItsFirstFrameBehind150To170MsEachWay) {
  least_delay_ns = 150 * kMillisecond;
  jitter_ns = 20 * kMillisecond;
  std::vector<double> errors_s;
  for (int attempt = 0; attempt < 30; ++attempt) {
    drift = attempt % 2 == 0 ? 100e-6 : -100e-6;
    follow();
    for (int step = 0; step < 80; ++step) {
      ASSERT_TRUE(run(100));
      if (const auto shown = frame()) errors_s.push_back(error_s(*shown));
      ASSERT_TRUE(step < 35 || frame()) << "no frame after 3.5 s";
    }
  }
  std::ranges::sort(errors_s);
  const double error_s = errors_s[errors_s.size() * 99 / 100];
  RecordProperty("p99_error_us", static_cast<int>(error_s * 1e6));
  EXPECT_LT(error_s, 1e-3);
  EXPECT_GE(status().round_trip_ns, 299 * kMillisecond);
}

TEST_F(SimulatedFollower, ShowsTheDaemonsFramesUntilItHasBakedAndThenAllocatesNothing) {
  bakes = false;
  follow();
  ASSERT_TRUE(run(500));
  EXPECT_TRUE(status().loading);
  heap() = {};
  const camrail_frame sent = frame().value();
  EXPECT_EQ(heap().allocations, 0U);
  EXPECT_EQ(sent.origin, CAMRAIL_ORIGIN_DAEMON);
  EXPECT_LT(error_s(sent), 1e-6);
  camrail_follower_work(follower);
  heap() = {};
  const camrail_frame own = frame().value();
  EXPECT_EQ(heap().allocations, 0U);
  EXPECT_EQ(own.origin, CAMRAIL_ORIGIN_LOCAL);
  EXPECT_THAT(own.timecode, testing::StartsWith("00:00:00:"));
}

TEST_F(SimulatedFollower, HasTheDaemonsBitsThroughTenMinutesOfNudges) {
  const int seconds = std::getenv("CAMRAIL_SANITIZED") != nullptr ? 30 : 600;
  LocalClient(*service).call(request("'add_output': {'output': {'playback': 'take'}}"));
  follow();
  ASSERT_TRUE(run(500));
  v1::NudgeRequest nudge;
  nudge.set_playback("take");
  std::size_t most_bytes = 0;
  std::size_t compared = 0;
  for (int i = 0; i < 125 * seconds; ++i) {
    nudge.mutable_nudge()->set_pan_deg(20 * std::sin(i * 0.01));
    nudge.mutable_nudge()->set_zoom(2 + std::sin(i * 0.003));
    service->show().playbacks.nudge({}, nudge);
    ASSERT_TRUE(run(8));
    most_bytes = std::max(most_bytes, service->show().account.bytes(Use::kShow));
    for (const v1::Frame& sent : std::exchange(tape->frames, {})) {
      camrail_frame own;
      ASSERT_EQ(camrail_follower_frame_at_tick(follower, sent.tick(), &own), CAMRAIL_OK);
      const camrail_frame theirs = read_frame(Fields(sent.SerializeAsString()));
      ASSERT_THAT(own.orientation, testing::ElementsAreArray(theirs.orientation));
      ASSERT_THAT(own.position, testing::ElementsAreArray(theirs.position));
      ASSERT_EQ(std::tuple(own.focal_length_mm, own.cut, own.revision, own.origin),
                std::tuple(sent.focal_length_mm(), 0, 1, CAMRAIL_ORIGIN_LOCAL));
      compared += own.pan_deg != 0 ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 59 * seconds);
  RecordProperty("most_kib", static_cast<int>(most_bytes >> 10U));
  // Six seconds of legs, twice.
  EXPECT_LT(most_bytes, 2 << 20);
}

TEST_F(SimulatedFollower, PastItsLimitOnMemoryItKeepsToTheDaemonsFrames) {
  follow({.limit_bytes = 1000});
  ASSERT_TRUE(run(500));
  EXPECT_EQ(frame().value().origin, CAMRAIL_ORIGIN_DAEMON);
  EXPECT_THAT(status().fallback_cause, testing::HasSubstr("limit of 1000 bytes"));
}

TEST_F(SimulatedFollower, GivesUpOnSilenceAndPlaysOnWhileItBacksOff) {
  follow();
  ASSERT_TRUE(run(500));
  silent = true;
  EXPECT_TRUE(run(1900));
  EXPECT_FALSE(run(300));
  std::int64_t longest_ms = 200;
  for (int attempt = 0; attempt < 7; ++attempt, longest_ms = std::min<std::int64_t>(2 * longest_ms, 2000)) {
    const std::int64_t pause_ms = camrail_follower_closed(follower, "refused") / kMillisecond;
    EXPECT_TRUE(pause_ms >= longest_ms / 2 && pause_ms <= longest_ms) << pause_ms;
    EXPECT_STREQ(status().error.reason, attempt == 0 ? "TIMED_OUT" : "CONNECTION_FAILED");
  }
  run_for(60);
  EXPECT_LT(error_s(frame().value()), 1e-4);
}

TEST_F(SimulatedFollower, NamesWhatIsNotADaemon) {
  follow();
  camrail_follower_receive(follower, "HTTP/1.1 400", 12, local_ns());
  EXPECT_FALSE(run(1));
  camrail_follower_closed(follower, nullptr);
  EXPECT_THAT(status().error.message, testing::HasSubstr("not a camrail TCP door"));
}

}  // namespace
}  // namespace camrail::test
