#pragma once

#include <functional>
#include <memory>

#include "camrail/playback/source.hpp"
#include "camrail/v1/frame.pb.h"
#include "camrail/v1/output.pb.h"
#include "server/live/beats.hpp"

namespace camrail {

/// What a node that may take over an output must know of it.
struct OutputProgress {
  std::uint64_t sent = 0;
  std::uint64_t missed = 0;
  std::uint64_t clamped = 0;
  /// With their whole turns.
  Vec3 angles_rad{0};
};

/// The way out for one output's frames.
class OutputSender {
 public:
  virtual ~OutputSender() = default;

  /// Called at each tick, by the outputs' thread. It must not block or take a lock. `frame` is in Blender's
  /// space. `missed` ticks went by before it, for which the daemon was too late.
  virtual void send(const v1::Frame& frame, const Labelling& labelling, std::size_t missed) = 0;

  /// Before it sends: it is to take the place of `before`, which may be sending now, and go on from where
  /// that stops.
  virtual void succeed(const OutputSender& /*before*/) {}

  // Any thread. It keeps up with another node's only while it does not send.
  virtual OutputProgress progress() const { return {}; }
  virtual void keep_up(const OutputProgress& /*progress*/) {}

  /// Fills in the counts, and the warnings for playing `source`. Any thread; it may take milliseconds.
  virtual void report(const SourcePtr& source, v1::OutputStatus& status) = 0;
};

using OutputSenderPtr = std::shared_ptr<OutputSender>;

/// Checks the settings that are the protocol's, fills in their defaults, and makes the sender. `output` has a
/// rate. It may wait to look up a host. Throws `InvalidInput`.
using OpenOutput = std::function<OutputSenderPtr(v1::Output& output)>;

}  // namespace camrail
