// `FollowerCore` in the client library's own types.
#include "camrail/client/follower.hpp"

#include <limits>
#include <mutex>
#include <utility>

#include "camrail/client/connect.hpp"
#include "camrail/document/values.hpp"
#include "camrail/link/follower_threads.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {
namespace {

FollowSettings settings_of(std::string playback, const FollowerOptions& options) {
  using Seconds = std::chrono::duration<double>;
  return {.playback = std::move(playback),
          .name = options.client_name,
          .token = options.credentials.token,
          .rate = options.rate,
          .space = read_space(options.space),
          .offset_s = options.offset_s,
          .offset_m = options.offset_m,
          .silence_timeout_s = Seconds(options.silence_timeout).count(),
          .fallback_ahead_s = Seconds(options.fallback_ahead).count(),
          .limit_bytes = std::numeric_limits<std::size_t>::max()};
}

std::optional<FollowedFrame> to_followed(const std::optional<FollowedCamera>& camera) {
  if (!camera) return std::nullopt;
  FollowedFrame answer{.frame = {}, .origin = static_cast<FrameOrigin>(camera->frame.origin)};
  camera->sent ? void(answer.frame.ParseFromString(*camera->sent))
               : write_names(*camera->source, camera->frame, answer.frame);
  write_played(camera->frame, answer.frame);
  return answer;
}

}  // namespace

struct Follower::Parts {
  Parts(std::vector<Address> addresses, std::string playback, const FollowerOptions& options)
      : core(settings_of(std::move(playback), options)),
        threads(core, std::move(addresses),
                [credentials = options.credentials](const Address& address, Deadline deadline,
                                                    const std::stop_token& stop) {
                  return connect_door(address, credentials, deadline, stop);
                }) {}

  FollowerCore core;
  /// The last state that was asked for, and its bytes.
  std::mutex state_mutex;
  SharedBytes state_bytes;
  std::shared_ptr<const v1::PlaybackState> state;
  FollowerThreads threads;
};

Follower::Follower(std::string_view address, std::string playback, FollowerOptions options)
    : parts_(as_api_error([&, own = std::move(options)] {
        return std::make_unique<Parts>(Address::parse_list(address), std::move(playback), own);
      })) {}

Follower::~Follower() = default;

std::optional<FollowedFrame> Follower::frame_at(std::chrono::steady_clock::time_point local) const {
  return to_followed(parts_->core.frame_at(local_ns(local)));
}

std::optional<FollowedFrame> Follower::frame_at_tick(std::int64_t tick) const {
  return to_followed(parts_->core.frame_at_tick(tick));
}

std::optional<FollowedFrame> Follower::frame_at_server_time(std::int64_t server_ns) const {
  return to_followed(parts_->core.frame_at_server_time(server_ns));
}

std::optional<std::int64_t> Follower::server_time_ns(std::chrono::steady_clock::time_point local) const {
  return parts_->core.server_time_ns(local_ns(local));
}

std::shared_ptr<const v1::PlaybackState> Follower::state() const {
  const std::lock_guard lock(parts_->state_mutex);
  const SharedBytes bytes = parts_->core.state();
  if (bytes == std::exchange(parts_->state_bytes, bytes)) return parts_->state;
  auto parsed = std::make_shared<v1::PlaybackState>();
  return parts_->state = bytes && parsed->ParseFromString(*bytes) ? std::move(parsed) : nullptr;
}

FollowerStatus Follower::status() const {
  FollowStatus own = parts_->core.status(local_ns());
  return {.link = static_cast<FollowerLink>(own.link),
          .error = to_error(Refusal(std::move(own.fault))),
          .loading = own.loading,
          .fallback_cause = std::move(own.fallback_cause),
          .restarts = own.restarts,
          .rate = own.rate,
          .clock_uncertainty = std::optional<std::chrono::nanoseconds>(own.clock_uncertainty_ns),
          .round_trip = std::optional<std::chrono::nanoseconds>(own.round_trip_ns)};
}

}  // namespace camrail
