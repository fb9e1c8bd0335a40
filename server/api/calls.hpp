#pragma once

#include <span>

#include "camrail/v1/camrail.pb.h"

namespace camrail {

class Exchange;
class Service;
struct Show;

/// Where a request is served.
enum class Place {
  /// On the door's thread, even ahead of its connection's earlier requests.
  kAhead,
  /// On the door's thread.
  kDoor,
  /// On the one thread that runs playbacks.
  kTransport,
  /// On a worker; a change then goes on to the sequencer.
  kWorker,
};

/// One row of the API.
struct Call {
  v1::ClientMessage::RequestCase request;
  /// The least that may make it.
  v1::Role role;
  Place place;
  void (*handler)(Service&, Exchange&);
  /// Whether this request is too slow for `place`, and goes to a worker instead.
  bool (*is_slow)(const Show&, const v1::ClientMessage&) = nullptr;
};

/// One for each request of the schema.
std::span<const Call> all_calls();

/// Null if the message holds no request that is known here.
const Call* find_call(const v1::ClientMessage& request);

}  // namespace camrail
