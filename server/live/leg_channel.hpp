#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "camrail/playback/leg.hpp"

namespace camrail {

/// One thread's end of a `LegChannel`. It never waits.
class LegTap {
 public:
  ~LegTap() { delete news_.load(); }

  /// The legs for the frame of that tick, until the next call. From now on no change alters that frame.
  std::span<const Leg> legs_for(std::int64_t tick_ns);

 private:
  friend class LegChannel;
  struct Edition;
  using EditionPtr = std::shared_ptr<Edition>;

  std::atomic<std::int64_t> sealed_ns_ = std::numeric_limits<std::int64_t>::min();
  std::atomic<EditionPtr*> news_ = nullptr;
  EditionPtr edition_;
};

/// Hands a playback's legs to the threads that tick it, with no lock. If a change and a tick race, the tick
/// wins and the change must be planned again, for later. For one thread at a time.
class LegChannel {
 public:
  /// That thread's tap. It lasts for as long as someone holds it.
  std::shared_ptr<LegTap> tap(std::size_t thread, std::span<const Leg> legs);

  /// Whether anyone holds one. If not, it lets go of its legs.
  bool tapped();

  /// `legs` are as the last ones before `from_ns`. False, with nothing changed, if a tick from then on has
  /// come.
  bool publish(std::span<const Leg> legs, std::int64_t from_ns = std::numeric_limits<std::int64_t>::max());

 private:
  std::map<std::size_t, std::weak_ptr<LegTap>> taps_;
  std::shared_ptr<const std::vector<Leg>> published_;
};

}  // namespace camrail
