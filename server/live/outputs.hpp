#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "camrail/wire/api_error.hpp"
#include "server/live/house_clock.hpp"
#include "server/live/output_sender.hpp"
#include "server/live/playbacks.hpp"

namespace camrail {

/// An output that is ready to send.
struct OpenedOutput {
  /// With its defaults filled in.
  v1::Output settings;
  View view;
  OutputSenderPtr sender;
  /// The sender of the output that it changes, if it is not new.
  OutputSenderPtr replaces{};

  Grid grid() const { return {view.rate, settings.timecode() == v1::OUTPUT_TIMECODE_HOUSE}; }
};

/// The daemon's outputs. A refusal throws and changes nothing.
class Outputs {
 public:
  Outputs(Playbacks& playbacks, const HouseClock& house, const Limits& limits, OpenOutput open)
      : playbacks_(playbacks), house_(house), limits_(limits), open_(std::move(open)) {}

  // For any thread that may spend milliseconds.
  OpenedOutput open(v1::Output settings) const;
  OpenedOutput open(const v1::SetOutputRequest& request) const;
  /// One that was stored is sent even if house time is no longer what it needs.
  OpenedOutput reopen(v1::Output settings) const;
  v1::OutputStatus status_of(const OpenedOutput& output) const;
  void list(google::protobuf::RepeatedPtrField<v1::OutputStatus>& statuses) const;

  // For any thread.
  std::map<std::string, OutputProgress> progress() const;
  void keep_up(const std::string& name, const OutputProgress& progress) const;

  // For the sequencer.
  bool contains(const std::string& name) const { return running_.contains(name); }
  /// Starts one that the leader has added or changed.
  void adopt(v1::Output settings);
  /// Also gives a new one a name, if it has none.
  void check_start(OpenedOutput& output) const;
  void check_exists(const std::string& name) const;
  /// Refuses to delete `deleted` if an output sends `playback`.
  void check_unsent(const std::string& playback, const std::string& deleted) const;
  void start(const OpenedOutput& output);
  void remove(const std::string& name);

 private:
  std::string free_name(const std::string& playback) const;
  std::optional<ApiError> house_fault(const OpenedOutput& output) const;
  void choose_take_grid(const std::string& playback);

  Playbacks& playbacks_;
  const HouseClock& house_;
  const Limits& limits_;
  OpenOutput open_;
  /// Only the sequencer changes `running_`, so it alone reads without this.
  mutable std::mutex mutex_;
  std::map<std::string, OpenedOutput> running_;
  /// Each is sent for as long as its handle here lives, whoever else still has the sender.
  std::map<std::string, OutputSenderPtr> handles_;
};

}  // namespace camrail
