#include "server/cli/house_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

std::string house_source_text(const v1::HouseTime& time) {
  if (time.source() == v1::HOUSE_SOURCE_TIME_OF_DAY) return "time of day";
  const std::string kind = time.source() == v1::HOUSE_SOURCE_MTC ? "MTC" : "LTC";
  return time.input().empty() ? kind : kind + " from " + printable(time.input());
}

std::string house_lock_text(const v1::HouseTime& time) {
  switch (time.lock()) {
    case v1::HOUSE_LOCK_LOCKED:
      return "locked";
    case v1::HOUSE_LOCK_FREEWHEEL:
      return fmt::format("freewheeling for {:.1f} s", time.freewheel_s());
    case v1::HOUSE_LOCK_STOPPED:
      return "stopped";
    default:
      return "internal";
  }
}

}  // namespace

std::string describe(const v1::HouseTime& time) {
  if (time.source() == v1::HOUSE_SOURCE_UNSPECIFIED) return "none";
  return fmt::format("{}, {}, {}", house_source_text(time), house_lock_text(time),
                     stage_rate(time.rate(), time.timecode()));
}

std::string stage_rate(const v1::FrameRate& rate, const std::string& timecode) {
  return fmt::format("{:.5g} fps{}", static_cast<double>(rate.numerator()) / std::max(rate.denominator(), 1U),
                     timecode.find(';') == std::string::npos ? "" : " drop-frame");
}

}  // namespace camrail::cli
