#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "server/sessions/reply.hpp"

namespace camrail {

/// What a session asks of the API. Any door's thread may call it, and it never blocks.
class Dispatcher {
 public:
  /// Decodes a request, or throws. It can be called once, and then frees the bytes.
  using Decode = std::function<void(v1::ClientMessage&)>;

  virtual ~Dispatcher() = default;

  /// Checks the client's role, and has the request served in its place. Throws at a refusal.
  virtual void dispatch(Exchange& exchange) = 0;

  /// The same for a request that is too long to decode on a door's thread.
  virtual void dispatch_large(const Reply& reply, Decode decode) = 0;

  /// Has a worker do something for a client that would take its door's or its playback's thread too long.
  virtual void offload(const PeerPtr& peer, std::function<void()> job) = 0;

  /// Whether it may pass the connection's earlier requests.
  virtual bool goes_ahead(const v1::ClientMessage& request) const = 0;

  /// As `Session::answer_at_once`.
  virtual std::string_view answer_playhead(std::string_view envelope) = 0;

  /// A client is gone, with these requests not yet begun.
  virtual void disconnect(const PeerPtr& peer, std::vector<std::pair<Reply, Decode>> left) = 0;
};

}  // namespace camrail
