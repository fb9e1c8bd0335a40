#include "server/live/change_feed.hpp"

#include "camrail/document/names.hpp"

namespace camrail {

v1::Change to_change(const std::string& name, const DocumentPtr& document) {
  v1::Change change;
  change.set_name(name);
  if (!document) {
    change.mutable_deleted();
  } else if (document->rail) {
    *change.mutable_rail() = document->rail_summary();
  } else {
    *change.mutable_sequence() = document->sequence_summary();
  }
  return change;
}

void ChangeFeed::subscribe(const v1::WatchRailsRequest& request, const Reply& reply) {
  if (!request.name().empty()) check_name(request.name(), "name");
  const std::lock_guard lock(mutex_);
  // Only as the list doubles, so that each subscription costs the same.
  if (watchers_.size() == watchers_.capacity()) forget_the_departed();
  watchers_.push_back({connections_.subscribe(reply), request.name(), request.notes()});
}

void ChangeFeed::announce(const v1::Change& change) {
  v1::ServerMessage message;
  *message.mutable_change() = change;
  const PushPtr push = connections_.make_push(message);
  const std::lock_guard lock(mutex_);
  forget_the_departed();
  for (const Watcher& watcher : watchers_) {
    if (change.has_note_count() && !watcher.notes) continue;
    if (watcher.name.empty() || watcher.name == change.name()) connections_.push(watcher.subscriber, push);
  }
}

void ChangeFeed::forget_the_departed() {
  std::erase_if(watchers_, [](const Watcher& watcher) {
    return !watcher.subscriber.peer->outbox().has_subscription(watcher.subscriber.subscription);
  });
}

}  // namespace camrail
