#include "camrail/link/follower_threads.hpp"

#include <algorithm>

namespace camrail {

void FollowerThreads::keep_linked(const std::stop_token& stop) {
  using std::chrono::nanoseconds;
  const auto patience = std::chrono::duration_cast<nanoseconds>(
      std::chrono::duration<double>(core_.settings().silence_timeout_s));
  while (!stop.stop_requested()) {
    // The least of a round's pauses is long only if no address served.
    nanoseconds pause = nanoseconds::max();
    for (const Address& address : addresses_) {
      if (stop.stop_requested()) return;
      try {
        carry(*connect_(address, std::chrono::steady_clock::now() + patience, stop));
      } catch (const std::exception& failure) {
        const Fault cause = fault_of(failure);
        // Many callers give up at an error before the first frame, so the first round counts as one attempt.
        const bool absent = cause.code == Fault::kUnavailable || cause.code == Fault::kDeadline;
        if (absent && &address != &addresses_.back() &&
            core_.status(local_ns()).link == CAMRAIL_LINK_CONNECTING)
          continue;
        pause = std::min(pause, nanoseconds(core_.closed(cause)));
      }
    }
    std::unique_lock lock(mutex_);
    fetched_.wait_for(lock, stop, pause, [] { return false; });
  }
}

void FollowerThreads::carry(Transport& transport) {
  // While a write is stuck, only silence is looked for.
  constexpr std::int64_t kStuckLookNs = 50'000'000;
  core_.opened(local_ns());
  std::vector<std::string> messages;
  while (true) {
    if (!transport.writing()) {
      if (const auto message = core_.next_message(local_ns())) transport.start_write(*message);
    }
    const std::int64_t wait_ns = std::max(core_.wait_ns(local_ns()), transport.writing() ? kStuckLookNs : 0);
    messages.clear();
    transport.advance(std::chrono::steady_clock::now() + std::chrono::nanoseconds(wait_ns), messages);
    const std::int64_t arrived_ns = local_ns();
    for (const std::string& message : messages) core_.receive(message, arrived_ns);
    if (messages.empty() || !core_.has_work()) continue;
    const std::lock_guard lock(mutex_);
    fetched_.notify_all();
  }
}

void FollowerThreads::keep_baked(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // A connection may also have ended just after its fetch, which the next one's first message makes up for.
  while (fetched_.wait(lock, stop, [&] { return core_.has_work(); })) {
    lock.unlock();
    core_.work();
    lock.lock();
  }
}

}  // namespace camrail
