#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace camrail {

/// A completion queue as an event loop. gRPC's callback API would not do: after a quiet second its threads
/// sleep for 100 ms, and a scrubbing user pauses all the time.
class GrpcQueue {
 public:
  /// Every tag on the queue points to one of these, which gets the operation's `ok`.
  using Handler = std::function<void(bool)>;

  explicit GrpcQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue);

  grpc::ServerCompletionQueue* get() const noexcept { return queue_.get(); }

  /// Runs handlers and tasks until shut down.
  void run();

  /// Any thread: runs `task` on the queue's thread, unless it is shut down.
  void post(std::function<void()> task);

  /// On the queue's thread, once no more operations will be started.
  void shut_down();

 private:
  void run_tasks();

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  Handler on_alarm_;
  grpc::Alarm alarm_;
  std::mutex mutex_;
  std::vector<std::function<void()>> tasks_;
  bool shut_down_ = false;
};

}  // namespace camrail
