#include "server/telemetry/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "camrail/wire/api_error.hpp"

namespace camrail {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;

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
          .Add({}, prometheus::Histogram::BucketBoundaries{1e-4, 2.5e-4, 5e-4, 1e-3, 2e-3, 4e-3, 8e-3, 0.016,
                                                           0.032, 0.1, 1});
  Counter& sent = counter("camrail_frames_sent_total", "Frames for subscribers and outputs.").Add({});
  Family<Counter>& skipped = counter("camrail_frames_skipped_total", "Frames that were never sent.");
  Counter& skipped_late = skipped.Add({{"cause", "late_tick"}});
  Counter& skipped_slow = skipped.Add({{"cause", "slow_client"}});
  Family<Gauge>& clients = gauge("camrail_clients", "Open connections.");
  Family<Counter>& closures = counter("camrail_closures_total", "Connections that ended or were refused.");
  Counter& storage_failures =
      counter("camrail_storage_failures_total", "Requests and saves that the database failed.").Add({});
  Gauge& rails = gauge("camrail_rails", "Stored rails.").Add({});
  Gauge& rail_memory = gauge("camrail_rail_memory_bytes", "Memory of the baked rails.").Add({});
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

void Metrics::count_tick(const TickOutcome& outcome) {
  series_->lateness.Observe(static_cast<double>(outcome.lateness_ns) / 1e9);
  series_->sent.Increment(static_cast<double>(outcome.sent));
  series_->skipped_late.Increment(static_cast<double>(outcome.skipped_late));
  series_->skipped_slow.Increment(static_cast<double>(outcome.skipped_slow));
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

std::string Metrics::text() const {
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace camrail
