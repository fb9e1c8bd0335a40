#include "server/telemetry/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <mutex>

#include "camrail/document/json_words.hpp"
#include "camrail/v1/cluster.pb.h"
#include "camrail/v1/house.pb.h"
#include "camrail/wire/api_error.hpp"

namespace camrail {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;

constexpr std::array kLatenessS{1e-4, 2.5e-4, 5e-4, 1e-3, 2e-3, 4e-3, 8e-3, 0.016, 0.032, 0.1, 1.0};

struct Metrics::Series {
  Family<Counter>& counter(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<Gauge>& gauge(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  prometheus::Histogram& lateness =
      prometheus::BuildHistogram()
          .Name("camrail_tick_lateness_seconds")
          .Help("How long after its time each tick began.")
          .Register(registry)
          .Add({}, prometheus::Histogram::BucketBoundaries(kLatenessS.begin(), kLatenessS.end()));
  Counter& sent = counter("camrail_frames_sent_total", "Frames for subscribers and outputs.").Add({});
  Family<Counter>& skipped = counter("camrail_frames_skipped_total", "Frames that were never sent.");
  Counter& skipped_late = skipped.Add({{"cause", "late_tick"}});
  Counter& skipped_slow = skipped.Add({{"cause", "slow_client"}});
  Family<Gauge>& clients = gauge("camrail_clients", "Open connections.");
  Family<Counter>& closures = counter("camrail_closures_total", "Connections that ended or were refused.");
  Counter& storage_failures =
      counter("camrail_storage_failures_total", "Requests and saves that the database failed.").Add({});
  Gauge& rails = gauge("camrail_rails", "Stored rails.").Add({});
  Gauge& rail_memory =
      gauge("camrail_rail_memory_bytes", "Memory of every bake and sequence that is alive.").Add({});
  Family<Gauge>& memory = gauge("camrail_memory_bytes", "All that clients make the daemon hold.");
  Gauge& memory_limit =
      gauge("camrail_memory_limit_bytes", "The most that they may: the limit and its reserve.").Add({});
  Family<Gauge>& frames =
      gauge("camrail_subscribed_frames_per_second", "What the two budgets on frames count.");
  Family<Gauge>& house_source = gauge("camrail_house_source", "1 for where house time comes from.");
  Family<Gauge>& house_lock = gauge("camrail_house_lock", "1 for how house time stands to its signal.");
  Gauge& house_freewheel =
      gauge("camrail_house_freewheel_seconds", "How long the timecode signal has been gone.").Add({});
  Gauge& house_speed = gauge("camrail_house_speed", "House seconds for each of the server's.").Add({});
  Counter& house_jumps = counter("camrail_house_jumps_total", "Jumps of the timecode signal.").Add({});
  Counter& house_ignored =
      counter("camrail_house_ignored_frames_total", "Frames of it that were taken for corrupt.").Add({});
  std::mutex house_mutex;
  /// Made anew at each scrape, since nodes come and go.
  std::vector<prometheus::MetricFamily> cluster;
  std::mutex cluster_mutex;

  /// Ticks since the last scrape. The library's histogram has a lock, which a scrape holds.
  std::array<std::atomic<std::uint64_t>, kLatenessS.size() + 1> ticks{};
  std::atomic<std::int64_t> lateness_ns = 0;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  // An alert cannot see a series rise unless it was there at 0.
  for (const char* door : {"tcp", "grpc", "http", "ws", "osc"}) count_clients(door, 0);
  for (const Reason cause :
       {reason::kSlowClient, reason::kSilentClient, reason::kTooManyConnections, reason::kMessageTooLarge,
        reason::kTokenRequired, reason::kBadToken, reason::kTlsFailed}) {
    series_->closures.Add({{"reason", cause.word}});
  }
}

Metrics::~Metrics() = default;

void Metrics::count_tick(const TickOutcome& outcome) noexcept {
  ++series_->ticks[std::ranges::lower_bound(kLatenessS, static_cast<double>(outcome.lateness_ns) / 1e9) -
                   kLatenessS.begin()];
  series_->lateness_ns += outcome.lateness_ns;
  series_->sent.Increment(static_cast<double>(outcome.sent));
  if (outcome.skipped_late != 0) series_->skipped_late.Increment(static_cast<double>(outcome.skipped_late));
  if (outcome.skipped_slow != 0) series_->skipped_slow.Increment(static_cast<double>(outcome.skipped_slow));
}

void Metrics::count_clients(const std::string& door, int change) {
  series_->clients.Add({{"door", door}}).Increment(change);
}

void Metrics::count_closure(const std::string& reason) {
  series_->closures.Add({{"reason", reason}}).Increment();
}

void Metrics::count_storage_failure() { series_->storage_failures.Increment(); }

void Metrics::set_rails(std::size_t count, std::size_t memory_bytes) {
  series_->rails.Set(static_cast<double>(count));
  series_->rail_memory.Set(static_cast<double>(memory_bytes));
}

void Metrics::set_memory(const char* use, std::size_t bytes) {
  series_->memory.Add({{"use", use}}).Set(static_cast<double>(bytes));
}

void Metrics::set_memory_limit(std::size_t bytes) { series_->memory_limit.Set(static_cast<double>(bytes)); }

void Metrics::set_subscribed_frames(std::size_t distinct, std::size_t sent) {
  series_->frames.Add({{"kind", "distinct"}}).Set(static_cast<double>(distinct));
  series_->frames.Add({{"kind", "sent"}}).Set(static_cast<double>(sent));
}

void Metrics::set_house_time(const v1::HouseTime& time) {
  const auto mark = [](Family<Gauge>& family, const char* label, const schema::Enum& words, int last,
                       int now) {
    for (int value = 1; value <= last; ++value)
      family.Add({{label, enum_word(words, value)}}).Set(value == now ? 1 : 0);
  };
  const auto raise = [](Counter& counter, std::uint64_t to) {
    counter.Increment(static_cast<double>(to) - counter.Value());
  };
  const std::lock_guard lock(series_->house_mutex);
  mark(series_->house_source, "source", schema::HouseSource::kWords, v1::HouseSource_MAX, time.source());
  mark(series_->house_lock, "lock", schema::HouseLock::kWords, v1::HouseLock_MAX, time.lock());
  series_->house_freewheel.Set(time.freewheel_s());
  series_->house_speed.Set(time.speed());
  raise(series_->house_jumps, time.jumps());
  raise(series_->house_ignored, time.ignored_frames());
}

void Metrics::set_cluster(const v1::Cluster& cluster) {
  prometheus::Registry registry;
  const auto add = [&](const char* name, const char* help, const auto& value_of) {
    auto& family = prometheus::BuildGauge().Name(name).Help(help).Register(registry);
    for (const v1::Node& node : cluster.nodes())
      family.Add({{"node", node.name()}}).Set(static_cast<double>(std::invoke(value_of, node)));
  };
  add("camrail_node_up", "1 for a node that answers, and is not cut off.",
      [](const v1::Node& node) { return node.state() == v1::NODE_STATE_UP; });
  add("camrail_node_leader", "1 for the node that takes changes.", &v1::Node::leader);
  add("camrail_node_sending", "1 for the node that sends the outputs.", &v1::Node::sending);
  add("camrail_node_quorum", "1 for a node that reaches a quorum of etcd.", &v1::Node::has_quorum);
  add("camrail_node_lag_commits", "How many commits a node lacks.", &v1::Node::lag_commits);
  add("camrail_node_lag_seconds", "For how long it has lacked one.", &v1::Node::lag_s);
  add("camrail_node_clock_error_seconds", "How far its clock is from the one that it follows.",
      [](const v1::Node& node) { return static_cast<double>(node.clock_error_ns()) / 1e9; });
  const std::lock_guard lock(series_->cluster_mutex);
  series_->cluster = registry.Collect();
}

std::string Metrics::text() const {
  std::vector<double> ticks;
  ticks.reserve(series_->ticks.size());
  for (auto& count : series_->ticks) ticks.push_back(static_cast<double>(count.exchange(0)));
  series_->lateness.ObserveMultiple(ticks, static_cast<double>(series_->lateness_ns.exchange(0)) / 1e9);
  const prometheus::TextSerializer serializer;
  const std::lock_guard lock(series_->cluster_mutex);
  return serializer.Serialize(series_->registry.Collect()) + serializer.Serialize(series_->cluster);
}

}  // namespace camrail
