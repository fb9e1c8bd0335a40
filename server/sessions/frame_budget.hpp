#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace camrail {

/// A share of a budget, given back when its last holder goes.
using Ticket = std::shared_ptr<const void>;

/// So many frames a second, for all subscriptions together. Any thread may use it. It must outlive its
/// tickets.
class FrameBudget {
 public:
  /// A slower subscription counts as this, since slow ones all fall due together. So does one to state or
  /// changes.
  static constexpr std::size_t kLeastRate = 30;

  /// `kind` and `flag` are for refusals.
  FrameBudget(std::size_t limit, const char* kind, const char* flag)
      : limit_(limit), kind_(kind), flag_(flag) {}

  /// Throws `ApiError` if there is no room. Viewers must leave an eighth for those with control.
  Ticket take(std::size_t rate_hz, bool for_viewer);

  std::size_t taken() const noexcept { return taken_; }

 private:
  const std::size_t limit_;
  const char* kind_;
  const char* flag_;
  std::atomic<std::size_t> taken_ = 0;
};

}  // namespace camrail
