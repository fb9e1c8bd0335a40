#include "server/live/ticker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camrail/time/ticks.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {

void Ticker::add(std::shared_ptr<LegTap> tap, const View& view, Subscriber subscriber) {
  tell([this, tap = std::move(tap), view, subscriber = std::move(subscriber)] {
    feed_for(tap, view, subscriber.peer->is_viewer()).subscribers.push_back(subscriber);
  });
}

void Ticker::add(std::shared_ptr<LegTap> tap, const View& view, std::weak_ptr<OutputSender> output) {
  tell([this, tap = std::move(tap), view, output = std::move(output)] {
    feed_for(tap, view, /*for_viewers=*/false).outputs.push_back(output);
  });
}

void Ticker::end(std::shared_ptr<LegTap> tap, const v1::Error& cause) {
  tell([this, tap = std::move(tap), cause] {
    for (auto& [key, feed] : feeds_) {
      if (feed.tap != tap) continue;
      for (const Subscriber& subscriber : std::exchange(feed.subscribers, {}))
        end_subscription(subscriber, cause);
    }
  });
}

void Ticker::tell(std::function<void()> news) {
  news_.add(std::move(news));
  if (wake_) wake_();
}

Ticker::Feed& Ticker::feed_for(const std::shared_ptr<LegTap>& tap, const View& view, bool for_viewers) {
  const auto [feed, is_new] = feeds_.try_emplace({tap.get(), key_of(view), for_viewers}, Feed{tap, view});
  if (is_new) {
    agendas_[for_viewers ? 1 : 0].emplace(tick_time_ns(view.rate, tick_at(view.rate, clock_.now_ns()) + 1),
                                          feed);
  }
  return feed->second;
}

std::optional<std::int64_t> Ticker::due_ns() const noexcept {
  std::optional<std::int64_t> due_ns;
  for (const auto& agenda : agendas_) {
    if (!agenda.empty() && (!due_ns || agenda.begin()->first < *due_ns)) due_ns = agenda.begin()->first;
  }
  return due_ns;
}

void Ticker::run() {
  if (!news_.empty()) {
    for (const auto& news : news_.take()) news();
  }
  const std::int64_t began_ns = clock_.now_ns();
  // Ticks that fall due meanwhile wait for the next run, so that it ends even under overload.
  const auto is_due = [&](const auto& agenda) {
    return !agenda.empty() && agenda.begin()->first <= began_ns;
  };
  for (auto& agenda : agendas_) {
    while (is_due(agenda)) {
      auto node = agenda.extract(agenda.begin());
      Feed& feed = node.mapped()->second;
      const std::int64_t now_ns = clock_.now_ns();
      const std::int64_t tick = tick_at(feed.view.rate, now_ns);
      const auto passed = static_cast<std::size_t>(tick - tick_at(feed.view.rate, node.key()));
      TickOutcome outcome{.lateness_ns = now_ns - node.key(),
                          .skipped_late = passed * (feed.subscribers.size() + feed.outputs.size())};
      send(feed, tick, now_ns, outcome);
      if (feed.subscribers.empty() && feed.outputs.empty()) {
        feeds_.erase(node.mapped());
        continue;
      }
      metrics_.count_tick(outcome);
      node.key() = tick_time_ns(feed.view.rate, tick + 1);
      agenda.insert(std::move(node));
    }
  }
}

void Ticker::send(Feed& feed, std::int64_t tick, std::int64_t now_ns, TickOutcome& outcome) {
  const std::int64_t tick_ns = tick_time_ns(feed.view.rate, tick);
  const FrameRate label_rate =
      write_frame(feed.tap->legs_for(tick_ns), feed.view, tick_ns, *message_.mutable_frame());
  std::erase_if(feed.outputs, [&](const std::weak_ptr<OutputSender>& output) {
    const OutputSenderPtr sender = output.lock();
    if (sender) sender->send(message_.frame(), label_rate);
    return !sender;
  });
  outcome.sent = feed.outputs.size();
  if (feed.subscribers.empty()) return;
  const auto frame = std::make_shared<const Push>(message_);
  std::erase_if(feed.subscribers, [&](const Subscriber& subscriber) {
    return !deliver(subscriber, frame, tick, now_ns, outcome);
  });
}

/// False if the subscription is over.
bool Ticker::deliver(const Subscriber& subscriber, const PushPtr& frame, std::int64_t tick,
                     std::int64_t now_ns, TickOutcome& outcome) {
  Outbox& outbox = subscriber.peer->outbox();
  if (FrameLane* writer = subscriber.peer->writer();
      writer != nullptr && writer->is_idle() && outbox.pass_frame(subscriber.subscription, tick)) {
    writer->write_frame(*frame, subscriber.subscription);
    ++outcome.sent;
    return true;
  }
  const Outbox::Delay delay = outbox.offer_frame(subscriber.subscription, frame, tick, now_ns);
  if (delay.ended) return false;
  ++(delay.replaced ? outcome.skipped_slow : outcome.sent);
  if (std::cmp_less(delay.waited_ns / kNanosPerSecond, limits_.stuck_s)) return true;
  const ApiError cause(reason::kSlowClient,
                       fmt::format("it {} no frame for {} s (--stuck-timeout-s)",
                                   delay.by_window ? "acknowledged" : "read", limits_.stuck_s));
  // A client that reads but does not acknowledge can still be told, and keeps its connection.
  if (delay.by_window) {
    connections_.evict(subscriber, cause.error());
  } else {
    connections_.evict(*subscriber.peer, cause.error());
  }
  return false;
}

}  // namespace camrail
