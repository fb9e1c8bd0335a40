#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "camrail/time/clock.hpp"
#include "camrail/time/clock_estimator.hpp"

namespace camrail {

/// Never 0.
std::uint64_t random_id();

/// The machine's clocks. Any thread may read them.
class HostClock {
 public:
  virtual ~HostClock() = default;

  /// It may be set at any time.
  virtual std::int64_t unix_ns() const noexcept;
  /// How far the local time of day is ahead of it.
  virtual std::int64_t zone_ns() const noexcept;
  /// NTP and PTP steer it, but never step it. It counts from the boot that `boot_id` names.
  virtual std::int64_t steady_ns() const noexcept;
  /// Empty if the system does not say.
  virtual std::string boot_id() const;
};

/// Server time: Unix time as of the start, and from then on the host's steady clock. A node steers it to the
/// leader's.
class ServerClock final : public Clock {
 public:
  explicit ServerClock(const HostClock& host);

  std::int64_t now_ns() const noexcept override;
  std::int64_t unix_ms() const noexcept { return host_.unix_ns() / 1'000'000; }

  /// The server time at which the host's time of day was last 00:00.
  std::int64_t midnight_ns() const noexcept;

  /// Followers take a new one for another clock, and for other rails under the same numbers.
  std::uint64_t id() const noexcept { return id_; }
  /// 0 changes nothing.
  void set_id(std::uint64_t id) noexcept {
    if (id != 0) id_ = id;
  }

  // For one thread at a time.
  /// How far it is ahead of another clock, which is mapped from the host's steady one.
  std::int64_t error_ns(const ClockMap& other) const noexcept;
  /// If that is backward, it stands still instead for so long.
  void steer(std::int64_t by_ns) noexcept;
  /// Backward, only while nothing depends on it.
  void step(std::int64_t by_ns) noexcept;

  /// This instant, for the store.
  std::string mark() const;

  /// The server time of a mark; empty if it does not parse.
  static std::optional<std::int64_t> time_of(const std::string& mark);

  /// Before any other thread reads it: goes on from an earlier run's mark, by the steady clock or, after a
  /// reboot, by Unix time. It takes that run's `id`, if there is one, unless Unix time has gone back.
  void resume(const std::string& mark, std::uint64_t id);

 private:
  const HostClock& host_;
  const std::string boot_id_;
  std::atomic<std::int64_t> epoch_ns_;
  /// What it has shown, or may be about to.
  std::atomic<std::int64_t> floor_ns_ = 0;
  std::atomic<std::uint64_t> id_;
};

}  // namespace camrail
