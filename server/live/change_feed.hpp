#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "server/documents/catalog.hpp"
#include "server/sessions/connections.hpp"
#include "server/sessions/reply.hpp"

namespace camrail {

/// What watchers are told of a new revision; a null `document` is a delete.
v1::Change to_change(const std::string& name, const DocumentPtr& document);

/// The clients that watch rails and sequences change. Any thread may call it.
class ChangeFeed {
 public:
  explicit ChangeFeed(Connections& connections) : connections_(connections) {}

  /// Throws at a refusal, and then leaves `reply` unused.
  void subscribe(const v1::WatchRailsRequest& request, const Reply& reply);

  void announce(const v1::Change& change);

 private:
  struct Watcher {
    Subscriber subscriber;
    /// Empty for all.
    std::string name;
    bool notes = false;
  };

  void forget_the_departed();

  Connections& connections_;
  std::mutex mutex_;
  std::vector<Watcher> watchers_;
};

}  // namespace camrail
