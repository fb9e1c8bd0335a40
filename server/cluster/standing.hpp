#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/cluster/node.pb.h"
#include "server/cluster/time.hpp"

// Whether a node sends the outputs, from what it knows of the others. It reads no clock; times are by the
// steady one.

namespace camrail::cluster {

/// A sender is asked for its beat this often, and counts as gone after three beats.
inline constexpr std::int64_t kBeatNs = 8 * kMs;
inline constexpr std::int64_t kSenderGoneNs = 25 * kMs;
/// A node that has not answered for this long is down.
inline constexpr std::int64_t kDownNs = 1000 * kMs;

/// What is known of another node.
struct PeerState {
  v1::Node node{};
  /// Its last answer, if it has given any. `Beat::sent_ns` says how old that is at most.
  std::optional<Beat> beat{};
  std::int64_t heard_ns = 0;
  bool linked = false;
  /// Its machine answers, but no daemon is there.
  bool refused = false;
  /// Whether the first try to reach it has ended.
  bool tried = false;

  bool is_up(std::int64_t now_ns) const noexcept {
    return linked && beat && now_ns - beat->sent_ns() < kDownNs;
  }
};

struct Standing {
  /// The show may be going on without it.
  bool cut_off = false;
  /// It sends from then on, unless it hears again from a node that comes before it; empty if it must not
  /// send.
  std::optional<std::int64_t> sends_from_ns{};
};

struct Circumstances {
  Beat own{};
  /// It is ready, and not only for viewers.
  bool may_send = false;
  /// The run of the node that holds the leader's key, or 0; and since when.
  std::uint64_t leader_run = 0;
  std::int64_t leader_since_ns = 0;
  /// It was cut off, or frozen, at the last judgement.
  bool was_away = false;
  /// When it counts, or counted, its own lease as gone.
  std::int64_t quorum_until_ns = 0;
};

Standing judge_standing(const Circumstances& self, std::span<const PeerState> peers, std::int64_t now_ns);

/// Whose playbacks and clock count: the later leader's, or else the older node's.
bool is_senior(const Beat& one, const Beat& other) noexcept;

}  // namespace camrail::cluster
