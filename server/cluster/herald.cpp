#include "server/cluster/herald.hpp"

#include <algorithm>
#include <utility>

namespace camrail::cluster {

void Herald::add(Subscriber node) {
  const std::lock_guard lock(mutex_);
  nodes_.push_back(std::move(node));
}

void Herald::tell(std::uint64_t term, PlaybackRecord record) {
  // They have had the earlier ones.
  constexpr std::ptrdiff_t kPastLegs = 4;
  std::vector<Leg>& past = record.snapshot.past;
  past.erase(past.begin(), past.end() - std::min(std::ssize(past), kPastLegs));
  Row row = to_stored(record).row;
  News news;
  news.set_term(term);
  news.set_playback(std::move(row.name));
  news.set_source(std::move(row.source));
  news.set_body(std::move(row.body));
  send(news);
}

void Herald::tell_house(std::uint64_t term, const std::string& saved) {
  News news;
  news.set_term(term);
  news.set_body(saved);
  send(news);
}

void Herald::send(const News& news) {
  v1::ServerMessage message;
  message.mutable_news()->set_body(news.SerializeAsString());
  const PushPtr push = connections_.make_push(message);
  const std::lock_guard lock(mutex_);
  std::erase_if(nodes_, [](const Subscriber& node) {
    return !node.peer->outbox().has_subscription(node.subscription);
  });
  for (const Subscriber& node : nodes_) connections_.push(node, push);
}

}  // namespace camrail::cluster
