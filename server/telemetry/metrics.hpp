#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace camrail {

namespace v1 {
class Cluster;
class HouseTime;
}  // namespace v1

/// What became of one tick of one feed, in frames.
struct TickOutcome {
  std::int64_t lateness_ns = 0;
  std::size_t sent = 0;
  /// For ticks that had passed before this one ran.
  std::size_t skipped_late = 0;
  /// Replaced before a client took them.
  std::size_t skipped_slow = 0;
};

/// What /metrics reports; docs/operating.md lists it. Any thread may call it.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  /// It takes no lock.
  void count_tick(const TickOutcome& outcome) noexcept;
  void count_clients(const std::string& door, int change);
  void count_closure(const std::string& reason);
  void count_storage_failure();
  void set_rails(std::size_t count, std::size_t memory_bytes);

  void set_memory(const char* use, std::size_t bytes);
  void set_memory_limit(std::size_t bytes);
  void set_subscribed_frames(std::size_t distinct, std::size_t sent);
  void set_house_time(const v1::HouseTime& time);
  void set_cluster(const v1::Cluster& cluster);

  /// In Prometheus's text format, version 0.0.4.
  std::string text() const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace camrail
