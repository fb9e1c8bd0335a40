#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace camrail {

/// Frames a second as an exact ratio, in lowest terms.
class FrameRate {
 public:
  /// Empty unless both terms are positive and, once reduced, fit 31 bits.
  static std::optional<FrameRate> from_ratio(std::int64_t numerator, std::int64_t denominator) noexcept;

  /// Reads "24", "12.5" or "30000/1001". A broadcast rate rounded to two or more decimals, such as
  /// "23.976" or "29.97", means the exact ratio over 1001. Empty for anything else.
  static std::optional<FrameRate> parse(std::string_view text);

  std::int32_t numerator() const noexcept { return numerator_; }
  std::int32_t denominator() const noexcept { return denominator_; }

  /// When `frame` starts, frame 0 being at 0. Correctly rounded while frame * denominator is below 2^53.
  double time_s(std::int64_t frame) const noexcept {
    return static_cast<double>(frame) * denominator_ / numerator_;
  }

  bool operator==(const FrameRate&) const = default;

 private:
  FrameRate(std::int32_t numerator, std::int32_t denominator) noexcept
      : numerator_(numerator), denominator_(denominator) {}

  std::int32_t numerator_;
  std::int32_t denominator_;
};

}  // namespace camrail
