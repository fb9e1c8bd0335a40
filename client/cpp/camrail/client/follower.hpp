#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/client/credentials.hpp"
#include "camrail/time/frame_rate.hpp"
#include "camrail/v1/error.pb.h"
#include "camrail/v1/frame.pb.h"
#include "camrail/v1/playback.pb.h"

namespace camrail {

struct FollowerOptions {
  /// The grid of ticks. Default: the playback's frame rate when first seen, or else 60.
  std::optional<FrameRate> rate{};
  /// These three are as in `WatchFramesRequest`.
  v1::Space space = v1::SPACE_UNSPECIFIED;
  double offset_s = 0;
  double offset_m = 0;
  /// What the daemon's status calls this follower.
  std::string client_name = "follower";
  /// A daemon that says nothing for this long is taken for lost. From 0.2 s to an hour.
  std::chrono::milliseconds silence_timeout = std::chrono::seconds(2);
  /// How early to ask for the daemon's frames when they are needed, so that there are two to interpolate
  /// between. It should exceed the network's delay plus two ticks, and not the playback's lead. Up to 5 s.
  std::chrono::milliseconds fallback_ahead{100};
  Credentials credentials{};
};

enum class FrameOrigin {
  /// Worked out here, from the leg and the revisions that the daemon gave for that time.
  kLocal,
  /// Interpolated between the daemon's frames.
  kDaemon,
  /// The best there is for now: the daemon's last frame held, or an earlier leg carried on.
  kStale,
};

struct FollowedFrame {
  v1::Frame frame;
  FrameOrigin origin = FrameOrigin::kLocal;
};

enum class FollowerLink {
  /// The first attempt has yet to end.
  kConnecting,
  kConnected,
  /// Playing on from the last state, if any, and trying again.
  kReconnecting,
  /// The playback was deleted or never made. There are no frames until it appears.
  kNoPlayback,
};

struct FollowerStatus {
  FollowerLink link = FollowerLink::kConnecting;
  /// Why it is not connected; empty when it is.
  v1::Error error;
  /// Whether a revision is being fetched or baked.
  bool loading = false;
  /// Why a leg that is in force or to come cannot be played here; empty if all can.
  std::string fallback_cause;
  /// How often the daemon has restarted without resuming. Treat a change as a cut: server time and `cut`
  /// start afresh.
  std::uint64_t restarts = 0;
  /// The grid of ticks, once known.
  std::optional<FrameRate> rate;
  /// How far this follower's server time may be off now; empty until its clock has settled.
  std::optional<std::chrono::nanoseconds> clock_uncertainty;
  /// Of the last probe; empty likewise.
  std::optional<std::chrono::nanoseconds> round_trip{};
};

/// Follows a playback, and gives its camera at any time with no round trip; see docs/synchronisation.md.
///
/// Two threads of its own keep the clock, the state and the rails current. Any thread may call any method,
/// and none waits for the network or a bake.
class Follower {
 public:
  /// Returns at once, and connects in the background. Throws `ApiError` at a bad address or option.
  /// Of several addresses, with commas between, it moves to the next whenever it loses one.
  Follower(std::string_view address, std::string playback, FollowerOptions options = {});
  /// Does not wait for the daemon; only for a host name's look-up that is under way.
  ~Follower();

  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;

  // Frames are empty until there is something to show. The last six seconds stay available.

  /// The camera at a time of this machine, such as its next vsync.
  std::optional<FollowedFrame> frame_at(std::chrono::steady_clock::time_point local) const;
  std::optional<FollowedFrame> frame_at_server_time(std::int64_t server_ns) const;
  /// What a subscriber with the same options gets for that tick.
  std::optional<FollowedFrame> frame_at_tick(std::int64_t tick) const;

  /// Empty until the clock has settled. It never goes back, except when the daemon restarts.
  std::optional<std::int64_t> server_time_ns(std::chrono::steady_clock::time_point local) const;

  /// The last state received, or null.
  std::shared_ptr<const v1::PlaybackState> state() const;
  FollowerStatus status() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camrail
