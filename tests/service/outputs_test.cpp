#include <fmt/core.h>

#include "tests/service/service_test.hpp"

// After the standard headers that Boost 1.74's Asio needs.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

namespace camrail::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

/// Notes the frames that the service gives it.
class Tape final : public OutputSender {
 public:
  void send(const v1::Frame& frame, const Labelling& /*labelling*/, std::size_t /*missed*/) override {
    frames.push_back(frame);
  }
  void report(const SourcePtr& /*source*/, v1::OutputStatus& /*status*/) override {}

  std::vector<v1::Frame> frames;
};

class OutputsTest : public ServiceTest {
 protected:
  void start_with_line(const Limits& limits = {}) {
    open_output = [this](v1::Output&) { return tapes.emplace_back(std::make_shared<Tape>()); };
    start(limits);
    // x is the time.
    LocalClient(*service).call(
        request("'put_rail': {'rail': {'name': 'line', 'points': [[0, 0], [100, 0]]}}"));
  }

  v1::ServerMessage add(const std::string& more) {
    return LocalClient(*service).call(request(fmt::format(
        "'add_output': {{'output': {{'playback': 'line', 'destination': '{}'{}}}}}", tapes.size(), more)));
  }

  std::vector<std::shared_ptr<Tape>> tapes;
};

TEST_F(OutputsTest, ADelayShowsAnEarlierCameraAtTheSameTick) {
  start_with_line();
  for (const char* delay : {"", ", 'delay_frames': 3", ", 'delay_ms': -20"}) {
    ASSERT_TRUE(add(std::string(", 'rate': {'numerator': 25}") + delay).has_add_output());
  }
  LocalClient(*service).call(command("line", "{'play': {}}"));
  run_for(2);
  std::vector<double> x;
  for (const auto& tape : tapes) {
    ASSERT_EQ(tape->frames.size(), 50);
    EXPECT_EQ(tape->frames.back().server_time_ns(), clock.now_ns());
    x.push_back(tape->frames.back().position().x());
  }
  EXPECT_THAT(x, ElementsAre(DoubleNear(2, 1e-6), DoubleNear(1.88, 1e-6), DoubleNear(2.02, 1e-6)));
}

TEST_F(OutputsTest, TheLastOneRemovedLeavesNoTimer) {
  start_with_line();
  add("");
  run_for(1);
  LocalClient(*service).call(request("'remove_output': {'name': 'line'}"));
  run_for(1);
  EXPECT_EQ(tapes[0]->frames.size(), 60);
  EXPECT_EQ(alarm_ns(), 0);
}

TEST_F(OutputsTest, OneOverTheLimitIsRefused) {
  start_with_line({.outputs = 2});
  EXPECT_TRUE(add("").has_add_output());
  EXPECT_TRUE(add("").has_add_output());
  EXPECT_THAT(add("").error().message(), HasSubstr("limit of 2 outputs"));
}

TEST_F(OutputsTest, TicksThatCameTooLateAreCountedAsMissed) {
  boost::asio::io_context context;
  const boost::asio::ip::udp::socket receiver(context, {boost::asio::ip::address_v4::loopback(), 0});
  start();
  LocalClient client(*service);
  client.call(request("'put_rail': {'rail': {'name': 'line', 'points': [[0, 0], [100, 0]]}}"));
  client.call(request(
      fmt::format("'add_output': {{'output': {{'playback': 'line', 'destination': 'freed://127.0.0.1:{}'}}}}",
                  receiver.local_endpoint().port())));
  run_for(0.5);
  clock.set(clock.now_ns() + kNanosPerSecond);
  run_for(0);
  const v1::OutputStatus status = client.call(request("'get_status': {}")).get_status().outputs(0);
  EXPECT_EQ(status.sent_frames(), 31);
  EXPECT_EQ(status.missed_frames(), 59);
}

}  // namespace
}  // namespace camrail::test
