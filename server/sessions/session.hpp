#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "server/memory/message_buffer.hpp"
#include "server/sessions/connections.hpp"
#include "server/sessions/dispatcher.hpp"

namespace camrail {

/// What all sessions share.
struct SessionHost {
  const Limits& limits;
  const Access& access;
  Metrics& metrics;
  MemoryAccount& account;
  Connections& connections;
  Dispatcher& dispatcher;
};

/// The service's side of one connection: a TCP socket, a gRPC call, a WebSocket or an HTTP request.
///
/// Quick requests are answered on the door's thread. A slow one goes to another thread and holds back this
/// connection's later requests, so that they see what it did; clock probes and acknowledgements pass it.
/// Only the door's thread may call a session.
class Session : public std::enable_shared_from_this<Session> {
 public:
  /// A longer request is read by a worker, so a door should hand it over and not lend it.
  static constexpr std::size_t kLongRequestBytes = 4096;

  /// Must be owned by a `shared_ptr`. Throws `ApiError` past the limit on connections.
  Session(const SessionHost& host, Arrival arrival);

  /// Takes one encoded request. Whatever is wrong with it is answered through the outbox.
  void receive(std::string_view bytes);
  void receive(IncomingPtr message);

  /// An empty charge for a request of this client's.
  Charge new_charge() const { return {host_.account, peer_->message_use()}; }

  /// For a door that carries plain envelopes and can write at once: the encoded answer to a playhead that has
  /// nothing to wait for, until this thread's next call. If empty, the request must be given to `receive`.
  std::string_view answer_at_once(std::string_view envelope) const;

  /// Goes on with some of the requests that were held back, and has the door woken for more. The door calls
  /// it whenever it looks at the connection.
  void resume();

  /// Whether `resume` has something to do, as it may once the outbox has drained.
  bool can_resume() const { return !held_.empty() && may_start(); }

  /// False while too much is held back or unsent. The door then stops reading, which bounds memory.
  bool wants_input() const;

  /// Whether a request is on another thread.
  bool busy() const noexcept { return busy_; }

  /// Whether the door has taken the answer to every request.
  bool settled() const;

  /// The client is gone: its subscriptions and its control end. So does its work, but an edit that has
  /// come whole still commits.
  void close();

  /// The same, when the door ends the connection for `cause`.
  void close(const v1::Error& cause);

  /// False until the client has shown a token, if the daemon needs one. The door then keeps its messages
  /// short.
  bool admitted() const noexcept { return peer_->role() != v1::ROLE_UNSPECIFIED; }

  Outbox& outbox() const noexcept { return peer_->outbox(); }

 private:
  friend class Exchange;
  friend class Reply;

  bool admit(std::string_view first_message);
  void take_grant(GrantPtr grant);
  bool answer_out_of_turn(std::string_view bytes);
  void start(std::string_view bytes);
  void serve(Exchange& exchange);
  void start(IncomingPtr message);
  void queue(const v1::ServerMessage& answer, bool refusable) const;
  Dispatcher::Decode decoder(IncomingPtr message) const;
  bool may_queue_more() const;
  bool may_start() const;

  const SessionHost& host_;
  CodecPtr codec_;
  PeerPtr peer_;
  /// Set while a request holds back the later ones.
  std::atomic<bool> busy_ = false;
  /// Requests that have had their effect, and whose answers are still to come.
  std::atomic<int> answers_owed_ = 0;
  std::deque<IncomingPtr> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace camrail
