#include "camrail/follow/follower_core.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <random>
#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/document/values.hpp"
#include "camrail/follow/connection.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/playback/frame_blend.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

/// Between attempts to connect the wait doubles, from the first to the second.
constexpr std::int64_t kFirstRetryNs = 200'000'000;
constexpr std::int64_t kLongestRetryNs = 2'000'000'000;

FollowSettings checked(FollowSettings settings) {
  check_name(settings.playback, "playback");
  if (settings.rate) grid_rate_of(settings.rate->numerator(), settings.rate->denominator(), "rate");
  make_view(View::usual_rate(), settings.space, settings.offset_s, settings.offset_m);
  check_range(settings.silence_timeout_s, 0.2, 3600, "silence_timeout");
  check_range(settings.fallback_ahead_s, 0, 5, "fallback_ahead");
  return settings;
}

std::int64_t on_clock(std::int64_t local_ns) noexcept {
  return std::clamp<std::int64_t>(local_ns, 0, kLatestClockNs);
}

/// Between the daemon's frames on either side of a time, or the last before it.
std::optional<FollowedCamera> between_sent(const FollowerMemory& memory, std::int64_t server_ns) {
  const auto later = memory.frames.upper_bound(server_ns);
  if (later == memory.frames.begin()) return std::nullopt;
  const auto earlier = std::prev(later);
  FollowedCamera camera = earlier->second;
  camera.frame.origin = later == memory.frames.end() ? CAMRAIL_ORIGIN_STALE : CAMRAIL_ORIGIN_DAEMON;
  if (later != memory.frames.end()) {
    const double share =
        static_cast<double>(server_ns - earlier->first) / static_cast<double>(later->first - earlier->first);
    camera.frame = interpolate_frames(camera.frame, later->second.frame, share);
  }
  camera.frame.tick = tick_at(memory.view->rate, server_ns);
  camera.frame.server_time_ns = server_ns;
  camera.frame.restarts = memory.restarts;
  return camera;
}

}  // namespace

struct FollowerCore::Parts {
  explicit Parts(FollowSettings checked_settings) : settings(std::move(checked_settings)) {}

  /// A copy of one member of the memory.
  template <typename Value>
  Value read(Value FollowerMemory::*member) {
    const std::lock_guard lock(memory.mutex);
    return memory.*member;
  }

  const FollowSettings settings;
  FollowerMemory memory;
  FollowerClock clock{memory};
  std::optional<FollowerConnection> connection;
  std::int64_t retry_ns = kFirstRetryNs;
  /// Seeded by when each connection opens, so that followers that lose the daemon together come back apart.
  std::minstd_rand random;
  std::atomic<bool> abandoned = false;
};

FollowerCore::FollowerCore(FollowSettings settings)
    : parts_(std::make_unique<Parts>(checked(std::move(settings)))) {}

FollowerCore::~FollowerCore() = default;

const FollowSettings& FollowerCore::settings() const noexcept { return parts_->settings; }

void FollowerCore::opened(std::int64_t now_ns) {
  parts_->random.seed(static_cast<std::uint32_t>(now_ns));
  parts_->connection.emplace(parts_->settings, parts_->memory, parts_->clock, on_clock(now_ns));
}

void FollowerCore::receive(std::string_view message, std::int64_t now_ns) {
  parts_->connection.value().receive(message, on_clock(now_ns));
}

std::optional<std::string> FollowerCore::next_message(std::int64_t now_ns) {
  return parts_->connection.value().next_message(on_clock(now_ns));
}

std::int64_t FollowerCore::wait_ns(std::int64_t now_ns) const {
  return parts_->connection.value().wait_ns(on_clock(now_ns));
}

std::int64_t FollowerCore::closed(const Fault& cause) {
  parts_->connection.reset();
  FollowerMemory& memory = parts_->memory;
  LegHistory freed_after_unlock;
  const std::lock_guard lock(memory.mutex);
  if (memory.link == CAMRAIL_LINK_CONNECTED) parts_->retry_ns = kFirstRetryNs;
  if (cause.code != Fault::kNotFound) {
    memory.link = CAMRAIL_LINK_RECONNECTING;
    memory.fault = cause;
  } else if (memory.link != CAMRAIL_LINK_NO_PLAYBACK) {
    memory.link = CAMRAIL_LINK_NO_PLAYBACK;
    memory.fault = cause;
    std::swap(memory.legs, freed_after_unlock);
    memory.frames.clear();
    memory.state.reset();
  }
  const std::int64_t longest_ns =
      std::exchange(parts_->retry_ns, std::min(2 * parts_->retry_ns, kLongestRetryNs));
  return std::uniform_int_distribution(longest_ns / 2, longest_ns)(parts_->random);
}

