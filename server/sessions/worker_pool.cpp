#include "server/sessions/worker_pool.hpp"

#include <algorithm>
#include <utility>

namespace camrail {

WorkerPool::WorkerPool(std::size_t threads, const std::function<void()>& prepare)
    : most_for_viewers_(std::max<std::size_t>(threads - 1, 1)) {
  for (std::size_t i = 0; i < threads; ++i) {
    threads_.emplace_back([this, prepare] {
      prepare();
      work();
    });
  }
}

WorkerPool::~WorkerPool() { stop(); }

void WorkerPool::post(Job job) {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  waiting_[job.for_viewer ? 1 : 0].push_back(std::move(job));
  lock.unlock();
  posted_.notify_one();
}

void WorkerPool::drop(std::uint64_t owner) {
  std::vector<Job> freed_after_unlock;
  const std::lock_guard lock(mutex_);
  for (std::deque<Job>& jobs : waiting_) {
    const auto found = std::ranges::find(jobs, owner, &Job::owner);
    if (found == jobs.end()) continue;
    freed_after_unlock.push_back(std::move(*found));
    jobs.erase(found);
  }
}

void WorkerPool::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  const auto freed_after_unlock = std::exchange(waiting_, {});
  lock.unlock();
  posted_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void WorkerPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [this] {
      return stopped_ || !waiting_[0].empty() ||
             (!waiting_[1].empty() && running_for_viewers_ < most_for_viewers_);
    });
    if (stopped_) return;
    const std::size_t viewers = waiting_[0].empty() ? 1 : 0;
    Job job = std::move(waiting_[viewers].front());
    waiting_[viewers].pop_front();
    running_for_viewers_ += viewers;
    lock.unlock();
    std::exchange(job.run, nullptr)();
    lock.lock();
    running_for_viewers_ -= viewers;
  }
}

}  // namespace camrail
