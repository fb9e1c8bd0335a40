#include "server/cluster/peers.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/telemetry/log.hpp"

namespace camrail::cluster {
namespace {

constexpr std::int64_t kWholeBeatNs = 100 * kMs;
/// A silent link is made again, since TCP may be slow to notice that its way is back.
constexpr std::int64_t kSilentLinkNs = 2000 * kMs;

void throw_if_ended(const v1::ServerMessage& message) {
  if (message.has_error()) throw ApiError(message.error());
  if (message.has_ended()) throw ApiError(message.ended());
}

}  // namespace

v1::ClientMessage ask_for_beat(bool whole) {
  BeatRequest asked;
  asked.set_sent_ns(steady_ns());
  asked.set_whole(whole);
  v1::ClientMessage request;
  request.mutable_node_beat()->set_body(asked.SerializeAsString());
  return request;
}

void Peers::set_nodes(const std::map<std::string, v1::Node>& nodes) {
  std::vector<std::unique_ptr<Link>> ended_after_unlock;
  const std::lock_guard lock(mutex_);
  for (auto& [name, link] : links_) {
    const auto node = nodes.find(name);
    if (node != nodes.end() && node->second.tcp() == link->state.node.tcp()) continue;
    link->thread.request_stop();
    ended_after_unlock.push_back(std::move(link));
  }
  std::erase_if(links_, [](const auto& entry) { return !entry.second; });
  for (const auto& [name, node] : nodes) {
    if (links_.contains(name)) continue;
    Link& link = *(links_[name] = std::make_unique<Link>(Link{{node}}));
    link.thread = std::jthread(
        [this, &link, address = node.tcp()](const std::stop_token& stop) { keep(link, address, stop); });
  }
}

void Peers::keep(Link& link, const std::string& address, const std::stop_token& stop) {
  const std::string refusal = std::make_error_code(std::errc::connection_refused).message();
  while (!stop.stop_requested()) {
    try {
      Client client = dial_(address, stop);
      converse(link, client);
    } catch (const std::exception& failure) {
      std::unique_lock lock(mutex_);
      PeerState& state = link.state;
      const bool was_linked = std::exchange(state.linked, false);
      if (was_linked && !stop.stop_requested())
        log_warning("lost the node {}: {}", in_quotes(state.node.name()), failure.what());
      state.refused = std::string_view(failure.what()).ends_with(refusal);
      state.tried = true;
      state.node.set_fault(failure.what());
      link.clock.reset();
      lock.unlock();
      listener_.on_change(nullptr);
      // Whether its port is closed decides how soon another may lead.
      std::this_thread::sleep_for(std::chrono::milliseconds(was_linked ? 5 : 50));
    }
  }
}

/// Ends only by throwing.
void Peers::converse(Link& link, Client& client) {
  v1::ClientMessage watch;
  watch.mutable_watch_node();
  client.call(std::move(watch));
  ClockEstimator clock;
  std::int64_t heard_ns = steady_ns();
  std::int64_t asked_ns = 0;
  std::int64_t asked_whole_ns = 0;
  bool urgent = true;
  while (true) {
    const std::int64_t now_ns = steady_ns();
    const bool whole = now_ns - asked_whole_ns >= (clock.settled() ? kWholeBeatNs : kBeatNs);
    if (whole || (urgent && now_ns - asked_ns >= kBeatNs)) {
      client.send(ask_for_beat(whole));
      asked_ns = now_ns;
      if (whole) asked_whole_ns = now_ns;
    }
    const std::int64_t due_ns =
        urgent || !clock.settled() ? asked_ns + kBeatNs : asked_whole_ns + kWholeBeatNs;
    const std::optional<v1::ServerMessage> message =
        client.receive(std::chrono::nanoseconds(due_ns - now_ns));
    if (!message && now_ns - heard_ns > kSilentLinkNs)
      throw std::runtime_error("it has said nothing for 2 s");
    if (!message) continue;
    throw_if_ended(*message);
    heard_ns = steady_ns();
    if (News news; message->has_news() && news.ParseFromString(message->news().body()))
      listener_.on_news(std::move(news));
    if (Beat beat; message->has_node_beat() && beat.ParseFromString(message->node_beat().body())) {
      urgent = listener_.is_urgent(beat);
      take(link, std::move(beat), clock);
    }
  }
}

void Peers::take(Link& link, Beat beat, ClockEstimator& clock) {
  const std::int64_t now_ns = steady_ns();
  const bool whole = beat.has_node();
  if (whole) {
    const bool was_settled = clock.settled();
    clock.add({beat.sent_ns(), beat.server_ns(), beat.server_ns(), now_ns});
    if (!was_settled) clock.skip_slew();
  }
  std::unique_lock lock(mutex_);
  PeerState& state = link.state;
  if (whole && beat.node().name() != state.node.name())
    throw std::runtime_error("the node " + in_quotes(beat.node().name()) + " answers at its address");
  if (!state.linked) log_info("linked to the node {}", in_quotes(state.node.name()));
  if (whole) {
    const std::string address = state.node.tcp();
    (state.node = beat.node()).set_tcp(address);
  }
  if (clock.settled()) link.clock = clock.map();
  state.beat = beat;
  state.beat->clear_node();
  state.beat->clear_house();
  state.beat->clear_outputs();
  state.heard_ns = now_ns;
  state.linked = state.tried = true;
  state.refused = false;
  lock.unlock();
  listener_.on_change(whole ? &beat : nullptr);
}

std::vector<PeerState> Peers::states() const {
  std::vector<PeerState> states;
  const std::lock_guard lock(mutex_);
  states.reserve(links_.size());
  for (const auto& entry : links_) states.push_back(entry.second->state);
  return states;
}

std::optional<ClockMap> Peers::clock_of(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto link = links_.find(name);
  return link == links_.end() ? std::nullopt : link->second->clock;
}

}  // namespace camrail::cluster
