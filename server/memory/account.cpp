#include "server/memory/account.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20U;

thread_local bool may_free = true;

}  // namespace

bool Charge::try_resize(std::size_t bytes) noexcept {
  const std::size_t before = bytes_;
  // Counted first, so that two threads cannot both take the last of the room.
  force(bytes);
  if (bytes <= std::max(before, MemoryAccount::kSmallBytes) || account_->has_room(use_, 0)) return true;
  account_->used_[static_cast<std::size_t>(use_)] -= bytes - before;
  account_->total_ -= bytes - before;
  bytes_ = before;
  return false;
}

void Charge::resize(std::size_t bytes) {
  if (!try_resize(bytes)) account_->refuse(use_, bytes - bytes_);
}

void Charge::force(std::size_t bytes) noexcept {
  if (bytes == bytes_) return;
  // Unsigned arithmetic wraps, so this also subtracts.
  account_->used_[static_cast<std::size_t>(use_)] += bytes - bytes_;
  account_->total_ += bytes - bytes_;
  if (bytes + 4 * kMiB < bytes_) account_->nudge();
  bytes_ = bytes;
}

/// Viewers cannot take it all. The least shares let them fetch the largest set.
std::size_t MemoryAccount::share_of(Use use) const noexcept {
  if (use == Use::kViewersMessages) return std::max(20 * kMiB, most_bytes_ / 4);
  return use == Use::kViewersWork ? std::max(36 * kMiB, most_bytes_ / 3) : most_bytes_;
}

bool MemoryAccount::has_room(Use use, std::size_t more_bytes) const noexcept {
  return bytes(use) + more_bytes <= share_of(use) && total_ + more_bytes <= most_bytes_;
}

void MemoryAccount::refuse(Use use, std::size_t wanted_bytes) const {
  const bool own_share = share_of(use) < most_bytes_ && bytes(use) + wanted_bytes > share_of(use);
  throw ApiError(
      reason::kLimitExceeded,
      fmt::format("this needs {} more bytes of memory, and {} of the {} {} are in use; the limit is {} "
                  "(--max-rail-memory-bytes)",
                  wanted_bytes, own_share ? bytes(use) : bytes(), own_share ? share_of(use) : most_bytes_,
                  own_share ? "that viewers may take" : "that the limit and its reserve allow",
                  limit_bytes_));
}

void MemoryAccount::allow_what_is_held() noexcept {
  most_bytes_ = std::max(limit_bytes_, bytes()) + kReserveBytes;
}

void MemoryAccount::never_free_on_this_thread() noexcept { may_free = false; }

void MemoryAccount::free(std::function<void()> deletion) {
  if (may_free) return deletion();
  garbage_.add(std::move(deletion));
  nudge();
}

bool MemoryAccount::collect() {
  const auto deletions = garbage_.take();
  for (const auto& deletion : deletions) deletion();
  return !deletions.empty();
}

void MemoryAccount::await_garbage() noexcept {
  untidy_.wait(false);
  untidy_ = false;
}

void MemoryAccount::nudge() noexcept {
  if (!untidy_.exchange(true)) untidy_.notify_one();
}

}  // namespace camrail
