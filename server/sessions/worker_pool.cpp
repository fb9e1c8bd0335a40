#include "server/sessions/worker_pool.hpp"

#include <unistd.h>

#include <utility>
// Boost 1.74's Asio needs <utility> first.
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace camrail {

struct WorkerPool::Threads : boost::asio::thread_pool {
  using thread_pool::thread_pool;
};

WorkerPool::WorkerPool(std::size_t threads, int niceness)
    : threads_(std::make_unique<Threads>(threads)), niceness_(niceness) {}

WorkerPool::~WorkerPool() { stop(); }

void WorkerPool::post(std::function<void()> job) {
  boost::asio::post(threads_->get_executor(), [this, job = std::move(job)] {
    // On Linux each thread has its own niceness.
    [[maybe_unused]] static thread_local const int niceness = ::nice(niceness_);
    job();
  });
}

void WorkerPool::stop() {
  threads_->stop();
  threads_->join();
}

}  // namespace camrail
