#pragma once

#include <functional>
#include <memory>

#include "camrail/playback/source.hpp"
#include "camrail/time/frame_rate.hpp"
#include "camrail/v1/frame.pb.h"
#include "camrail/v1/output.pb.h"

namespace camrail {

/// The way out for one output's frames.
class OutputSender {
 public:
  virtual ~OutputSender() = default;

  /// Called at each tick, by the outputs' thread. It must not block or take a lock. `frame` is in Blender's
  /// space, and its timecode counts at `label_rate`.
  virtual void send(const v1::Frame& frame, FrameRate label_rate) = 0;

  /// Fills in the counts, and the warnings for playing `source`. Any thread; it may take milliseconds.
  virtual void report(const SourcePtr& source, v1::OutputStatus& status) = 0;
};

using OutputSenderPtr = std::shared_ptr<OutputSender>;

/// Checks the settings that are the protocol's, fills in their defaults, and makes the sender. `output` has a
/// rate. It may wait to look up a host. Throws `InvalidInput`.
using OpenOutput = std::function<OutputSenderPtr(v1::Output& output)>;

}  // namespace camrail
