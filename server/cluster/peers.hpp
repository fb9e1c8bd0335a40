#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "camrail/client/client.hpp"
#include "camrail/time/clock_estimator.hpp"
#include "server/cluster/standing.hpp"

namespace camrail::cluster {

/// Connects to another node's TCP door, as this node. Throws `ApiError`.
using Dial = std::function<Client(const std::string& address, const std::stop_token& stop)>;

/// A node's links to the others, a thread each. A link asks for the other's beat, and takes its news. Any
/// thread may call it.
class Peers {
 public:
  /// These are called on the links' threads, with no lock held.
  struct Listener {
    /// A state has changed. The beat is null unless it is a whole one.
    std::function<void(const Beat*)> on_change;
    std::function<void(News)> on_news;
    /// Whether that node must be asked at every beat, and not just ten times a second.
    std::function<bool(const Beat&)> is_urgent;
  };

  Peers(Dial dial, Listener listener) : dial_(std::move(dial)), listener_(std::move(listener)) {}
  ~Peers() { set_nodes({}); }

  /// For one thread at a time, and not a link's.
  void set_nodes(const std::map<std::string, v1::Node>& nodes);

  std::vector<PeerState> states() const;
  /// That node's server time by this host's steady clock, once it is known.
  std::optional<ClockMap> clock_of(const std::string& name) const;

 private:
  struct Link {
    PeerState state;
    std::optional<ClockMap> clock{};
    std::jthread thread{};
  };

  void keep(Link& link, const std::string& address, const std::stop_token& stop);
  void converse(Link& link, Client& client);
  void take(Link& link, Beat beat, ClockEstimator& clock);

  Dial dial_;
  Listener listener_;
  mutable std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Link>> links_;
};

/// The request for a node's beat.
v1::ClientMessage ask_for_beat(bool whole);

}  // namespace camrail::cluster
