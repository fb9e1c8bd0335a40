#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/follow/fetch.hpp"
#include "camrail/follow/follower_clock.hpp"

namespace camrail {

/// One connection of a follower: a hello, the clock, the playback's states, the rails that they name and,
/// where needed, the daemon's frames. Its methods are those of `FollowerCore`.
class FollowerConnection {
 public:
  FollowerConnection(const FollowSettings& settings, FollowerMemory& memory, FollowerClock& clock,
                     std::int64_t now_ns);

  void receive(std::string_view bytes, std::int64_t now_ns);
  std::optional<std::string> next_message(std::int64_t now_ns);
  std::int64_t wait_ns(std::int64_t now_ns) const;

 private:
  void probe(std::int64_t now_ns);
  void take_probe(const Fields& answer, std::int64_t now_ns);
  void take_state(const Fields& state);
  void take_frame(const Fields& frame);
  void take_part(const Fields& answer, std::int64_t now_ns);
  void start_fetch();
  void review_fallback(std::int64_t now_ns);
  void watch_frames(const View& view);

  const FollowSettings& settings_;
  FollowerMemory& memory_;
  FollowerClock& clock_;
  Requests requests_;
  std::int64_t opened_ns_;
  /// When the oldest request went that nothing has followed.
  std::optional<std::int64_t> silent_since_ns_;
  /// Unset until the hello is answered: a daemon that refuses the token hangs up, and more would hide why.
  std::optional<std::int64_t> next_probe_ns_;
  int probes_out_ = 0;
  bool watching_ = false;

  std::optional<Fetch> fetch_;
  std::int64_t next_fetch_ns_ = 0;

  bool watching_frames_ = false;
  std::uint64_t frames_request_ = 0;
  /// 0 until the daemon has answered.
  std::uint64_t frame_subscription_ = 0;
  std::uint64_t dropped_subscription_ = 0;
  std::int64_t ahead_ticks_ = 0;
};

}  // namespace camrail
