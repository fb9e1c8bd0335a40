#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "camrail/service/catalog.hpp"
#include "camrail/service/reply.hpp"
#include "camrail/service/roster.hpp"

namespace camrail {

/// What watchers are told of a new revision; a null `item` is a delete.
v1::Change to_change(const std::string& name, const ItemPtr& item);

/// The clients that watch rails and sequences change. Any thread may call it.
class ChangeFeed {
 public:
  explicit ChangeFeed(Roster& roster) : roster_(roster) {}

  /// Throws at a refusal, and then leaves `reply` unused.
  void subscribe(const v1::WatchRailsRequest& request, const Reply& reply);

  void announce(const v1::Change& change);

 private:
  struct Watcher {
    Subscriber subscriber;
    /// Empty for all.
    std::string name;
  };

  void forget_the_departed();

  Roster& roster_;
  std::mutex mutex_;
  std::vector<Watcher> watchers_;
};

}  // namespace camrail
