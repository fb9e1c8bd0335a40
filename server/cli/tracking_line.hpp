#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/cli/command.hpp"
#include "server/formats/tracking/line_meter.hpp"
#include "server/formats/tracking/tracking_reader.hpp"

namespace camrail::cli {

/// `command`, with the options that `TrackingLine` reads.
Command with_line_options(Command command);

/// Listens for FreeD and OpenTrackIO, and tells on standard error how they arrive.
class TrackingLine {
 public:
  struct Listener {
    /// Gets each frame of the chosen cameras, and its arrival from the start of listening. Returns whether it
    /// counts towards --count and starts --duration.
    std::function<bool(const TrackedFrame& frame, std::int64_t arrival_ns)> on_frame;
    /// Asked after each frame, and often while none comes.
    std::function<bool(std::int64_t now_ns)> has_enough;
    bool report_each_second = false;
  };

  /// Throws `UsageError`.
  explicit TrackingLine(const Arguments& arguments);

  /// Returns at a signal, --duration, --count or `has_enough`, with how many frames counted. What arrived
  /// before a signal is still passed on.
  std::uint64_t listen(const Listener& listener);

  /// Why no frame counted.
  std::string silence() const;

 private:
  struct Meters {
    LineMeter second;
    LineMeter total;
  };

  struct Faults {
    std::uint64_t second = 0;
    std::uint64_t total = 0;
  };

  /// The frames of the chosen cameras.
  std::vector<TrackedFrame> take_in(std::string_view datagram, std::string_view sender,
                                    std::int64_t arrival_ns);
  void measure(const TrackedFrame& frame, std::int64_t arrival_ns);
  void give_up_segments(std::int64_t now_ns);
  void count_fault(const std::string& cause);
  void report_second(bool in_full);
  void report_total() const;

  const Arguments& arguments_;
  std::uint16_t port_;
  std::optional<std::uint64_t> camera_id_;
  std::string source_id_;
  std::uint64_t count_;
  std::optional<std::int64_t> duration_ns_;

  std::string address_;
  TrackingReader reader_;
  std::map<TrackedCamera, Meters> cameras_;
  std::map<std::string, Faults> faults_;
  bool heard_ = false;
  bool told_of_silence_ = false;
};

}  // namespace camrail::cli
