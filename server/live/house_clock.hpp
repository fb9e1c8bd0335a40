#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "camrail/v1/house.pb.h"
#include "camrail/v1/playback.pb.h"
#include "camrail/wire/api_error.hpp"
#include "server/live/house_lock.hpp"
#include "server/live/playbacks.hpp"
#include "server/live/server_clock.hpp"

namespace camrail {

/// The daemon's house time: where it comes from, and who may report its signal. It tells the playbacks of
/// each change. Any thread may call it. A refusal throws and changes nothing.
class HouseClock {
 public:
  HouseClock(const ServerClock& clock, Playbacks& playbacks) : clock_(clock), playbacks_(playbacks) {}

  /// Runs on from `saved`, if that is of these labels or there are none; or else from the time of day, given
  /// labels.
  void start(const std::optional<Timecode>& labels, const std::string& saved);

  v1::HouseTime report(const v1::ClientId& reader, const v1::ReportTimecodeRequest& request);

  v1::HouseTime now() const;
  /// Empty while there is no house time.
  std::optional<FrameRate> rate() const;

  /// For the store, and `start`; empty if it has never had a signal.
  std::string saved() const;

 private:
  void check_reader(const v1::ClientId& reader, std::int64_t now_ns) const;
  v1::HouseTime describe(std::int64_t now_ns) const;
  bool has_signal_source() const noexcept;

  const ServerClock& clock_;
  Playbacks& playbacks_;
  mutable std::mutex mutex_;
  /// Before the first lock, this may be set while there is still no source.
  std::optional<HouseLock> lock_;
  v1::HouseSource source_ = v1::HOUSE_SOURCE_UNSPECIFIED;
  std::string input_;
  v1::ClientId reader_;
  std::int64_t reported_ns_ = 0;
  std::int64_t started_ns_ = 0;
};

/// `what` cannot be had without house time.
ApiError no_house_time(const std::string& what, const std::string& field);

/// As people write it, such as "29.97 drop-frame".
std::string rate_name(const Timecode& labels);

}  // namespace camrail
