#include "server/formats/tracking/line_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace camrail {

void LineMeter::add(std::int64_t arrival_ns, std::optional<std::uint16_t> sequence) {
  ++counts_.packets;
  const bool due = !sequence || follow(*sequence);
  const std::optional<std::int64_t> before_ns = std::exchange(last_ns_, arrival_ns);
  if (!before_ns) return;
  const double gap_s = static_cast<double>(arrival_ns - *before_ns) / 1e9;
  ++counts_.gaps;
  counts_.total_gap_s += gap_s;
  counts_.longest_gap_s = std::max(counts_.longest_gap_s, gap_s);
  if (!due) return;
  const double off_s = gap_s - counts_.mean_step_s;
  counts_.mean_step_s += off_s / ++counts_.steps;
  counts_.squares_s2 += off_s * (gap_s - counts_.mean_step_s);
}

bool LineMeter::follow(std::uint16_t sequence) {
  constexpr int kMemory = 64;
  const int step = newest_ ? static_cast<std::int16_t>(sequence - *newest_) : -kMemory;
  if (step <= -kMemory) {
    // The first packet, or the sender has started again.
    missing_ = 0;
    newest_ = sequence;
  } else if (step <= 0) {
    const std::uint64_t bit = std::uint64_t{1} << -step;
    if ((missing_ & bit) != 0 && counts_.lost > 0) --counts_.lost;
    missing_ &= ~bit;
    ++counts_.out_of_order;
  } else {
    counts_.lost += step - 1;
    missing_ = step < kMemory ? missing_ << step | ((std::uint64_t{1} << step) - 2) : ~std::uint64_t{1};
    newest_ = sequence;
  }
  return step == 1;
}

LineMeter::Reading LineMeter::read() const {
  return {.packets = counts_.packets,
          .rate_hz = counts_.total_gap_s > 0 ? counts_.gaps / counts_.total_gap_s : 0,
          .jitter_s = counts_.steps > 0 ? std::sqrt(counts_.squares_s2 / counts_.steps) : 0,
          .longest_gap_s = counts_.longest_gap_s,
          .lost = newest_ ? std::optional(counts_.lost) : std::nullopt,
          .out_of_order = counts_.out_of_order};
}

}  // namespace camrail
