#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "camrail/v1/camrail.pb.h"

namespace camrail {

class Exchange;
class Service;
struct Show;

/// Where a request is served, which follows from the most time that it can take.
enum class ThreadKind {
  /// On the door's thread, even ahead of its connection's earlier requests. Microseconds.
  kAhead,
  /// On the door's thread, which also sends frames. Up to 0.2 ms, with no lock but the catalog's, shared.
  kDoor,
  /// On the one thread that runs playbacks, under their lock. Milliseconds.
  kTransport,
  /// On a worker that only reads. Up to about a second.
  kReader,
  /// On a worker that viewers never get, which bakes; then on the sequencer. Seconds. It finishes even if its
  /// client leaves.
  kEditor,
  /// On a worker of the lowest priority. Up to the deadline.
  kLong,
};

/// One row of the API.
struct Call {
  v1::ClientMessage::RequestCase request;
  /// The least that may make it.
  v1::Role role;
  ThreadKind place;
  /// The most memory that it takes, in KiB, besides its request, its encoded answer, and what it declares at
  /// its checkpoints as it goes. On a worker this is charged first.
  std::size_t kib;
  void (*handler)(Service&, Exchange&);
  /// For a request whose cost depends on what it asks: the place of this one, if it is not the usual.
  std::optional<ThreadKind> (*costlier)(const Show&, const Exchange&) = nullptr;
};

/// One for each request of the schema.
std::span<const Call> all_calls();

/// Whether, in a cluster, only the leader may serve it.
bool changes_show(const v1::ClientMessage& request);

/// Null if the message holds no request that is known here.
const Call* find_call(const v1::ClientMessage& request);

}  // namespace camrail
