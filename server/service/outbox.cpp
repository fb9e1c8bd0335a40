#include "camrail/service/outbox.hpp"

#include <utility>

namespace camrail {
namespace {

std::size_t footprint(const Outgoing& message) { return sizeof message + message.bytes.size(); }

}  // namespace

void Outbox::add(Outgoing message) {
  const std::lock_guard lock(mutex_);
  if (!wake_) return;
  unsent_bytes_ += footprint(message);
  messages_.push_back(std::move(message));
}

void Outbox::wake() {
  const std::lock_guard lock(mutex_);
  if (wake_ && !std::exchange(waking_, true)) wake_();
}

void Outbox::woken() {
  const std::lock_guard lock(mutex_);
  waking_ = false;
}

std::optional<Outgoing> Outbox::take() {
  const std::lock_guard lock(mutex_);
  if (messages_.empty()) return std::nullopt;
  Outgoing message = std::move(messages_.front());
  messages_.pop_front();
  unsent_bytes_ -= footprint(message);
  return message;
}

bool Outbox::empty() const {
  const std::lock_guard lock(mutex_);
  return messages_.empty();
}

std::size_t Outbox::unsent_bytes() const {
  const std::lock_guard lock(mutex_);
  return unsent_bytes_;
}

void Outbox::close() {
  const std::lock_guard lock(mutex_);
  wake_ = nullptr;
  messages_.clear();
  unsent_bytes_ = 0;
}

}  // namespace camrail
