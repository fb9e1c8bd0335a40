#include "server/live/house_clock.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/time/ticks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "server/live/stored.pb.h"
#include "server/live/stored_house.hpp"
#include "server/sessions/connections.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

/// With no frame for this long, the signal has gone; and after this long, so has its reader.
constexpr std::int64_t kSignalGoneNs = kNanosPerSecond / 4;
constexpr std::int64_t kReaderGoneNs = kNanosPerSecond;

std::int64_t labels_a_second(FrameRate rate) { return std::llround(1 / rate.time_s(1)); }

Timecode labels_of(const v1::ReportTimecodeRequest& request) try {
  const bool drops = request.timecode().find(';') != std::string::npos;
  const Timecode labels(to_frame_rate(request.rate(), "rate"), drops ? "00:00:00;00" : "");
  labels.frame(request.timecode());
  return labels;
} catch (const InvalidInput&) {
  throw;
} catch (const std::invalid_argument& failure) {
  throw InvalidInput("timecode", failure.what());
}

/// How many of the house's frames make one of the signal's, as 59.94 is carried at 29.97.
std::int64_t frames_in_one(const Timecode& house, const Timecode& signal) {
  const std::int64_t count = labels_a_second(house.rate()) / labels_a_second(signal.rate());
  if (count * signal.frames_per_day() == house.frames_per_day()) return count;
  throw ApiError(
      reason::kRateMismatch,
      fmt::format("the signal is at {0}, but house time is at {1}; set the generator to {1}, or start the "
                  "daemon again with --house-fps {2}{3}",
                  rate_name(signal), rate_name(house), rate_name(Timecode(signal.rate())),
                  signal.drops_frames() ? " --house-drop-frame" : ""),
      "rate");
}

/// No crystal is this far off, but 24 and 23.976 are.
std::string speed_warning(const HouseLock& lock) {
  const HouseLine& line = lock.line();
  if (lock.fitted_ns() < 2 * kNanosPerSecond || std::abs(line.drift) < 5e-4) return {};
  return fmt::format(
      "the signal runs at {:.3f} frames a second, but house time is set to {}; it is followed all the same. "
      "Check the "
      "generator's rate, or start the daemon again with that --house-fps",
      (1 + line.drift) / line.labels.rate().time_s(1), rate_name(line.labels));
}

}  // namespace

ApiError no_house_time(const std::string& what, const std::string& field) {
  return {reason::kNoHouseTime,
          what +
              " needs house time; start the daemon with --house-fps, or lock it to a signal with "
              "`camrail timecode --ltc`",
          field};
}

std::string rate_name(const Timecode& labels) {
  return fmt::format("{:.5g}{}", std::round(1000 / labels.rate().time_s(1)) / 1000,
                     labels.drops_frames() ? " drop-frame" : "");
}

void HouseClock::start(const std::optional<Timecode>& labels) {
  const std::lock_guard lock(mutex_);
  if (!labels || (has_signal_source() && lock_->line().labels == *labels)) return;
  started_ns_ = clock_.now_ns();
  // Its edges are the ticks of its rate, so a playback at that rate shows whole frames on them.
  const std::int64_t first_frame = -tick_at(labels->rate(), clock_.midnight_ns());
  lock_.emplace(HouseLine{*labels, started_ns_, started_ns_, 0, 0, first_frame});
  source_ = v1::HOUSE_SOURCE_TIME_OF_DAY;
  input_.clear();
  publish();
}

void HouseClock::adopt(const std::string& saved, bool if_later) {
  stored::House house;
  if (!house.ParseFromString(saved) || !house.has_line()) return;
  const HouseLine line = to_line(house.line());
  const std::lock_guard lock(mutex_);
  const bool has_one = source_ != v1::HOUSE_SOURCE_UNSPECIFIED;
  if (has_one &&
      (line.from_ns == lock_->line().from_ns || (if_later && line.from_ns < lock_->line().from_ns)))
    return;
  started_ns_ = clock_.now_ns();
  source_ = house.source();
  input_ = house.input();
  lock_.emplace(line, has_signal_source());
  playbacks_.follow_house(line);
}

void HouseClock::hear(const v1::HouseTime& leaders) {
  const std::lock_guard lock(mutex_);
  leaders_ = leaders;
  if (leaders.lock() == v1::HOUSE_LOCK_LOCKED) started_ns_ = leaders.server_time_ns();
}

void HouseClock::publish() {
  if (herald_) herald_(encode());
  playbacks_.follow_house(lock_->line());
}

void HouseClock::tell_herald() const {
  const std::lock_guard lock(mutex_);
  if (herald_ && source_ != v1::HOUSE_SOURCE_UNSPECIFIED) herald_(encode());
}

void HouseClock::check_reader(const v1::ClientId& reader, std::int64_t now_ns) const {
  // Each call on one gRPC channel or HTTP socket is a client of its own, and yet they are one reader.
  const bool same = reader.address() == reader_.address() && reader.name() == reader_.name();
  if (same || now_ns - reported_ns_ > kReaderGoneNs) return;
  throw ApiError(reason::kControlHeld, "house time follows " + camrail::describe(reader_));
}

