#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "server/memory/handover.hpp"

namespace camrail {

enum class Use {
  /// Every bake and sequence that is alive, whatever keeps it so.
  kRails,
  /// Playbacks, and the index of revisions.
  kShow,
  /// Requests that are coming in or waiting, and answers that are unread.
  kMessages,
  kViewersMessages,
  /// What a request takes while it is served.
  kWork,
  kViewersWork,
};

class MemoryAccount;

/// Some bytes of an account, given back when it goes. For one thread at a time.
class Charge {
 public:
  Charge() = default;
  Charge(MemoryAccount& account, Use use) noexcept : account_(&account), use_(use) {}
  Charge(Charge&& other) noexcept
      : account_(other.account_), use_(other.use_), bytes_(std::exchange(other.bytes_, 0)) {}
  Charge& operator=(Charge other) noexcept {
    std::swap(account_, other.account_);
    std::swap(use_, other.use_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Charge() { force(0); }

  std::size_t bytes() const noexcept { return bytes_; }

  /// Before allocating. False, with nothing changed, if the account has no room. One that stays small always
  /// has room, so that a full daemon still answers, and can be told to delete something.
  bool try_resize(std::size_t bytes) noexcept;
  /// The same, but it throws `ApiError`, naming the limit.
  void resize(std::size_t bytes);
  /// For what was charged as work, or cannot be refused.
  void force(std::size_t bytes) noexcept;

 private:
  MemoryAccount* account_ = nullptr;
  Use use_ = Use::kWork;
  std::size_t bytes_ = 0;
};

/// All that clients can make the daemon hold. Any thread may use it; it takes no lock. It must outlive every
/// charge.
class MemoryAccount {
 public:
  /// On top of the limit, so that a daemon full of rails still has room to serve them.
  static constexpr std::size_t kReserveBytes = std::size_t{64} << 20U;
  static constexpr std::size_t kSmallBytes = 65536;

  explicit MemoryAccount(std::size_t limit_bytes)
      : limit_bytes_(limit_bytes), most_bytes_(limit_bytes + kReserveBytes) {}

  MemoryAccount(const MemoryAccount&) = delete;
  ~MemoryAccount() {
    while (collect()) continue;
  }

  std::size_t bytes() const noexcept { return total_; }
  std::size_t bytes(Use use) const noexcept { return used_[static_cast<std::size_t>(use)]; }
  std::size_t most_bytes() const noexcept { return most_bytes_; }
  bool has_room(Use use, std::size_t more_bytes) const noexcept;
  /// Throws `ApiError`, naming the limit.
  [[noreturn]] void refuse(Use use, std::size_t wanted_bytes) const;

  /// At the start: what was stored under a higher limit is loaded all the same, and leaves the reserve free.
  void allow_what_is_held() noexcept;

  /// Moves `value` to the heap, with a charge for as long as it lives.
  template <typename Value>
  std::shared_ptr<Value> keep(Value value, Use use, std::size_t bytes) {
    auto* kept = new std::pair(Charge(*this, use), std::move(value));
    kept->first.force(bytes);
    return {&kept->second, [this, kept](Value*) { free([kept] { delete kept; }); }};
  }

  // To free a large bake takes milliseconds, which a thread that sends frames does not have.

  /// From now on, what this thread lets go of waits for `collect`.
  static void never_free_on_this_thread() noexcept;
  /// Frees what waits. Returns whether there was any.
  bool collect();
  /// Waits until something waits for `collect`, much memory has been let go of, or `nudge` is called.
  void await_garbage() noexcept;
  void nudge() noexcept;

 private:
  friend class Charge;

  std::size_t share_of(Use use) const noexcept;
  void free(std::function<void()> deletion);

  const std::size_t limit_bytes_;
  std::size_t most_bytes_;
  std::atomic<std::size_t> total_ = 0;
  std::array<std::atomic<std::size_t>, 6> used_{};
  Handover<std::function<void()>> garbage_;
  std::atomic<bool> untidy_ = false;
};

}  // namespace camrail
