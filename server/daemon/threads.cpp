#include "server/daemon/threads.hpp"

#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

namespace camrail {
namespace {

/// Names this thread, and lowers its priority: on Linux each has its own.
void become(const char* name, int niceness) {
  ::pthread_setname_np(::pthread_self(), name);
  [[maybe_unused]] const int now = ::nice(niceness);
}

/// Real-time priority if the process may have it. Otherwise a short slice, which needs no privilege: from
/// Linux 6.12 such a thread usually takes the CPU as soon as it wakes.
void ask_to_wake_on_time() {
  const sched_param lowest{1};
  if (::pthread_setschedparam(::pthread_self(), SCHED_FIFO, &lowest) == 0) return;
  // The kernel's `sched_attr`, which the C library does not declare.
  struct {
    std::uint32_t size = 0;
    std::uint32_t policy = 0;
    std::uint64_t flags = 0;
    std::int32_t nice = 0;
    std::uint32_t priority = 0;
    std::uint64_t runtime_ns = 0;
    std::uint64_t deadline_ns = 0;
    std::uint64_t period_ns = 0;
  } scheduling;
  if (::syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0) return;
  if (scheduling.policy != SCHED_OTHER) return;
  scheduling.runtime_ns = 100'000;
  ::syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

}  // namespace

std::size_t core_count() { return std::clamp(std::thread::hardware_concurrency(), 1U, 8U); }

Workers::Workers()
    : transport(1,
                [] {
                  become("camrail-play", 0);
                  MemoryAccount::never_free_on_this_thread();
                }),
      sequencer(1, [] { become("camrail-store", 0); }),
      readers(core_count() + 1, [] { become("camrail-read", 10); }),
      editors(core_count() + 1, [] { become("camrail-edit", 2); }),
      long_work(core_count() + 1, [] { become("camrail-long", 19); }) {}

FrameThreads::FrameThreads(Show& show)
    : show_(show), handshakes_(0, nullptr, show.clock), bell_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  show.tickers[0].set_waker([this] { ::eventfd_write(bell_, 1); });
  for (std::size_t i = 1; i < show.tickers.size(); ++i)
    loops_.emplace_back(i - 1, &show.tickers[i], show.clock);
}

FrameThreads::~FrameThreads() {
  handshakes_.shutdown();
  for (EventLoop& loop : loops_) loop.shutdown();
  ::close(bell_);
}

void FrameThreads::run() {
  const auto serve = [](EventLoop& loop) {
    MemoryAccount::never_free_on_this_thread();
    loop.serve();
  };
  std::vector<std::jthread> threads;
  threads.emplace_back([this] { send_outputs(); });
  threads.emplace_back([this] { tidy_memory(); });
  threads.emplace_back([this] {
    become("camrail-tls", 5);
    handshakes_.serve();
  });
  for (std::size_t i = 1; i < loops_.size(); ++i) {
    threads.emplace_back([&, i] {
      become("camrail-loop", 0);
      serve(loops_[i]);
    });
  }
  serve(first_loop());
  stopping_ = true;
  ::eventfd_write(bell_, 1);
  show_.account.nudge();
  handshakes_.stop();
  for (EventLoop& loop : loops_) loop.stop();
}

void FrameThreads::send_outputs() {
  become("camrail-outputs", 0);
  MemoryAccount::never_free_on_this_thread();
  // By default the system may wake it 50 microseconds late, to save power.
  ::prctl(PR_SET_TIMERSLACK, 1);
  ask_to_wake_on_time();
  Ticker& ticker = show_.tickers[0];
  while (!stopping_) {
    ticker.run();
    const std::optional<std::int64_t> due_ns = ticker.due_ns();
    const std::int64_t wait_ns = std::max<std::int64_t>(due_ns.value_or(0) - show_.clock.now_ns(), 0);
    const timespec wait{wait_ns / kNanosPerSecond, wait_ns % kNanosPerSecond};
    pollfd bell{bell_, POLLIN, 0};
    eventfd_t rings = 0;
    if (::ppoll(&bell, 1, due_ns ? &wait : nullptr, nullptr) > 0) ::eventfd_read(bell_, &rings);
  }
}

/// The allocator keeps what is freed until it is told to give it back.
void FrameThreads::tidy_memory() {
  become("camrail-tidy", 0);
  while (!stopping_) {
    show_.account.await_garbage();
    while (show_.account.collect()) continue;
    if (stopping_) return;
    ::malloc_trim(0);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace camrail
