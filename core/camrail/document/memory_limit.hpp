#pragma once

#include <atomic>
#include <cstddef>
#include <string>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/refusal.hpp"

namespace camrail {

inline constexpr std::size_t kUsualLoadLimitBytes = std::size_t{1} << 30U;

/// While it lives, this thread's loading throws `Refusal` before it can take more than the limit, and once
/// any `ended` is set.
class MemoryLimit final : Supervisor {
 public:
  explicit MemoryLimit(std::size_t limit_bytes, const std::atomic<bool>* ended = nullptr) noexcept
      : limit_bytes_(limit_bytes), ended_(ended) {}

 private:
  void check() override {
    if (ended_ != nullptr && *ended_) throw Refusal::no_connection("it was stopped");
    if (declared_bytes() <= limit_bytes_) return;
    throw Refusal::past_limit("loading this may take over the limit of " + std::to_string(limit_bytes_) +
                              " bytes of memory");
  }

  std::size_t limit_bytes_;
  const std::atomic<bool>* ended_;
};

}  // namespace camrail
