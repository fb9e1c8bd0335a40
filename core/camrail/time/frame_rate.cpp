#include "camrail/time/frame_rate.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

namespace camrail {
namespace {

/// The rates that video also runs at 1000/1001 of.
constexpr std::array<std::int64_t, 7> kNominalRates{24, 30, 48, 60, 96, 120, 240};
/// Ten to this power still fits 64 bits.
constexpr std::size_t kMaxDecimals = 18;

/// 0, which no rate allows, unless `text` is an integer and nothing else.
std::int64_t to_term(std::string_view text) {
  std::int64_t term = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(end - text.size(), end, term).ptr == end ? term : 0;
}

/// The rate over 1001 that rounds to `digits` / `scale`, if there is one.
std::optional<FrameRate> broadcast_rate(std::int64_t digits, std::int64_t scale) {
  constexpr std::int64_t kTwoDecimals = 100;
  // Hosts that keep the rate in a float print noise beyond this.
  constexpr double kFloatNoise = 1e-7;
  if (scale < kTwoDecimals) return std::nullopt;
  const double typed = static_cast<double>(digits) / static_cast<double>(scale);
  const double tolerance = std::max(0.5 / static_cast<double>(scale), typed * kFloatNoise);
  for (const std::int64_t nominal : kNominalRates) {
    if (std::abs(typed - static_cast<double>(nominal) * 1000 / 1001) <= tolerance) {
      return FrameRate::from_ratio(nominal * 1000, 1001);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<FrameRate> FrameRate::from_ratio(std::int64_t numerator, std::int64_t denominator) noexcept {
  if (numerator <= 0 || denominator <= 0) return std::nullopt;
  const std::int64_t common = std::gcd(numerator, denominator);
  numerator /= common;
  denominator /= common;
  if (!std::in_range<std::int32_t>(std::max(numerator, denominator))) return std::nullopt;
  return FrameRate(static_cast<std::int32_t>(numerator), static_cast<std::int32_t>(denominator));
}

std::optional<FrameRate> FrameRate::parse(std::string_view text) {
  const std::size_t mark = text.find_first_of("/.");
  if (mark == std::string_view::npos) return from_ratio(to_term(text), 1);
  const std::string_view head = text.substr(0, mark);
  std::string_view tail = text.substr(mark + 1);
  if (text[mark] == '/') return from_ratio(to_term(head), to_term(tail));

  while (tail.ends_with('0')) tail.remove_suffix(1);
  if (tail.size() > kMaxDecimals) return std::nullopt;
  const std::int64_t digits = to_term(std::string(head).append(tail));
  std::int64_t scale = 1;
  for (std::size_t i = 0; i < tail.size(); ++i) scale *= 10;
  const std::optional<FrameRate> broadcast = broadcast_rate(digits, scale);
  return broadcast ? broadcast : from_ratio(digits, scale);
}

}  // namespace camrail
