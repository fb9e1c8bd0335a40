#include "server/doors/grpc/grpc_queue.hpp"

#include <utility>

namespace camrail {

GrpcQueue::GrpcQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)), on_alarm_([this](bool) { run_tasks(); }) {}

void GrpcQueue::run() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) {
    // A copy, because a handler may destroy its owner.
    const Handler handler = *static_cast<Handler*>(tag);
    handler(ok);
  }
}

void GrpcQueue::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (shut_down_) return;
  tasks_.push_back(std::move(task));
  if (tasks_.size() == 1) alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &on_alarm_);
}

void GrpcQueue::shut_down() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(shut_down_, true)) queue_->Shutdown();
}

void GrpcQueue::run_tasks() {
  std::vector<std::function<void()>> tasks;
  {
    const std::lock_guard lock(mutex_);
    tasks.swap(tasks_);
  }
  for (const auto& task : tasks) task();
}

}  // namespace camrail
