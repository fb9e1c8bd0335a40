#pragma once

#include <cstdint>
#include <functional>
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

  /// Given labels, it runs from the time of day, unless it has a signal's line of those labels.
  void start(const std::optional<Timecode>& labels);
  /// Runs on from what an earlier run or the leader has `saved`, unless `if_later` and it has a later line.
  /// Throws `InvalidInput`.
  void adopt(const std::string& saved, bool if_later = false);

  // In a cluster.
  /// How the leader stands to the signal.
  void hear(const v1::HouseTime& leaders);
  /// Before any other thread uses it. It is given `saved` at each change that is made here, and must not call
  /// back.
  void set_herald(std::function<void(const std::string&)> herald) { herald_ = std::move(herald); }
  void tell_herald() const;

  v1::HouseTime report(const v1::ClientId& reader, const v1::ReportTimecodeRequest& request);

  v1::HouseTime now() const;
  /// Empty while there is no house time.
  std::optional<FrameRate> rate() const;

  /// Empty while there is no house time.
  std::string saved() const;

 private:
  void check_reader(const v1::ClientId& reader, std::int64_t now_ns) const;
  v1::HouseTime describe(std::int64_t now_ns) const;
  bool has_signal_source() const noexcept;
  std::string encode() const;
  void publish();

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
  v1::HouseTime leaders_;
  std::function<void(const std::string&)> herald_;
};

/// `what` cannot be had without house time.
ApiError no_house_time(const std::string& what, const std::string& field);

/// As people write it, such as "29.97 drop-frame".
std::string rate_name(const Timecode& labels);

}  // namespace camrail
