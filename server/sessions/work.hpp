#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/time/clock.hpp"
#include "server/memory/account.hpp"
#include "server/sessions/peer.hpp"

namespace camrail {

/// What all work answers to.
struct WorkRules {
  const Limits& limits;
  const Clock& clock;
  MemoryAccount& account;
  /// Frees what the show can do without; a viewer's request cuts no history short. Returns whether it found
  /// any.
  std::function<bool(bool for_viewer)> reclaim;
  std::atomic<bool> halted = false;
};

/// One job, while it runs on this thread. It charges what the job declares at its checkpoints, and ends it
/// there with `ApiError`: at the limit on memory, at its deadline, when its client has left, and when the
/// daemon stops.
class Work final : public Supervisor {
 public:
  /// `owner` is null if the job is to finish without its client.
  Work(const WorkRules& rules, bool for_viewer, Peer* owner, std::int64_t asked_ns);

 private:
  void check() override;
  void make_room(std::size_t bytes);

  const WorkRules& rules_;
  bool for_viewer_;
  Peer* owner_;
  std::int64_t deadline_ns_;
  Charge charge_;
  unsigned checks_ = 0;
};

}  // namespace camrail
