#include "camrail/time/timecode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

namespace camrail {
namespace {

constexpr std::int64_t kMinutesPerDay = 1440;

struct Label {
  std::int64_t hours = 0;
  std::int64_t minutes = 0;
  std::int64_t seconds = 0;
  std::int64_t frames = 0;
  bool drop_frame = false;
};

/// Editors also write drop-frame with ";" throughout, so only the last separator counts.
Label parse(std::string_view text) {
  std::array<std::uint32_t, 4> parts{};
  const char* at = text.data();
  const char* const end = at + text.size();
  char separator = ':';
  for (std::uint32_t& part : parts) {
    const auto [next, error] = std::from_chars(at, end, part);
    const bool last = &part == &parts.back();
    const bool separated = next != end && (*next == ':' || *next == ';');
    if (error != std::errc{} || (last ? next != end : !separated)) {
      throw std::invalid_argument("must be HH:MM:SS:FF, or HH:MM:SS;FF for drop-frame");
    }
    if (last) break;
    separator = *next;
    at = next + 1;
  }
  return {parts[0], parts[1], parts[2], parts[3], separator == ';'};
}

std::int64_t wrapped(std::int64_t value, std::int64_t period) { return (value % period + period) % period; }

}  // namespace

Timecode::Timecode(FrameRate rate, std::string_view start) : rate_(rate) {
  if (start.empty()) return;
  drop_frame_ = parse(start).drop_frame;
  if (drop_frame_ && (rate.denominator() != 1001 || rate.numerator() % 30000 != 0)) {
    throw std::invalid_argument(
        "is drop-frame (\";\"), which needs 29.97 frames a second or a multiple of it");
  }
  start_ = since_midnight(start);
}

std::int64_t Timecode::frames_per_day() const noexcept { return frames_in_minutes(kMinutesPerDay); }

std::string Timecode::label(std::int64_t frame) const {
  std::array<char, 24> text{};
  write_label(frame, text);
  return text.data();
}

void Timecode::write_label(std::int64_t frame, std::span<char> out) const {
  const std::int64_t day = frames_per_day();
  const std::int64_t count = wrapped(start_ + frame % day, day);
  const std::int64_t per_second = labels_per_second();
  const std::int64_t dropped = dropped_per_minute();
  // The first minute of every ten is whole, and the other nine are short.
  const std::int64_t ten = frames_in_minutes(10);
  const std::int64_t minutes =
      count / ten * 10 + std::max<std::int64_t>(count % ten - dropped, 0) / (60 * per_second - dropped);
  const std::int64_t in_minute = count - frames_in_minutes(minutes);
  *fmt::format_to_n(out.data(), out.size() - 1, "{:02}:{:02}:{:02}{}{:0{}}", minutes / 60, minutes % 60,
                    in_minute / per_second, drop_frame_ ? ';' : ':', in_minute % per_second,
                    per_second > 100 ? 3 : 2)
       .out = '\0';
}

std::int64_t Timecode::frame(std::string_view label) const {
  const std::int64_t day = frames_per_day();
  return wrapped(since_midnight(label) - start_ + day / 2, day) - day / 2;
}

std::int64_t Timecode::labels_per_second() const noexcept {
  return (std::int64_t{rate_.numerator()} + rate_.denominator() - 1) / rate_.denominator();
}

std::int64_t Timecode::dropped_per_minute() const noexcept {
  return drop_frame_ ? labels_per_second() / 15 : 0;
}

/// The frame that label 00:00 of this minute has, or would have if it were not dropped.
std::int64_t Timecode::frames_in_minutes(std::int64_t minutes) const noexcept {
  return 60 * minutes * labels_per_second() - dropped_per_minute() * (minutes - minutes / 10);
}

std::int64_t Timecode::since_midnight(std::string_view label) const {
  const Label parts = parse(label);
  if (parts.drop_frame && !drop_frame_) {
    throw std::invalid_argument("is drop-frame (\";\"), but the start timecode is not");
  }
  if (parts.hours > 23 || parts.minutes > 59 || parts.seconds > 59) {
    throw std::invalid_argument("must have hours up to 23, and minutes and seconds up to 59");
  }
  if (parts.frames >= labels_per_second()) {
    throw std::invalid_argument(
        fmt::format("has frame {}; at this rate the last is {}", parts.frames, labels_per_second() - 1));
  }
  if (parts.minutes % 10 != 0 && parts.seconds == 0 && parts.frames < dropped_per_minute()) {
    throw std::invalid_argument(
        fmt::format("does not exist: drop-frame starts this minute at frame {}", dropped_per_minute()));
  }
  return frames_in_minutes(60 * parts.hours + parts.minutes) + parts.seconds * labels_per_second() +
         parts.frames;
}

}  // namespace camrail
