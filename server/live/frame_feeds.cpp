#include "server/live/frame_feeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camrail/time/ticks.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {

FrameFeeds::Feed& FrameFeeds::feed_for(const View& view, std::int64_t now_ns) {
  const auto found =
      std::ranges::find_if(feeds_, [&](const auto& entry) { return entry.second.view == view; });
  if (found != feeds_.end()) return found->second;
  return feeds_.emplace(tick_time_ns(view.rate, tick_at(view.rate, now_ns) + 1), Feed{view})->second;
}

void FrameFeeds::drop_idle_feeds() {
  std::erase_if(feeds_, [](const auto& entry) { return entry.second.idle(); });
}

void FrameFeeds::add(const View& view, Subscriber subscriber, std::int64_t now_ns) {
  feed_for(view, now_ns).subscribers.push_back(std::move(subscriber));
}

void FrameFeeds::add(const View& view, AttachedOutput output, std::int64_t now_ns) {
  feed_for(view, now_ns).outputs.push_back(std::move(output));
}

void FrameFeeds::remove(std::uint64_t client, std::uint64_t subscription) {
  for (auto& entry : feeds_) {
    std::erase_if(entry.second.subscribers,
                  [&](const Subscriber& one) { return one.is(client, subscription); });
  }
  drop_idle_feeds();
}

void FrameFeeds::remove_output(const std::string& name) {
  for (auto& entry : feeds_) {
    std::erase_if(entry.second.outputs, [&](const AttachedOutput& one) { return one.name == name; });
  }
  drop_idle_feeds();
}

void FrameFeeds::end_all(const v1::Error& cause) {
  for (const auto& entry : std::exchange(feeds_, {})) {
    for (const Subscriber& subscriber : entry.second.subscribers) end_subscription(subscriber, cause);
  }
}

std::optional<std::int64_t> FrameFeeds::due_ns() const noexcept {
  return feeds_.empty() ? std::nullopt : std::optional(feeds_.begin()->first);
}

void FrameFeeds::tick(std::span<const Leg> legs, std::int64_t now_ns) {
  while (!feeds_.empty() && feeds_.begin()->first <= now_ns) {
    auto node = feeds_.extract(feeds_.begin());
    Feed& feed = node.mapped();
    const std::int64_t tick = tick_at(feed.view.rate, now_ns);
    const auto passed = static_cast<std::size_t>(tick - tick_at(feed.view.rate, node.key()));
    TickOutcome outcome{.lateness_ns = now_ns - node.key(),
                        .skipped_late = passed * (feed.subscribers.size() + feed.outputs.size())};
    send(feed, legs, tick, now_ns, outcome);
    metrics_.count_tick(outcome);
    node.key() = tick_time_ns(feed.view.rate, tick + 1);
    if (!feed.idle()) feeds_.insert(std::move(node));
  }
}

void FrameFeeds::send(Feed& feed, std::span<const Leg> legs, std::int64_t tick, std::int64_t now_ns,
                      TickOutcome& outcome) {
  v1::ServerMessage message;
  const FrameRate label_rate =
      write_frame(legs, feed.view, tick_time_ns(feed.view.rate, tick), *message.mutable_frame());
  for (const AttachedOutput& output : feed.outputs) output.sender->send(message.frame(), label_rate);
  outcome.sent = feed.outputs.size();
  if (feed.subscribers.empty()) return;
  const auto frame = std::make_shared<const Push>(message);
  std::erase_if(feed.subscribers, [&](const Subscriber& subscriber) {
    const auto delay = subscriber.peer->outbox().offer_frame(subscriber.subscription, frame, tick, now_ns);
    ++(delay.replaced ? outcome.skipped_slow : outcome.sent);
    return drop_if_stuck(subscriber, delay);
  });
}

bool FrameFeeds::drop_if_stuck(const Subscriber& subscriber, Outbox::Delay delay) {
  if (std::cmp_less(delay.waited_ns / kNanosPerSecond, limits_.stuck_s)) return false;
  const ApiError cause(
      reason::kSlowClient,
      fmt::format("it {} no frame for {} s", delay.by_window ? "acknowledged" : "read", limits_.stuck_s));
  // A client that reads but does not acknowledge can still be told, and keeps its connection.
  if (delay.by_window) {
    connections_.evict(subscriber, cause.error());
  } else {
    connections_.evict(*subscriber.peer, cause.error());
  }
  return true;
}

}  // namespace camrail
