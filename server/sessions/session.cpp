#include "server/sessions/session.hpp"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <array>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/sessions/reply.hpp"

namespace camrail {
namespace {

using google::protobuf::Arena;

constexpr std::size_t kMostHeldBytes = 65536;
constexpr std::size_t kLongestUrgentBytes = 256;
constexpr int kMostAnswersOwed = 64;

/// Those that one look at a connection starts, so that others get their turn.
constexpr int kMostResumed = 32;

std::size_t footprint(const Incoming& request) { return 2 * sizeof(MessageBuffer) + request.size(); }

}  // namespace

Session::Session(const SessionHost& host, Arrival arrival) : host_(host), codec_(arrival.codec) {
  GrantPtr grant = host.access.needs_token() ? arrival.grant : open_grant();
  peer_ = host.connections.admit(std::move(arrival));
  if (grant) take_grant(std::move(grant));
  peer_->outbox().set_text_maker(
      [&dispatcher = host.dispatcher, weak = std::weak_ptr(peer_)](const PushPtr& push) {
        const PeerPtr peer = weak.lock();
        dispatcher.offload(peer, [peer, push] {
          peer->outbox().codec().address(*push, 0, 0);
          peer->outbox().wake();
        });
      });
}

void Session::take_grant(GrantPtr grant) {
  peer_->set_grant(std::move(grant));
  // It may have been withdrawn since it was shown.
  host_.connections.check_token(*peer_);
}

void Session::receive(std::string_view bytes) {
  if (!admitted() && !admit(bytes)) return;
  if (outbox().closed()) return;
  if (bytes.size() <= kLongRequestBytes && held_.empty() && may_start()) return start(bytes);
  if (answer_out_of_turn(bytes)) return;
  // No door lends more than a small charge.
  Charge charge = new_charge();
  charge.force(bytes.size());
  const auto copy = std::make_shared<MessageBuffer>(std::move(charge));
  copy->append(bytes);
  receive(copy);
}

void Session::receive(IncomingPtr message) {
  if (!admitted() && !admit(message->bytes())) return;
  if (outbox().closed()) return;
  if (held_.empty() && may_start()) return start(std::move(message));
  held_bytes_ += footprint(*held_.emplace_back(std::move(message)));
}

std::string_view Session::answer_at_once(std::string_view envelope) const {
  if (!admitted() || busy_ || !held_.empty() || outbox().unsent_bytes() != 0 || outbox().closed()) return {};
  return host_.dispatcher.answer_playhead(envelope);
}

/// A connection has one try.
bool Session::admit(std::string_view first_message) {
  if (outbox().closed()) return false;
  v1::ClientMessage request;
  try {
    codec_->decode(first_message, host_.limits, request);
  } catch (const std::exception&) {
    // Not passed on: it may quote the token, and the cause of an eviction is logged.
    request.Clear();
  }
  try {
    if (!request.has_hello()) {
      throw ApiError(reason::kTokenRequired,
                     "this daemon needs a token: the first message must be a hello with one");
    }
    take_grant(host_.access.grant_for(request.hello().token()));
  } catch (const ApiError& refusal) {
    host_.connections.evict(*peer_, refusal.error());
  }
  return admitted();
}

bool Session::answer_out_of_turn(std::string_view bytes) {
  if (bytes.size() > kLongestUrgentBytes) return false;
  v1::ClientMessage request;
  try {
    codec_->decode(bytes, host_.limits, request);
  } catch (const std::exception&) {
    return false;  // It is refused in its turn.
  }
  if (!host_.dispatcher.goes_ahead(request)) return false;
  v1::ServerMessage answer;
  Exchange exchange(*this, request, answer);
  serve(exchange);
  return true;
}

void Session::resume() {
  for (int started = 0; can_resume(); ++started) {
    if (started == kMostResumed) return outbox().wake();
    IncomingPtr message = std::move(held_.front());
    held_.pop_front();
    held_bytes_ -= footprint(*message);
    start(std::move(message));
  }
}

/// When memory is short, a client must read each answer before it gets another.
bool Session::may_queue_more() const {
  const std::size_t unsent = outbox().unsent_bytes();
  return unsent == 0 ||
         (unsent < host_.limits.unsent_bytes && host_.account.has_room(peer_->message_use(), 0));
}

bool Session::may_start() const { return !busy_ && answers_owed_ < kMostAnswersOwed && may_queue_more(); }

bool Session::wants_input() const { return held_bytes_ < kMostHeldBytes && may_queue_more(); }

bool Session::settled() const {
  return !busy_ && answers_owed_ == 0 && held_.empty() && outbox().unsent_bytes() == 0;
}

void Session::close() {
  outbox().close();
  std::vector<std::pair<Reply, Dispatcher::Decode>> left;
  const auto is_long = [](const IncomingPtr& message) { return message->size() > kLongRequestBytes; };
  held_.erase(std::ranges::find_if(held_, is_long), held_.end());
  if (!outbox().evicted()) {
    for (IncomingPtr& message : held_)
      left.emplace_back(Reply(shared_from_this(), 0), decoder(std::move(message)));
  }
  held_.clear();
  host_.dispatcher.disconnect(peer_, std::move(left));
}

void Session::close(const v1::Error& cause) {
  host_.connections.evict(*peer_, cause);
  close();
}

void Session::start(IncomingPtr message) {
  if (message->size() <= kLongRequestBytes) return start(message->bytes());
  busy_ = true;
  host_.dispatcher.dispatch_large({shared_from_this(), 0}, decoder(std::move(message)));
}

void Session::start(std::string_view bytes) {
  // A playhead and its frame fit in this, and so cost no allocation.
  alignas(std::max_align_t) std::array<char, 2048> block;
  Arena arena(block.data(), block.size());
  auto& request = *Arena::CreateMessage<v1::ClientMessage>(&arena);
  auto& answer = *Arena::CreateMessage<v1::ServerMessage>(&arena);
  Exchange exchange(*this, request, answer);
  try {
    codec_->decode(bytes, host_.limits, request);
  } catch (const std::exception& failure) {
    return exchange.defer().fail(failure);
  }
  serve(exchange);
}

void Session::serve(Exchange& exchange) {
  try {
    host_.dispatcher.dispatch(exchange);
  } catch (const std::exception& failure) {
    return exchange.defer().fail(failure);
  }
  if (exchange.deferred() || exchange.answer.answer_case() == v1::ServerMessage::ANSWER_NOT_SET) return;
  exchange.answer.set_id(exchange.request.id());
  queue(exchange.answer, /*refusable=*/false);
}

void Session::queue(const v1::ServerMessage& answer, bool refusable) const {
  Outgoing encoded = codec_->encode(answer);
  encoded.charge = new_charge();
  refusable ? encoded.charge.resize(encoded.bytes.size()) : encoded.charge.force(encoded.bytes.size());
  outbox().add(std::move(encoded));
}

Dispatcher::Decode Session::decoder(IncomingPtr message) const {
  return [codec = codec_, &limits = host_.limits,
          message = std::move(message)](v1::ClientMessage& request) mutable {
    codec->decode(std::exchange(message, nullptr)->bytes(), limits, request);
  };
}

}  // namespace camrail
