#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string_view>

#include "camrail/wire/json.hpp"
#include "server/outputs/udp_output.hpp"
#include "server/store/sqlite_store.hpp"
#include "tests/service/local_client.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/temp_folder.hpp"

namespace camrail::test {

/// A real database whose commits can be made to fail.
class FallibleStore final : public Store {
 public:
  explicit FallibleStore(const std::filesystem::path& folder) : real_(folder) {}

  void commit(std::span<const Write> writes) override {
    if (full) throw StoreError("the disk is full");
    if (during_commit) std::exchange(during_commit, nullptr)();
    real_.commit(writes);
    ++commits;
  }
  std::uint64_t last_revision(Table table, std::string_view name) const override {
    return real_.last_revision(table, name);
  }
  void for_each_revision(const std::function<void(std::string_view, RevisionRecord)>& visit) const override {
    real_.for_each_revision(visit);
  }
  std::vector<RevisionId> latest() const override { return real_.latest(); }
  std::vector<Row> rows(Table table) const override { return real_.rows(table); }
  std::vector<RowKey> damaged() const override { return real_.damaged(); }
  std::optional<std::string> read(const RevisionId& id) const override { return real_.read(id); }
  AssetPart read_asset(std::string_view name, std::size_t offset, std::size_t most_bytes) const override {
    return real_.read_asset(name, offset, most_bytes);
  }
  std::ifstream copy(std::function<bool()> go_on) const override { return real_.copy(std::move(go_on)); }

  bool full = false;
  int commits = 0;
  /// Runs once, between a mutation's validation and its taking effect.
  std::function<void()> during_commit;

 private:
  SqliteStore real_;
};

/// A service on a real database, whose clock and threads are run by hand.
class ServiceTest : public testing::Test {
 protected:
  ~ServiceTest() override { crash(); }

  /// Starts it, after a clean stop if it runs. Its clients must be gone.
  void start(const Limits& limits = {}, Retention retention = {}) {
    if (service) service->stop();
    crash();
    store.emplace(folder.path());
    service.emplace(*store, clock, executors(), open_output,
                    ServiceOptions{limits, retention, tokens, resume, 1, house});
    jobs().tick_for(*service);
    service->start([this](std::int64_t server_ns) { attend_ns_ = server_ns; });
  }

  virtual Executors executors() { return jobs().executors(); }

  /// Ends it with no last save.
  void crash() {
    jobs().clear();
    jobs().held = false;
    service.reset();
    store.reset();
    attend_ns_ = 0;
  }

  /// When the service next wants waking; 0 for never.
  std::int64_t alarm_ns() {
    if (!service) return 0;
    std::int64_t first_ns = attend_ns_;
    for (const Ticker& ticker : service->show().tickers) {
      if (const auto due_ns = ticker.due_ns(); due_ns && (first_ns == 0 || *due_ns < first_ns))
        first_ns = *due_ns;
    }
    return first_ns;
  }

  /// Moves the clock on, and ticks only when the service has asked for it.
  void run_for(double seconds) {
    const std::int64_t end_ns = clock.now_ns() + std::llround(seconds * 1e9);
    for (std::int64_t next_ns = alarm_ns(); next_ns != 0 && next_ns <= end_ns; next_ns = alarm_ns()) {
      clock.set(std::max(next_ns, clock.now_ns()));
      for (Ticker& ticker : service->show().tickers) ticker.run();
      if (attend_ns_ != 0 && attend_ns_ <= clock.now_ns()) {
        attend_ns_ = 0;
        service->show().playbacks.tick();
      }
      jobs().settle();
    }
    clock.set(end_ns);
  }

  TempFolder folder;
  FakeClock clock;
  OpenOutput open_output = open_udp_output;
  Tokens tokens;
  bool resume = false;
  std::optional<Timecode> house;
  std::optional<FallibleStore> store;
  std::optional<Service> service;

 private:
  std::int64_t attend_ns_ = 0;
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
