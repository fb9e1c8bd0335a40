#include <gmock/gmock.h>

#include "camrail/client/client.hpp"
#include "tests/support/doors.hpp"
#include "tests/support/messages.hpp"

namespace camrail::test {
namespace {

class SlowSubscriber : public DoorTest {};
CAMRAIL_ON_BOTH_DOORS(SlowSubscriber);

v1::ClientMessage frames_request(int rate) {
  v1::ClientMessage request;
  request.mutable_watch_frames()->set_playback("a");
  request.mutable_watch_frames()->mutable_rate()->set_numerator(rate);
  return request;
}

TEST_P(SlowSubscriber, OneThatStopsReadingIsDroppedWithAReasonWhileAnotherGoesOn) {
  Client healthy(address());
  healthy.put(line_rail("a", 10));
  healthy.call(frames_request(60));
  Client stuck(address());
  // Enough to fill every buffer on the way within a second or two.
  for (int i = 0; i < 20; ++i) stuck.call(frames_request(1000));

  v1::ClientMessage get_status;
  get_status.mutable_get_status();
  v1::GetStatusResponse status;
  ASSERT_TRUE(eventually([&] {
    EXPECT_TRUE(healthy.receive(kPatience).value().has_frame());
    status = healthy.call(get_status).get_status();
    return status.clients_size() == 1;
  }));
  ASSERT_EQ(status.closures_size(), 1);
  EXPECT_EQ(status.closures(0).cause().reason(), "SLOW_CLIENT");
  EXPECT_THAT(status.closures(0).client().address(), testing::StartsWith(GetParam() + "://127.0.0.1:"));
  EXPECT_EQ(status.clients(0).subscriptions(), 1U);
}

}  // namespace
}  // namespace camrail::test