v1::HouseTime HouseClock::report(const v1::ClientId& reader, const v1::ReportTimecodeRequest& request) {
  constexpr std::size_t kLongestInput = 128;
  check_length(request.input(), kLongestInput, "input");
  if (request.source() != v1::HOUSE_SOURCE_LTC && request.source() != v1::HOUSE_SOURCE_MTC)
    throw InvalidInput("source", "must be ltc or mtc");
  const Timecode signal = labels_of(request);
  const std::lock_guard lock(mutex_);
  const std::int64_t now_ns = clock_.now_ns();
  if (request.at_ns() < now_ns - 10 * kNanosPerSecond || request.at_ns() > now_ns + kNanosPerSecond)
    throw InvalidInput("at_ns",
                       "must be a server time from 10 s ago to 1 s ahead; synchronise the clock first");
  check_reader(reader, now_ns);
  if (source_ == v1::HOUSE_SOURCE_UNSPECIFIED && (!lock_ || lock_->line().labels != signal))
    lock_.emplace(HouseLine{signal, now_ns, now_ns});
  const std::int64_t day = signal.frames_per_day();
  const std::int64_t frame =
      (signal.frame(request.timecode()) + day) % day * frames_in_one(lock_->line().labels, signal);
  reader_ = reader;
  reported_ns_ = now_ns;
  const HouseLine before = lock_->line();
  const bool changed = lock_->add({frame, request.at_ns(), request.stopped()}, now_ns);
  if (lock_->heard_ns() == now_ns) {
    source_ = request.source();
    input_ = request.input();
  }
  const HouseLine& line = lock_->line();
  if (changed) publish();
  if (line.first_frame != before.first_frame || line.held.has_value() != before.held.has_value())
    log_info("house time {} {}", line.held ? "stops at" : "runs from", line.labels.label(frame));
  return describe(now_ns);
}

v1::HouseTime HouseClock::now() const {
  const std::lock_guard lock(mutex_);
  return describe(clock_.now_ns());
}

std::optional<FrameRate> HouseClock::rate() const {
  const std::lock_guard lock(mutex_);
  return source_ == v1::HOUSE_SOURCE_UNSPECIFIED ? std::nullopt : std::optional(lock_->line().labels.rate());
}

bool HouseClock::has_signal_source() const noexcept {
  return source_ == v1::HOUSE_SOURCE_LTC || source_ == v1::HOUSE_SOURCE_MTC;
}

std::string HouseClock::saved() const {
  const std::lock_guard lock(mutex_);
  return source_ == v1::HOUSE_SOURCE_UNSPECIFIED ? "" : encode();
}

std::string HouseClock::encode() const {
  stored::House house;
  write_line(lock_->line(), *house.mutable_line());
  house.set_source(source_);
  house.set_input(input_);
  return house.SerializeAsString();
}

v1::HouseTime HouseClock::describe(std::int64_t now_ns) const {
  v1::HouseTime time;
  if (source_ == v1::HOUSE_SOURCE_UNSPECIFIED) return time;
  const HouseLine& line = lock_->line();
  const FrameRate rate = line.labels.rate();
  time.set_source(source_);
  *time.mutable_rate() = to_message(rate);
  time.set_timecode(line.labels.label(line.frame_at(now_ns)));
  time.set_server_time_ns(now_ns);
  time.set_frame_start_ns(line.server_at(tick_time_ns(rate, tick_at(rate, line.house_at(now_ns)))));
  time.set_speed(line.held ? 0 : 1 + line.drift);
  time.set_input(input_);
  if (leaders_.source() == source_ && now_ns - leaders_.server_time_ns() < 2 * kSignalGoneNs) {
    time.set_lock(leaders_.lock());
    time.set_freewheel_s(leaders_.freewheel_s());
    time.set_jumps(leaders_.jumps());
    time.set_ignored_frames(leaders_.ignored_frames());
    time.set_warning(leaders_.warning());
    return time;
  }
  time.set_jumps(lock_->jumps());
  time.set_ignored_frames(lock_->ignored());
  time.set_warning(speed_warning(*lock_));
  const std::int64_t silent_ns = now_ns - lock_->heard_ns().value_or(started_ns_);
  if (!has_signal_source()) {
    time.set_lock(v1::HOUSE_LOCK_INTERNAL);
  } else if (line.held) {
    time.set_lock(v1::HOUSE_LOCK_STOPPED);
  } else if (lock_->heard_ns() && silent_ns <= kSignalGoneNs) {
    time.set_lock(v1::HOUSE_LOCK_LOCKED);
  } else {
    time.set_lock(v1::HOUSE_LOCK_FREEWHEEL);
    time.set_freewheel_s(static_cast<double>(silent_ns) / 1e9);
  }
  return time;
}

}  // namespace camrail
