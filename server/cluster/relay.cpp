#include "server/cluster/relay.hpp"

#include <utility>

#include "server/api/cluster_node.hpp"

namespace camrail::cluster {
namespace {

/// How long an answer waits for this node to catch up; the largest rail bakes in a few seconds.
constexpr std::int64_t kCatchUpNs = 20'000 * kMs;

/// These are in force before they are committed, and come too often to wait.
bool is_saved_behind(const v1::ClientMessage& request) {
  return request.has_drive() || request.has_nudge() || request.has_report_timecode();
}

}  // namespace

std::optional<Client> Relay::connection_to(const std::string& address) {
  std::unique_lock lock(mutex_);
  if (std::exchange(idle_address_, address) != address) idle_.clear();
  while (!idle_.empty()) {
    Client client = std::move(idle_.back());
    idle_.pop_back();
    try {
      // One that has closed must be found out now, while it is certain that nothing was sent.
      if (!client.receive({}) && !client.receive({})) return client;
    } catch (const ApiError&) {
      continue;
    }
  }
  lock.unlock();
  try {
    return dial_(address, stop_.get_token());
  } catch (const ApiError&) {
    return std::nullopt;
  }
}

v1::ServerMessage Relay::ask(Client& client, const std::string& address,
                             const v1::ClientMessage& request) const {
  try {
    client.send(request);
    while (bearings_.is_up(address)) {
      if (auto answer = client.receive(std::chrono::milliseconds(50))) return *std::move(answer);
    }
  } catch (const ApiError& failure) {
    throw outcome_unknown(failure.what());
  }
  throw outcome_unknown("the leader fell silent");
}

v1::ServerMessage Relay::pass_on(const v1::ClientMessage& request, std::int64_t give_up_ns) {
  for (bool first = true; first || (steady_ns() < give_up_ns && !stop_.stop_requested()); first = false) {
    if (!first) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const std::string address = bearings_.destination(request);
    std::optional<Client> client = address.empty() ? std::nullopt : connection_to(address);
    if (!client) continue;
    v1::ServerMessage answer = ask(*client, address, request);
    if (answer.id() == 0) throw outcome_unknown(answer.error().message());
    if (is_not_leader(answer.error())) continue;
    Beat beat;
    try {
      if (!is_saved_behind(request) && !answer.has_error())
        beat.ParseFromString(ask(*client, address, ask_for_beat(false)).node_beat().body());
      const std::lock_guard lock(mutex_);
      if (idle_address_ == address) idle_.push_back(*std::move(client));
    } catch (const ApiError&) {
      // The change was made all the same.
      return answer;
    }
    for (const std::int64_t end_ns = steady_ns() + kCatchUpNs;
         !bearings_.await_commit(beat.commit()) && steady_ns() < end_ns && !stop_.stop_requested();)
      continue;
    return answer;
  }
  throw no_leader();
}

}  // namespace camrail::cluster
