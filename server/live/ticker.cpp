#include "server/live/ticker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camrail/time/ticks.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {

void Ticker::add(std::shared_ptr<LegTap> tap, const View& view, Subscriber subscriber) {
  tell([this, tap = std::move(tap), view, subscriber = std::move(subscriber)] {
    const Audience audience = subscriber.peer->is_viewer() ? Audience::kViewers : Audience::kControl;
    feed_for(tap, view, audience, clock_.now_ns()).subscribers.push_back(subscriber);
  });
}

void Ticker::add(std::shared_ptr<LegTap> tap, const View& view, bool on_house,
                 std::weak_ptr<OutputSender> output, OutputSenderPtr replaces) {
  tell([this, tap = std::move(tap), view, on_house, output = std::move(output),
        replaces = std::move(replaces)] {
    const std::int64_t now_ns = clock_.now_ns();
    // At a faster rate, the ticks since the last one of the old are not its to make up.
    const std::int64_t after_ns =
        replaces ? std::max(retire(replaces), now_ns - tick_time_ns(view.rate, 1)) : now_ns;
    feed_for(tap, view, on_house ? Audience::kHouse : Audience::kControl, after_ns).outputs.push_back(output);
  });
}

/// Returns the time up to which it has sent.
std::int64_t Ticker::retire(const OutputSenderPtr& output) {
  for (auto& [key, feed] : feeds_) {
    if (std::erase_if(feed.outputs, [&](const auto& held) { return held.lock() == output; }) != 0)
      return feed.after_ns;
  }
  return clock_.now_ns();
}

void Ticker::follow_house(const HouseLine& line) {
  tell([this, line] {
    add_line(house_, line);
    forget_before(house_, clock_.now_ns() - 2 * kNanosPerSecond);
    for (auto& [due_ns, entry] : std::exchange(agendas_[0], {}))
      agendas_[0].emplace(beat_after(entry->second.grid, house_, entry->second.after_ns).server_ns, entry);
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

Ticker::Feed& Ticker::feed_for(const std::shared_ptr<LegTap>& tap, const View& view, Audience audience,
                               std::int64_t after_ns) {
  const Grid grid{view.rate, audience == Audience::kHouse};
  const auto [feed, is_new] =
      feeds_.try_emplace({tap.get(), key_of(view), audience}, Feed{tap, view, grid, after_ns});
  if (is_new)
    agendas_[audience == Audience::kViewers ? 1 : 0].emplace(beat_after(grid, house_, after_ns).server_ns,
                                                             feed);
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
      Beat beat = beat_after(feed.grid, house_, feed.after_ns);
      Beat next = beat_after(feed.grid, house_, beat.rest_until_ns);
      std::size_t missed = 0;
      for (; next.server_ns <= now_ns; next = beat_after(feed.grid, house_, next.rest_until_ns), ++missed)
        beat = next;
      feed.after_ns = beat.rest_until_ns;
      TickOutcome outcome{.lateness_ns = now_ns - node.key(),
                          .skipped_late = missed * (feed.subscribers.size() + feed.outputs.size())};
      send(feed, beat, missed, now_ns, outcome);
      if (feed.subscribers.empty() && feed.outputs.empty()) {
        feeds_.erase(node.mapped());
        continue;
      }
      metrics_.count_tick(outcome);
      node.key() = next.server_ns;
      agenda.insert(std::move(node));
    }
  }
}

void Ticker::send(Feed& feed, const Beat& beat, std::size_t missed, std::int64_t now_ns,
                  TickOutcome& outcome) {
  v1::Frame& camera = *message_.mutable_frame();
  const FrameRate own_rate =
      write_frame(feed.tap->legs_for(beat.server_ns), feed.view, beat.server_ns, camera);
  const Labelling labelling = feed.grid.on_house && !house_.empty()
                                  ? label_by_house(house_, feed.grid, beat, camera)
                                  : own_labelling(camera, own_rate, feed.view.rate);
  // A node that has been held up itself cannot tell whether the sender's beat has stopped.
  const std::int64_t from_ns = outputs_from_ns_;
  const bool only_seems_due =
      missed > 0 && from_ns > now_ns - tick_time_ns(feed.view.rate, static_cast<std::int64_t>(missed) + 1);
  const bool sends = now_ns >= from_ns && now_ns < outputs_until_ns_ && !only_seems_due;
  std::erase_if(feed.outputs, [&](const std::weak_ptr<OutputSender>& output) {
    const OutputSenderPtr sender = output.lock();
    if (sender && sends) sender->send(camera, labelling, missed);
    return !sender;
  });
  outcome.sent = sends ? feed.outputs.size() : 0;
  if (feed.subscribers.empty()) return;
  const auto frame = std::make_shared<const Push>(message_);
  std::erase_if(feed.subscribers, [&](const Subscriber& subscriber) {
    return !deliver(subscriber, frame, beat.tick, now_ns, outcome);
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
