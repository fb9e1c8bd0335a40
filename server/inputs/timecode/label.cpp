#include "server/inputs/timecode/label.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace camrail::timecode {

std::optional<Timecode> starting_at(const Label& label, FrameRate rate) {
  try {
    return Timecode(rate, fmt::format("{}:{}:{}{}{}", label.hours, label.minutes, label.seconds,
                                      label.drop_frame ? ';' : ':', label.frames));
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

int labels_per_second(FrameRate rate) noexcept { return (rate.numerator() - 1) / rate.denominator() + 1; }

FrameRate rate_of(int count, bool slow) noexcept {
  return *FrameRate::from_ratio(std::int64_t{count} * 1000, slow ? 1001 : 1000);
}

std::optional<bool> expected_slow(int count, std::optional<FrameRate> expected) noexcept {
  if (count == 25) return false;
  if (!expected || labels_per_second(*expected) % count != 0) return std::nullopt;
  return expected->denominator() == 1001;
}

}  // namespace camrail::timecode
