#include "server/doors/net/event_loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <chrono>
#include <new>

#include "server/doors/net/waker.hpp"
#include "server/live/ticker.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

EventLoop::EventLoop(std::size_t index, Ticker* ticker, const Clock& clock)
    : io_context(1), index_(index), ticker_(ticker), clock_(clock) {
  prepare_wakers(*this);
  if (ticker == nullptr) return;
  ticker->set_waker(waker(
      self_, [](void* self) { static_cast<EventLoop*>(self)->tick(); }, get_executor()));
}

EventLoop& EventLoop::of(const Socket::executor_type& executor) {
  return static_cast<EventLoop&>(asio::query(executor, asio::execution::context));
}

void EventLoop::serve() {
  const auto busy = asio::make_work_guard(*this);
  while (!stopped()) {
    try {
      while (run_one() != 0) {
        if (!due_ns_ || clock_.now_ns() < std::max(*due_ns_, rest_until_ns_)) continue;
        tick();
        run_wakers(*this);
      }
    } catch (const std::bad_alloc&) {
      // The connection whose handler it was goes with that, or at its timeout.
      log_error("the system has no more memory to give; lower --max-rail-memory-bytes");
    }
  }
}

void EventLoop::tick() {
  const std::int64_t began_ns = clock_.now_ns();
  ticker_->run();
  const std::int64_t now_ns = clock_.now_ns();
  rest_until_ns_ = now_ns + (now_ns - began_ns);
  due_ns_ = ticker_->due_ns();
  if (!due_ns_) return;
  timer_.expires_after(std::chrono::nanoseconds(*due_ns_ - now_ns));
  timer_.async_wait([this](ErrorCode replaced) {
    if (replaced) return;
    tick();
    run_wakers(*this);
  });
}

}  // namespace camrail
