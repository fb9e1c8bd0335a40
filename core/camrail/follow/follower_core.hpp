#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/document/memory_limit.hpp"
#include "camrail/document/refusal.hpp"
#include "camrail/playback/frame.hpp"

namespace camrail {

/// As `camrail_follower_options`.
struct FollowSettings {
  std::string playback;
  std::string name = "follower";
  std::string token{};
  std::optional<FrameRate> rate{};
  std::optional<Space> space{};
  double offset_s = 0;
  double offset_m = 0;
  double silence_timeout_s = 2;
  double fallback_ahead_s = 0.1;
  std::size_t limit_bytes = kUsualLoadLimitBytes;
};

struct FollowStatus {
  camrail_link link = CAMRAIL_LINK_CONNECTING;
  Fault fault{};
  bool loading = false;
  std::string fallback_cause{};
  std::uint32_t restarts = 0;
  std::optional<FrameRate> rate{};
  std::optional<std::int64_t> round_trip_ns{};
  std::optional<std::int64_t> clock_uncertainty_ns{};
};

using SharedBytes = std::shared_ptr<const std::string>;

/// A frame, and one of these for the names in it.
struct FollowedCamera {
  CameraFrame frame{};
  SourcePtr source{};
  /// The daemon's encoded `Frame` that it starts from.
  SharedBytes sent{};
};

/// Follows a playback: messages and times in, messages and frames out. It has no socket, thread or clock, so
/// every language's follower is this one. See docs/synchronisation.md.
class FollowerCore {
 public:
  /// Throws `InvalidInput` at a setting.
  explicit FollowerCore(FollowSettings settings);
  ~FollowerCore();

  const FollowSettings& settings() const noexcept;

  // A connection's life, for one thread at a time. Whatever these throw ends the connection: give it to
  // `closed`.

  void opened(std::int64_t now_ns);
  void receive(std::string_view message, std::int64_t now_ns);
  /// To be sent at once, as it may hold the time.
  std::optional<std::string> next_message(std::int64_t now_ns);
  /// How long until `next_message` may have another. It throws if the daemon has been silent too long.
  std::int64_t wait_ns(std::int64_t now_ns) const;
  /// Also when none could be made. Returns how long to wait before the next.
  std::int64_t closed(const Fault& cause);

  // Any thread may call the rest. Only `work` takes long.

  bool has_work() const;
  /// Bakes whatever has been fetched.
  void work();
  /// Ends all baking, now and from now on.
  void abandon_work() noexcept;

  /// Empty until the clock has settled. It never goes back, except when the daemon restarts.
  std::optional<std::int64_t> server_time_ns(std::int64_t local_ns) const;
  /// Empty until there is something to show. They do not allocate.
  std::optional<FollowedCamera> frame_at(std::int64_t local_ns) const;
  std::optional<FollowedCamera> frame_at_server_time(std::int64_t server_ns) const;
  std::optional<FollowedCamera> frame_at_tick(std::int64_t tick) const;

  /// The last encoded `PlaybackState`, or null.
  SharedBytes state() const;
  FollowStatus status(std::int64_t now_ns) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camrail
