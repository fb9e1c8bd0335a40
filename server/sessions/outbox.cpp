#include "server/sessions/outbox.hpp"

#include <utility>

namespace camrail {

void Outbox::add(Outgoing answer) {
  if (answer.kind == Outgoing::Kind::kNothing) return;
  const std::lock_guard lock(mutex_);
  queue({.answer = std::move(answer)});
}

void Outbox::push(std::uint64_t subscription, PushPtr message) {
  Lock lock(mutex_);
  if (!slots_.contains(subscription)) return;
  queue({.push = std::move(message), .subscription = subscription});
  wake(lock);
}

void Outbox::queue(Entry entry) {
  if (closed_) return;
  unsent_bytes_ += entry.footprint();
  entries_.push_back(std::move(entry));
}

std::uint64_t Outbox::subscribe(FrameSlot slot) {
  const std::lock_guard lock(mutex_);
  ++last_subscription_;
  if (!closed_) slots_.emplace(last_subscription_, std::move(slot));
  return last_subscription_;
}

bool Outbox::unsubscribe(std::uint64_t subscription, const v1::ServerMessage* farewell) {
  Lock lock(mutex_);
  if (slots_.erase(subscription) == 0) return false;
  std::erase(ready_, subscription);
  if (farewell != nullptr) {
    queue({.answer = codec_->encode(*farewell)});
    wake(lock);
  }
  return true;
}

Outbox::Delay Outbox::offer_frame(std::uint64_t subscription, PushPtr frame, std::int64_t tick,
                                  std::int64_t now_ns) {
  Lock lock(mutex_);
  const auto found = slots_.find(subscription);
  if (found == slots_.end()) return {.ended = true};
  FrameSlot& slot = found->second;
  const bool was_ready = slot.ready();
  const bool replaced = slot.has_frame();
  const Delay delay{slot.offer(std::move(frame), tick, now_ns), slot.window_full(), replaced};
  if (!was_ready && slot.ready()) {
    ready_.push_back(subscription);
    wake(lock);
  }
  return delay;
}

bool Outbox::pass_frame(std::uint64_t subscription, std::int64_t tick) {
  // With more, one write for all of a tick's frames is quicker.
  constexpr std::size_t kFewSubscriptions = 3;
  const std::lock_guard lock(mutex_);
  if (unsent_bytes_ != 0 || slots_.size() > kFewSubscriptions) return false;
  const auto found = slots_.find(subscription);
  return found != slots_.end() && found->second.pass(tick);
}

void Outbox::acknowledge(std::uint64_t subscription, std::int64_t tick) {
  Lock lock(mutex_);
  const auto found = slots_.find(subscription);
  if (found == slots_.end()) return;
  FrameSlot& slot = found->second;
  const bool was_ready = slot.ready();
  slot.acknowledge(tick);
  if (!was_ready && slot.ready()) {
    ready_.push_back(subscription);
    wake(lock);
  }
}

std::optional<Outgoing> Outbox::take() {
  Lock lock(mutex_);
  if (!entries_.empty()) {
    constexpr std::size_t kLongPushBytes = 2048;
    if (const PushPtr& push = entries_.front().push;
        push && push->bytes().size() > kLongPushBytes && codec_->is_text() && !push->has_text()) {
      if (std::exchange(awaited_, push.get()) == push.get()) return std::nullopt;
      PushPtr wanted = push;
      lock.unlock();
      make_text_(std::move(wanted));
      return std::nullopt;
    }
    awaited_ = nullptr;
    unsent_bytes_ -= entries_.front().footprint();
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    lock.unlock();
    return entry.push ? codec_->address(*entry.push, entry.subscription, 0) : std::move(entry.answer);
  }
  if (ready_.empty()) return std::nullopt;
  const std::uint64_t subscription = ready_.front();
  ready_.pop_front();
  const FrameSlot::Taken taken = slots_.at(subscription).take();
  missed_frames_ += taken.missed;
  lock.unlock();
  return codec_->address(*taken.frame, subscription, taken.missed);
}

void Outbox::wake() {
  Lock lock(mutex_);
  wake(lock);
}

void Outbox::wake(Lock& lock) {
  if (closed_ || std::exchange(waking_, true)) return;
  // The door's thread may take this one's CPU at once, and must not then wait for it.
  lock.unlock();
  wake_();
}

std::optional<v1::Error> Outbox::woken() {
  const std::lock_guard lock(mutex_);
  waking_ = false;
  return eviction_;
}

bool Outbox::evict(const v1::Error& cause) {
  std::deque<Entry> freed_after_unlock;
  const std::lock_guard lock(mutex_);
  if (closed_) return false;
  eviction_ = cause;
  freed_after_unlock = clear();
  if (!std::exchange(waking_, true)) wake_();
  return true;
}

void Outbox::close() {
  std::deque<Entry> freed_after_unlock;
  const std::lock_guard lock(mutex_);
  freed_after_unlock = clear();
}

std::deque<Outbox::Entry> Outbox::clear() {
  closed_ = true;
  unsent_bytes_ = 0;
  ready_.clear();
  slots_.clear();
  return std::exchange(entries_, {});
}

std::size_t Outbox::subscriptions() const {
  const std::lock_guard lock(mutex_);
  return slots_.size();
}

bool Outbox::has_subscription(std::uint64_t subscription) const {
  const std::lock_guard lock(mutex_);
  return slots_.contains(subscription);
}

std::uint64_t Outbox::missed_frames() const {
  const std::lock_guard lock(mutex_);
  return missed_frames_;
}

bool Outbox::evicted() const {
  const std::lock_guard lock(mutex_);
  return eviction_.has_value();
}

}  // namespace camrail
