#include "server/doors/net/waker.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <mutex>
#include <vector>

namespace camrail {
namespace {

struct WakeCall {
  std::weak_ptr<void> target;
  void (*woken)(void*);
};

/// The side that any thread may use, even after the loop has gone. However many calls wait, it rings once.
class WakeQueue {
 public:
  WakeQueue() = default;
  WakeQueue(const WakeQueue&) = delete;
  ~WakeQueue() { ::close(descriptor_); }

  int descriptor() const noexcept { return descriptor_; }

  void add(WakeCall call) {
    std::unique_lock lock(mutex_);
    calls_.push_back(std::move(call));
    const bool first = calls_.size() == 1;
    lock.unlock();
    if (first) ::eventfd_write(descriptor_, 1);
  }

  void swap_calls(std::vector<WakeCall>& empty) {
    const std::lock_guard lock(mutex_);
    calls_.swap(empty);
  }

 private:
  int descriptor_ = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::mutex mutex_;
  std::vector<WakeCall> calls_;
};

/// The loop's side.
class WakeService final : public asio::io_context::service {
 public:
  static inline asio::io_context::id id;

  explicit WakeService(asio::io_context& loop) : service(loop), bell_(loop, ::dup(queue_->descriptor())) {
    listen();
  }

  const std::shared_ptr<WakeQueue>& queue() const noexcept { return queue_; }

  void run_calls() {
    std::vector<WakeCall> calls = std::move(spare_);
    queue_->swap_calls(calls);
    for (const WakeCall& call : calls) {
      if (const auto target = call.target.lock()) call.woken(target.get());
    }
    calls.clear();
    spare_ = std::move(calls);
  }

 private:
  void listen() {
    bell_.async_read_some(asio::buffer(&rings_, sizeof rings_), [this](ErrorCode error, std::size_t) {
      if (error) return;
      listen();
      run_calls();
    });
  }

  void shutdown() override {}

  std::shared_ptr<WakeQueue> queue_ = std::make_shared<WakeQueue>();
  asio::posix::stream_descriptor bell_;
  eventfd_t rings_ = 0;
  /// Empty, and kept for its room.
  std::vector<WakeCall> spare_;
};

}  // namespace

void prepare_wakers(asio::io_context& loop) { asio::use_service<WakeService>(loop); }

void run_wakers(asio::io_context& loop) { asio::use_service<WakeService>(loop).run_calls(); }

std::function<void()> waker(std::weak_ptr<void> target, void (*woken)(void*),
                            const Socket::executor_type& loop) {
  auto& context = static_cast<asio::io_context&>(asio::query(loop, asio::execution::context));
  return [queue = asio::use_service<WakeService>(context).queue(),
          call = WakeCall{std::move(target), woken}] { queue->add(call); };
}

}  // namespace camrail
