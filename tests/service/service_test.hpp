#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <optional>
#include <string_view>

#include "camrail/wire/json.hpp"
#include "server/outputs/udp_output.hpp"
#include "tests/service/local_client.hpp"
#include "tests/support/messages.hpp"

namespace camrail::test {

class FakeClock final : public Clock {
 public:
  std::int64_t now_ns() const noexcept override { return now_ns_; }
  void set(std::int64_t now_ns) { now_ns_ = now_ns; }

 private:
  std::atomic<std::int64_t> now_ns_ = 1'800'000'000 * kNanosPerSecond;
};

/// A service on a real database and a fake clock.
class ServiceTest : public testing::Test {
 protected:
  /// Starts it, or starts it again. Its clients must be gone.
  void start(const Limits& limits = {}, Retention retention = {}) {
    service.reset();
    store.emplace(folder.path(), retention);
    service.emplace(*store, clock, limits, open_output);
    alarm_ns = 0;
    service->playbacks().set_alarm([this](std::int64_t server_ns) { alarm_ns = server_ns; });
  }

  /// Moves the clock on, and ticks only when the service has asked for it.
  void run_for(double seconds) {
    const std::int64_t end_ns = clock.now_ns() + std::llround(seconds * 1e9);
    while (alarm_ns != 0 && alarm_ns <= end_ns) {
      clock.set(std::max(alarm_ns.exchange(0), clock.now_ns()));
      service->playbacks().tick();
    }
    clock.set(end_ns);
  }

  TempFolder folder;
  FakeClock clock;
  OpenOutput open_output = open_udp_output;
  /// 0 when none is set.
  std::atomic<std::int64_t> alarm_ns = 0;
  std::optional<Store> store;
  std::optional<Service> service;
};

/// A request from JSON, in which ' stands for ".
inline v1::ClientMessage request(std::string json) {
  std::replace(json.begin(), json.end(), '\'', '"');
  v1::ClientMessage message;
  read_json("{\"id\": 1, " + json + "}", message);
  return message;
}

/// `commands` is a JSON list's contents; `more` holds further keys of the request, each after a comma.
inline v1::ClientMessage command(const std::string& playback, const std::string& commands,
                                 const std::string& more = "") {
  return request("'command': {'playback': '" + playback + "', 'commands': [" + commands + "]" + more + "}");
}

}  // namespace camrail::test
