#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "server/cluster/node.pb.h"
#include "server/live/stored_playback.hpp"
#include "server/sessions/connections.hpp"

namespace camrail::cluster {

/// Tells the other nodes of each change to a playback or to house time as it is made, since etcd hears of a
/// nudge only with the next save. Any thread may call it.
class Herald {
 public:
  explicit Herald(Connections& connections) : connections_(connections) {}

  void add(Subscriber node);
  void tell(std::uint64_t term, PlaybackRecord record);
  void tell_house(std::uint64_t term, const std::string& saved);

 private:
  void send(const News& news);

  Connections& connections_;
  std::mutex mutex_;
  std::vector<Subscriber> nodes_;
};

}  // namespace camrail::cluster
