#include "server/live/server_clock.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <random>

#include "server/live/stored.pb.h"

namespace camrail {
namespace {

template <typename StandardClock>
std::int64_t read_ns() noexcept {
  return std::chrono::nanoseconds(StandardClock::now().time_since_epoch()).count();
}

}  // namespace

std::uint64_t random_id() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

std::int64_t HostClock::unix_ns() const noexcept { return read_ns<std::chrono::system_clock>(); }
std::int64_t HostClock::steady_ns() const noexcept { return read_ns<std::chrono::steady_clock>(); }

std::int64_t HostClock::zone_ns() const noexcept {
  const std::time_t now = unix_ns() / kNanosPerSecond;
  std::tm local{};
  ::localtime_r(&now, &local);
  return local.tm_gmtoff * kNanosPerSecond;
}

std::string HostClock::boot_id() const {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

ServerClock::ServerClock(const HostClock& host)
    : host_(host), boot_id_(host.boot_id()), epoch_ns_(host.unix_ns() - host.steady_ns()), id_(random_id()) {}

std::int64_t ServerClock::now_ns() const noexcept {
  const std::int64_t steady_ns = host_.steady_ns();
  const std::int64_t epoch_ns = epoch_ns_;
  return std::max(epoch_ns + steady_ns, floor_ns_.load());
}

std::int64_t ServerClock::error_ns(const ClockMap& other) const noexcept {
  const std::int64_t steady_ns = host_.steady_ns();
  return epoch_ns_ + steady_ns - other.server_ns(steady_ns);
}

void ServerClock::steer(std::int64_t by_ns) noexcept {
  // Others may read the old epoch until it is changed, a moment from now.
  constexpr std::int64_t kMomentNs = 2000;
  if (by_ns < 0) floor_ns_ = now_ns() + kMomentNs;
  epoch_ns_ += by_ns;
}

void ServerClock::step(std::int64_t by_ns) noexcept {
  floor_ns_ = 0;
  epoch_ns_ += by_ns;
}

std::int64_t ServerClock::midnight_ns() const noexcept {
  constexpr std::int64_t kDayNs = kNanosPerSecond * 24 * 3600;
  // Two clocks cannot be read at one instant, and a few nanoseconds early would make it the frame before.
  constexpr std::int64_t kStepNs = 1'000'000;
  const std::int64_t midnight_ns = now_ns() - (host_.unix_ns() + host_.zone_ns()) % kDayNs;
  return (midnight_ns + kStepNs / 2) / kStepNs * kStepNs;
}

std::string ServerClock::mark() const {
  stored::ClockMark mark;
  mark.set_steady_ns(host_.steady_ns());
  mark.set_unix_ns(host_.unix_ns());
  mark.set_server_ns(epoch_ns_ + mark.steady_ns());
  mark.set_boot_id(boot_id_);
  return mark.SerializeAsString();
}

std::optional<std::int64_t> ServerClock::time_of(const std::string& mark) {
  stored::ClockMark then;
  return then.ParseFromString(mark) && then.server_ns() != 0 ? std::optional(then.server_ns()) : std::nullopt;
}

void ServerClock::resume(const std::string& mark, std::uint64_t id) {
  stored::ClockMark then;
  then.ParseFromString(mark);
  const std::int64_t steady_ns = host_.steady_ns();
  const bool same_boot = !boot_id_.empty() && then.boot_id() == boot_id_;
  const std::int64_t passed_ns = same_boot ? steady_ns - then.steady_ns() : host_.unix_ns() - then.unix_ns();
  epoch_ns_ = then.server_ns() + std::max<std::int64_t>(passed_ns, 0) - steady_ns;
  if (id != 0 && passed_ns >= 0) id_ = id;
}

}  // namespace camrail
