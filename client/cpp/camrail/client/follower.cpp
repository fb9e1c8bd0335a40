#include "camrail/client/follower.hpp"

#include <algorithm>
#include <iterator>
#include <thread>
#include <utility>

#include "camrail/client/address.hpp"
#include "camrail/client/follower_memory.hpp"
#include "camrail/client/frame_blend.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/time/ticks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/names.hpp"

namespace camrail {
namespace {

FollowerJob checked_job(std::string_view address, std::string playback, FollowerOptions options) {
  using Seconds = std::chrono::duration<double>;
  v1::WatchFramesRequest request;
  request.set_playback(std::move(playback));
  if (options.rate) *request.mutable_rate() = to_message(*options.rate);
  request.set_space(options.space);
  request.set_offset_s(options.offset_s);
  request.set_offset_m(options.offset_m);
  try {
    check_name(request.playback(), "playback");
    to_view(request, std::nullopt);
    check_range(Seconds(options.silence_timeout).count(), 0.2, 3600, "silence_timeout");
    check_range(Seconds(options.fallback_ahead).count(), 0, 5, "fallback_ahead");
  } catch (const InvalidInput& refusal) {
    throw ApiError(to_error(refusal));
  }
  return {Address::parse(address).text(), std::move(request), std::move(options)};
}

/// The daemon's frames on either side of a time; either may be null.
struct Neighbours {
  std::shared_ptr<const v1::Frame> earlier{};
  std::shared_ptr<const v1::Frame> later{};
  double share = 0;
};

Neighbours neighbours(const FollowerMemory& memory, std::int64_t server_ns) {
  const auto later = memory.frames.upper_bound(server_ns);
  if (later == memory.frames.begin()) return {};
  const auto& [earlier_ns, earlier] = *std::prev(later);
  if (later == memory.frames.end()) return {earlier};
  return {earlier, later->second,
          static_cast<double>(server_ns - earlier_ns) / static_cast<double>(later->first - earlier_ns)};
}

}  // namespace

struct Follower::Parts {
  explicit Parts(FollowerJob checked) : job(std::move(checked)) {}

  /// A copy of one member of the memory.
  template <typename Value>
  Value read(Value FollowerMemory::*member) {
    const std::lock_guard lock(memory.mutex);
    return memory.*member;
  }

  const FollowerJob job;
  FollowerMemory memory;
  std::jthread loader{[this](const std::stop_token& stop) { keep_loaded(stop, job, memory); }};
  std::jthread link{[this](const std::stop_token& stop) { keep_linked(stop, job, memory); }};
};

Follower::Follower(std::string_view address, std::string playback, FollowerOptions options)
    : parts_(std::make_unique<Parts>(checked_job(address, std::move(playback), std::move(options)))) {}

Follower::~Follower() = default;

std::optional<FollowedFrame> Follower::frame_at(std::chrono::steady_clock::time_point local) const {
  const auto server_ns = server_time_ns(local);
  return server_ns ? frame_at_server_time(*server_ns) : std::nullopt;
}

std::optional<FollowedFrame> Follower::frame_at_tick(std::int64_t tick) const {
  const auto view = parts_->read(&FollowerMemory::view);
  return view ? frame_at_server_time(tick_time_ns(view->rate, tick)) : std::nullopt;
}

std::optional<FollowedFrame> Follower::frame_at_server_time(std::int64_t server_ns) const {
  FollowerMemory& memory = parts_->memory;
  std::unique_lock lock(memory.mutex);
  if (!memory.view) return std::nullopt;
  const View view = *memory.view;
  const LegHistory::Found found = memory.legs.find(server_ns + view.offset_ns);
  const Neighbours sent = found.in_force ? Neighbours{} : neighbours(memory, server_ns);
  lock.unlock();

  FollowedFrame answer;
  if (sent.earlier) {
    answer = {*sent.earlier, sent.later ? FrameOrigin::kDaemon : FrameOrigin::kStale};
    if (sent.later) blend_toward(*sent.later, sent.share, answer.frame);
    answer.frame.set_tick(tick_at(view.rate, server_ns));
    answer.frame.set_server_time_ns(server_ns);
    return answer;
  }
  if (!found.leg) return std::nullopt;
  write_frame({&*found.leg, 1}, view, server_ns, answer.frame);
  answer.origin = found.in_force ? FrameOrigin::kLocal : FrameOrigin::kStale;
  return answer;
}

std::optional<std::int64_t> Follower::server_time_ns(std::chrono::steady_clock::time_point local) const {
  const auto clock = parts_->read(&FollowerMemory::clock);
  return clock ? std::optional(clock->server_ns(local_ns(local))) : std::nullopt;
}

std::shared_ptr<const v1::PlaybackState> Follower::state() const {
  return parts_->read(&FollowerMemory::state);
}

FollowerStatus Follower::status() const {
  FollowerMemory& memory = parts_->memory;
  const std::int64_t now_ns = local_ns(std::chrono::steady_clock::now());
  FollowerStatus status;
  const std::lock_guard lock(memory.mutex);
  status.link = memory.link;
  status.error = memory.error;
  status.restarts = memory.restarts;
  status.loading = std::ranges::any_of(memory.legs.versions(), &HeldVersion::loading);
  if (memory.clock) status.clock_uncertainty = std::chrono::nanoseconds(memory.clock->uncertainty_ns(now_ns));
  if (memory.view) status.rate = memory.view->rate;
  if (memory.clock && memory.view) {
    status.fallback_cause =
        memory.legs.obstacle(memory.clock->server_ns(now_ns) + memory.view->offset_ns).value_or("");
  }
  return status;
}

}  // namespace camrail