bool FollowerCore::has_work() const {
  const std::lock_guard lock(parts_->memory.mutex);
  return parts_->memory.legs.newest(HeldVersion::Stage::kFetched) != nullptr;
}

void FollowerCore::work() {
  FollowerMemory& memory = parts_->memory;
  while (true) {
    HeldVersionPtr version;
    VersionParts fetched;
    {
      const std::lock_guard lock(memory.mutex);
      version = memory.legs.newest(HeldVersion::Stage::kFetched);
      if (!version) return;
      version->stage = HeldVersion::Stage::kBaking;
      std::swap(fetched, version->parts);
    }
    try {
      const MemoryLimit limit(parts_->settings.limit_bytes, &parts_->abandoned);
      SourcePtr source = fetched.bake(version->revision);
      const std::lock_guard lock(memory.mutex);
      version->source = std::move(source);
      version->stage = HeldVersion::Stage::kDone;
    } catch (const std::exception& failure) {
      const std::lock_guard lock(memory.mutex);
      version->give_up(failure.what());
    }
  }
}

void FollowerCore::abandon_work() noexcept { parts_->abandoned = true; }

std::optional<std::int64_t> FollowerCore::server_time_ns(std::int64_t local_ns) const {
  const auto clock = parts_->read(&FollowerMemory::clock);
  return clock ? std::optional(clock->server_ns(on_clock(local_ns))) : std::nullopt;
}

std::optional<FollowedCamera> FollowerCore::frame_at(std::int64_t local_ns) const {
  const auto server_ns = server_time_ns(local_ns);
  return server_ns ? frame_at_server_time(*server_ns) : std::nullopt;
}

std::optional<FollowedCamera> FollowerCore::frame_at_tick(std::int64_t tick) const {
  const auto view = parts_->read(&FollowerMemory::view);
  return view ? frame_at_server_time(tick_time_ns(view->rate, tick)) : std::nullopt;
}

std::optional<FollowedCamera> FollowerCore::frame_at_server_time(std::int64_t server_ns) const {
  server_ns = std::clamp<std::int64_t>(server_ns, 0, kLatestServerNs);
  FollowerMemory& memory = parts_->memory;
  std::unique_lock lock(memory.mutex);
  if (!memory.view) return std::nullopt;
  const View view = *memory.view;
  const std::uint32_t restarts = memory.restarts;
  const LegHistory::Found found = memory.legs.find(server_ns + view.offset_ns);
  if (!found.in_force) {
    if (auto sent = between_sent(memory, server_ns)) return sent;
  }
  lock.unlock();
  if (!found.leg) return std::nullopt;
  FollowedCamera camera{.source = found.leg->source};
  frame_in_view(*found.leg, view, server_ns, camera.frame);
  camera.frame.origin = found.in_force ? CAMRAIL_ORIGIN_LOCAL : CAMRAIL_ORIGIN_STALE;
  camera.frame.restarts = restarts;
  return camera;
}

SharedBytes FollowerCore::state() const { return parts_->read(&FollowerMemory::state); }

FollowStatus FollowerCore::status(std::int64_t now_ns) const {
  FollowerMemory& memory = parts_->memory;
  const std::lock_guard lock(memory.mutex);
  const LegHistory::Versions& versions = memory.legs.versions();
  FollowStatus status{.link = memory.link, .fault = memory.fault, .restarts = memory.restarts};
  status.loading = std::any_of(versions.begin(), versions.end(),
                               [](const auto& held) { return held->stage != HeldVersion::Stage::kDone; });
  if (!memory.clock) return status;
  status.round_trip_ns = memory.round_trip_ns;
  status.clock_uncertainty_ns = memory.clock->uncertainty_ns(on_clock(now_ns));
  if (!memory.view) return status;
  status.rate = memory.view->rate;
  status.fallback_cause =
      memory.legs.obstacle(memory.clock->server_ns(on_clock(now_ns)) + memory.view->offset_ns).value_or("");
  return status;
}

}  // namespace camrail
