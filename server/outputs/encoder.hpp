#pragma once

#include <memory>
#include <string>
#include <vector>

#include "camrail/playback/source.hpp"
#include "camrail/rail/placement.hpp"
#include "camrail/v1/frame.pb.h"
#include "camrail/v1/output.pb.h"
#include "server/live/beats.hpp"

namespace camrail {

/// Turns one output's frames into the datagrams of its protocol.
class PacketEncoder {
 public:
  struct Datagram {
    std::string bytes;
    /// Whether a value had to be held at the edge of the protocol's range.
    bool clamped = false;
  };

  virtual ~PacketEncoder() = default;

  /// As for `OutputSender::send`.
  virtual Datagram next(const v1::Frame& frame, const Labelling& labelling) = 0;
  virtual void succeed(const PacketEncoder& /*before*/) {}
  /// As for `OutputProgress`.
  virtual Vec3 angles_rad() const { return Vec3(0); }
  virtual void keep_up(const Vec3& /*angles_rad*/) {}

  /// Where `source` goes beyond what the protocol can carry, a sentence each. Any thread.
  virtual std::vector<std::string> beyond_reach(const Source& source) const = 0;
};

/// How packets are numbered: from 1; or by their ticks, so that every node of a cluster gives the same.
enum class Numbering { kCounted, kByTick };

// These check the protocol's own settings and fill in their defaults. They throw `InvalidInput`.
std::unique_ptr<PacketEncoder> freed_encoder(v1::Output& output, const Placer& placer);
std::unique_ptr<PacketEncoder> opentrack_encoder(v1::Output& output, const Placer& placer,
                                                 Numbering numbering = Numbering::kCounted);

}  // namespace camrail
