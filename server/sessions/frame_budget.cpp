#include "server/sessions/frame_budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "camrail/wire/api_error.hpp"

namespace camrail {

Ticket FrameBudget::take(std::size_t rate_hz, bool for_viewer) {
  const std::size_t share = std::max(rate_hz, kLeastRate);
  const std::size_t total = taken_ += share;
  Ticket ticket(this, [share](FrameBudget* budget) { budget->taken_ -= share; });
  const std::size_t allowed = for_viewer ? limit_ - limit_ / 8 : limit_;
  if (total <= allowed) return ticket;
  throw ApiError(
      reason::kLimitExceeded,
      fmt::format("subscriptions would come to {} {} frames a second; the limit is {} ({}){}", total, kind_,
                  limit_, flag_, for_viewer ? ", of which viewers may take seven eighths" : ""));
}

}  // namespace camrail
