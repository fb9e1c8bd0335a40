#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <map>

#include "camrail/time/ticks.hpp"
#include "tests/client/following.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/proxy.hpp"

namespace camrail::test {
namespace {

using namespace std::chrono_literals;
using Frames = std::map<std::int64_t, v1::Frame>;
using FrameTest = std::function<bool(const v1::Frame&)>;

const FrameRate kRate = *FrameRate::parse("59.94");

/// A render node that records, by tick, both what the daemon sends it and what it works out for itself.
struct Node {
  explicit Node(const std::string& address)
      : client(address), follower(address, "take", {.rate = kRate, .silence_timeout = kPatience}) {
    ask(client, R"({"watch_frames": {"playback": "take", "rate": "60000/1001"}})");
  }

  /// The follower is asked ahead of the daemon, for its next vsync. That counts only if the change came in
  /// time, which on a loaded machine no lead can promise.
  void record(std::uint64_t change) {
    while (const auto message = client.receive(0s)) sent[message->frame().tick()] = message->frame();
    const auto state = follower.state();
    if (!state || state->change() < change) return;
    const std::int64_t next = tick_at(kRate, *follower.server_time_ns(std::chrono::steady_clock::now())) + 1;
    for (const std::int64_t tick : {next - 1, next}) {
      const auto seen = follower.frame_at_tick(tick);
      if (seen && seen->origin == FrameOrigin::kLocal) local.emplace(tick, seen->frame);
    }
  }

  Client client;
  Follower follower;
  Frames sent;
  Frames local;
};

class SharedPlayback : public testing::Test {
 protected:
  /// Records until all nodes have, in both ways, five ticks of the last change that pass `test`.
  void record_until(const FrameTest& test) {
    const auto state = ask(director, R"({"get_playback": {"playback": "take"}})").get_playback();
    const auto shared = [&](const Frames::value_type& entry) {
      return entry.second.server_time_ns() >= state.server_time_ns() && test(entry.second) &&
             std::ranges::all_of(nodes, [&](const Node& node) {
               return node.sent.contains(entry.first) && node.local.contains(entry.first);
             });
    };
    EXPECT_TRUE(eventually([&] {
      for (Node& node : nodes) node.record(state.change());
      return std::ranges::count_if(nodes.front().sent, shared) >= 5;
    }));
  }

  void expect_one_frame_for_each_tick() const {
    std::map<std::int64_t, std::string> first_seen;
    for (const Node& node : nodes) {
      for (const Frames* frames : {&node.sent, &node.local}) {
        for (const auto& [tick, frame] : *frames) {
          ASSERT_EQ(write_json(frame), first_seen.emplace(tick, write_json(frame)).first->second);
        }
      }
    }
  }

  Daemon daemon;
  Proxy proxy{daemon.port("tcp"), {.delay = 30ms, .jitter = 20ms}};
  Client director{daemon.address("tcp")};
  std::list<Node> nodes;
};

TEST_F(SharedPlayback, ThreeClientsRecordIdenticalFramesForEqualTicks) {
  director.put(winding_rail("wide", 2));
  director.put(winding_rail("close", 5));
  ask(director, R"({"put_sequence": {"sequence":
                    {"name": "take", "shots": [{"rail": "wide", "out_s": 500}, {"rail": "close"}]}}})");
  command_take(director, R"([{"configure": {"set": {"lead_s": 0.75}}}])");
  nodes.emplace_back(daemon.address("tcp"));
  nodes.emplace_back(proxy.address("tcp"));

  command_take(director, R"([{"play": {}}])");
  record_until([](const v1::Frame& frame) { return frame.time_s() > 0; });

  nodes.emplace_back(daemon.address("grpc"));
  const std::int64_t sought_ns = command_take(director, R"([{"seek": {"time_s": 200}}])").effective_ns();
  record_until([](const v1::Frame& frame) { return frame.time_s() >= 200; });

  const std::int64_t turned_ns =
      command_take(director, R"([{"configure": {"set": {"rate": 2.5}}}])").effective_ns();
  record_until([&](const v1::Frame& frame) {
    const double expected_s = 200 + (static_cast<double>(turned_ns - sought_ns) +
                                     2.5 * static_cast<double>(frame.server_time_ns() - turned_ns)) /
                                        1e9;
    return frame.server_time_ns() > turned_ns && std::abs(frame.time_s() - expected_s) < 1e-9;
  });

  const std::uint64_t cut = nodes.front().sent.rbegin()->second.cut();
  command_take(director, R"([{"seek": {"time_s": 499.5}}])");
  record_until([&](const v1::Frame& frame) { return frame.shot().index() == 1 && frame.cut() == cut + 2; });

  const std::uint64_t edited = director.put(winding_rail("close", 50)).revision();
  record_until([&](const v1::Frame& frame) { return frame.shot().revision() == edited; });

  expect_one_frame_for_each_tick();
}

}  // namespace
}  // namespace camrail::test
