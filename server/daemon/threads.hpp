#pragma once

#include <atomic>
#include <deque>
#include <thread>
#include <vector>

#include "server/api/service.hpp"
#include "server/doors/net/event_loop.hpp"
#include "server/sessions/worker_pool.hpp"

namespace camrail {

/// Up to 8.
std::size_t core_count();

/// The threads that serve requests away from the doors. Those that a viewer can keep busy have the lowest
/// priority.
struct Workers {
  Workers();

  Executors executors() { return {transport, sequencer, readers, editors, long_work}; }

  WorkerPool transport;
  WorkerPool sequencer;
  WorkerPool readers;
  WorkerPool editors;
  WorkerPool long_work;
};

/// The threads that send frames: one for outputs and an event loop for each core. With them come one for TLS
/// handshakes, and one that frees memory for the others.
class FrameThreads {
 public:
  explicit FrameThreads(Show& show);
  ~FrameThreads();

  /// It listens, and has the caller's thread.
  EventLoop& first_loop() { return loops_.front(); }
  /// Each in turn. For the first loop's thread.
  EventLoop& next_loop() { return loops_[next_++ % loops_.size()]; }
  EventLoop& handshakes() { return handshakes_; }

  /// Returns once the first loop is stopped, and the other threads have ended.
  void run();

 private:
  void send_outputs();
  void tidy_memory();

  Show& show_;
  std::deque<EventLoop> loops_;
  EventLoop handshakes_;
  std::size_t next_ = 0;
  /// Wakes the outputs' thread, with no lock.
  int bell_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace camrail
