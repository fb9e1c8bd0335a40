#include "server/api/service.hpp"

#include <fmt/core.h>

#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/api/playhead_fast_path.hpp"

namespace camrail {
namespace {

/// The request's row. Throws `ApiError` unless there is one, and the client may make it.
const Call& allowed_call(const Exchange& exchange) {
  const Call* call = find_call(exchange.request);
  if (call == nullptr) {
    throw ApiError(reason::kUnknownRequest,
                   "the message holds no request that camrail " CAMRAIL_VERSION " knows");
  }
  if (exchange.peer()->role() >= call->role) return *call;
  throw ApiError(reason::kViewOnly,
                 fmt::format("{} needs a control token; this client's may only view",
                             v1::ClientMessage::descriptor()->FindFieldByNumber(call->request)->name()));
}

}  // namespace

Service::Service(Store& store, const HostClock& host, const Executors& executors, OpenOutput open_output,
                 const ServiceOptions& options)
    : executors_(executors),
      access_(options.tokens),
      show_(store, host, options.limits, options.retention, std::move(open_output)),
      sequencer_(store, show_, options.resume),
      backups_(store) {
  show_.connections.note_start();
}

void Service::preload(BakedRail rail) {
  std::string body = rail.source().SerializeAsString();
  const DocumentPtr stored = show_.catalog.find(rail.name());
  if (stored && stored->rail && stored->rail->source().SerializeAsString() == body) return;
  sequencer_.run(PutRail{std::make_shared<BakedRail>(std::move(rail)), std::move(body)});
}

void Service::preload(const v1::Sequence& sequence) {
  const DocumentPtr stored = show_.catalog.find(sequence.name());
  if (stored && stored->sequence && stored->sequence->SerializeAsString() == sequence.SerializeAsString())
    return;
  sequencer_.run(PutSequence{sequence});
}

void Service::play_on_loop(const std::string& name) {
  if (sequencer_.resumed(name)) return;
  v1::ClientId daemon;
  daemon.set_address("camrail serve");
  show_.playbacks.command({daemon, name, {Configure{.loop = Loop::kLoop}, Play{}}});
}

void Service::start(Playbacks::Alarm alarm) {
  sequencer_.save(/*mark_time=*/true);
  show_.playbacks.start(std::move(alarm), [this] {
    if (save_waits_.exchange(true)) return;
    executors_.sequencer.post([this] {
      save_waits_ = false;
      sequencer_.save(/*mark_time=*/true);
    });
  });
}

void Service::stop() {
  show_.playbacks.stop();
  sequencer_.save(/*mark_time=*/true);
}

std::shared_ptr<Session> Service::open_session(Arrival arrival) {
  return std::make_shared<Session>(host_, std::move(arrival));
}

void Service::replace_tokens(const Tokens& tokens) {
  access_.replace(tokens);
  show_.connections.check_tokens();
}

std::string Service::metrics_text() {
  show_.metrics.set_rails(show_.catalog.count(DocumentKind::kRail), show_.catalog.rail_bytes());
  return show_.metrics.text();
}

Place Service::place_of(const Call& call, const v1::ClientMessage& request) const {
  return call.is_slow != nullptr && call.is_slow(show_, request) ? Place::kWorker : call.place;
}

void Service::dispatch(Exchange& exchange) {
  const Call& call = allowed_call(exchange);
  const Place place = place_of(call, exchange.request);
  if (place != Place::kAhead) exchange.peer()->set_in_transport(place == Place::kTransport);
  if (place == Place::kAhead || place == Place::kDoor) return call.handler(*this, exchange);
  send_to(place, call, exchange);
}

void Service::dispatch_large(const Reply& reply, Decode decode) {
  reply.peer()->set_in_transport(false);
  executors_.workers.post([this, reply, decode = std::move(decode)] {
    v1::ClientMessage request;
    reply.serve(request, [&](Exchange& exchange) {
      decode(request);
      const Call& call = allowed_call(exchange);
      if (place_of(call, request) != Place::kTransport) return call.handler(*this, exchange);
      exchange.peer()->set_in_transport(true);
      send_to(Place::kTransport, call, exchange);
    });
  });
}

void Service::send_to(Place place, const Call& call, Exchange& exchange) {
  const Reply reply = exchange.defer();
  const bool transport = place == Place::kTransport;
  (transport ? executors_.transport : executors_.workers)
      .post([this, &call, reply, transport, request = std::move(exchange.request)]() mutable {
        reply.serve(request, [&](Exchange& later) { call.handler(*this, later); });
        // The client may have left before this gave it a part in a playback.
        if (transport && reply.peer()->outbox().closed()) disconnect(reply.peer(), {});
      });
}

bool Service::goes_ahead(const v1::ClientMessage& request) const {
  const Call* call = find_call(request);
  return call != nullptr && call->place == Place::kAhead;
}

const v1::ServerMessage* Service::answer_playhead(std::string_view envelope) {
  static thread_local PlayheadFastPath fast_path;
  return fast_path.answer(show_.catalog, envelope);
}

void Service::disconnect(const PeerPtr& peer, std::vector<std::pair<Reply, Decode>> left) {
  show_.connections.leave(*peer);
  if (backups_.held_by(*peer)) executors_.workers.post([this, peer] { backups_.release(*peer); });
  if (!peer->used_transport()) return;
  // A desk may send several commands and hang up. Those that waited only for one another still count.
  if (!peer->in_transport()) left.clear();
  executors_.transport.post([this, peer, left = std::move(left)] {
    bool going = true;
    for (const auto& waiting : left) {
      if (!std::exchange(going, false)) break;
      v1::ClientMessage request;
      waiting.first.serve(request, [&](Exchange& exchange) {
        waiting.second(request);
        const Call& call = allowed_call(exchange);
        going = call.role == v1::ROLE_CONTROL && place_of(call, request) == Place::kTransport;
        if (going) call.handler(*this, exchange);
      });
    }
    show_.playbacks.leave(peer->number(), 0);
  });
}

void Service::submit(Exchange& exchange, Mutation mutation, Describe describe) {
  executors_.sequencer.post(
      [this, reply = exchange.defer(), mutation = std::move(mutation), describe]() mutable {
        v1::ServerMessage answer;
        try {
          Outcome outcome = sequencer_.run(std::move(mutation));
          describe(outcome, answer);
        } catch (const std::exception& failure) {
          return reply.fail(failure);
        }
        answer.has_command() ? send_once_saved(reply, std::move(answer)) : reply.send(std::move(answer));
      });
}

void Service::answer_once_saved(Exchange& exchange) {
  executors_.sequencer.post([this, reply = exchange.defer().release(), answer = std::move(exchange.answer)] {
    send_once_saved(reply, answer);
  });
}

/// On the sequencer's thread. Commands that pile up there are saved by the first one's commit.
void Service::send_once_saved(const Reply& reply, v1::ServerMessage answer) {
  v1::PlaybackState& state =
      answer.has_command() ? *answer.mutable_command()->mutable_state() : *answer.mutable_cancel();
  state.set_save_error(sequencer_.save(/*mark_time=*/false));
  reply.send(std::move(answer));
}

}  // namespace camrail
