#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "server/sessions/codec.hpp"
#include "server/sessions/frame_budget.hpp"

namespace camrail {

/// Holds the newest unsent frame of one subscription, and counts those that it replaced.
class FrameSlot {
 public:
  struct Taken {
    PushPtr frame;
    std::uint64_t missed = 0;
  };

  /// A `window` of 0 needs no acknowledgements. The tickets last as long as the subscription.
  FrameSlot(std::size_t window, std::array<Ticket, 2> tickets)
      : window_(window), tickets_(std::move(tickets)) {}

  /// Counts a frame as sent without its waiting here. False if it has to wait, or to tell of missed ones.
  bool pass(std::int64_t tick) noexcept {
    if (window_ != 0 || frame_ || next_tick_.value_or(tick) != tick) return false;
    next_tick_ = tick + 1;
    return true;
  }

  /// Ticks must rise. Returns how long a frame has now been waiting here.
  std::int64_t offer(PushPtr frame, std::int64_t tick, std::int64_t now_ns) {
    if (!frame_) waiting_since_ns_ = now_ns;
    if (!next_tick_) next_tick_ = tick;
    frame_ = std::move(frame);
    tick_ = tick;
    return now_ns - waiting_since_ns_;
  }

  void acknowledge(std::int64_t tick) {
    std::erase_if(unacknowledged_, [tick](std::int64_t sent) { return sent <= tick; });
  }

  bool has_frame() const noexcept { return frame_ != nullptr; }
  bool window_full() const noexcept { return window_ != 0 && unacknowledged_.size() >= window_; }
  bool ready() const noexcept { return frame_ && !window_full(); }

  /// Requires `ready()`.
  Taken take() {
    if (window_ != 0) unacknowledged_.push_back(tick_);
    const std::int64_t due = *std::exchange(next_tick_, tick_ + 1);
    return {std::exchange(frame_, nullptr), static_cast<std::uint64_t>(tick_ - due)};
  }

 private:
  std::size_t window_;
  std::array<Ticket, 2> tickets_;
  std::vector<std::int64_t> unacknowledged_;
  PushPtr frame_;
  std::int64_t tick_ = 0;
  std::optional<std::int64_t> next_tick_;
  std::int64_t waiting_since_ns_ = 0;
};

}  // namespace camrail
