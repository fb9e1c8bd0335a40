#include "server/sessions/work.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "camrail/wire/api_error.hpp"

namespace camrail {

Work::Work(const WorkRules& rules, bool for_viewer, Peer* owner, std::int64_t asked_ns)
    : rules_(rules),
      for_viewer_(for_viewer),
      owner_(owner),
      deadline_ns_(asked_ns + static_cast<std::int64_t>(rules.limits.work_s) * kNanosPerSecond),
      charge_(rules.account, for_viewer ? Use::kViewersWork : Use::kWork) {}

void Work::check() {
  // The account and the clock are visited only now and then.
  constexpr std::size_t kStepBytes = MemoryAccount::kSmallBytes;
  constexpr unsigned kChecksBetween = 64;
  const std::size_t bytes = declared_bytes();
  if (bytes > charge_.bytes() || bytes + 2 * kStepBytes < charge_.bytes()) {
    make_room((bytes / kStepBytes + 1) * kStepBytes);
  }
  if (rules_.halted) throw ApiError(reason::kShuttingDown, "the daemon is stopping");
  if (owner_ != nullptr && owner_->outbox().closed())
    throw ApiError(reason::kShuttingDown, "the client has left");
  if (checks_++ % kChecksBetween == 0 && rules_.clock.now_ns() > deadline_ns_) {
    throw ApiError(reason::kTimedOut, fmt::format("the request was not done within {} s (--work-timeout-s)",
                                                  rules_.limits.work_s));
  }
}

void Work::make_room(std::size_t bytes) {
  if (charge_.try_resize(bytes)) return;
  // Threads that send frames let go of a replaced revision at their next tick.
  constexpr int kLooks = 10;
  for (int looks = rules_.reclaim(for_viewer_) ? kLooks : 0; looks > 0; --looks) {
    rules_.account.collect();
    if (charge_.try_resize(bytes)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  charge_.resize(bytes);
}

}  // namespace camrail
