#include "server/sessions/session.hpp"

#include <google/protobuf/arena.h>

#include <array>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/sessions/reply.hpp"

namespace camrail {
namespace {

using google::protobuf::Arena;

/// A longer request is parsed by a worker.
constexpr std::size_t kLargeRequestBytes = 32768;
constexpr std::size_t kMostHeldBytes = 65536;
constexpr std::size_t kLongestUrgentBytes = 256;
constexpr int kMostAnswersOwed = 64;

std::size_t footprint(const std::string& request) { return sizeof(std::string) + request.size(); }

}  // namespace

Session::Session(const SessionHost& host, Arrival arrival) : host_(host), codec_(arrival.codec) {
  GrantPtr grant = host.access.needs_token() ? std::move(arrival.grant) : open_grant();
  peer_ = host.connections.admit(std::move(arrival));
  if (grant) take_grant(std::move(grant));
}

void Session::take_grant(GrantPtr grant) {
  peer_->set_grant(std::move(grant));
  // It may have been withdrawn since it was shown.
  host_.connections.check_token(*peer_);
}

void Session::receive(std::string_view bytes) {
  if (!admitted() && !admit(bytes)) return;
  if (outbox().closed()) return;
  if (held_.empty() && may_start()) return start(bytes);
  if (!answer_out_of_turn(bytes)) held_bytes_ += footprint(held_.emplace_back(bytes));
}

const v1::ServerMessage* Session::answer_at_once(std::string_view envelope) const {
  if (!admitted() || busy_ || !held_.empty() || outbox().unsent_bytes() != 0) return nullptr;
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
  while (can_resume()) {
    const std::string bytes = std::move(held_.front());
    held_.pop_front();
    held_bytes_ -= footprint(bytes);
    start(bytes);
  }
}

bool Session::may_start() const {
  return !busy_ && answers_owed_ < kMostAnswersOwed && outbox().unsent_bytes() < host_.limits.unsent_bytes;
}

bool Session::wants_input() const {
  return held_bytes_ < kMostHeldBytes && outbox().unsent_bytes() < host_.limits.unsent_bytes;
}

bool Session::settled() const {
  return !busy_ && answers_owed_ == 0 && held_.empty() && outbox().unsent_bytes() == 0;
}

void Session::close() {
  outbox().close();
  std::vector<std::pair<Reply, Dispatcher::Decode>> left;
  if (!outbox().evicted()) {
    for (std::string& bytes : held_)
      left.emplace_back(Reply(shared_from_this(), 0), decoder(std::move(bytes)));
  }
  held_.clear();
  host_.dispatcher.disconnect(peer_, std::move(left));
}

void Session::close(const v1::Error& cause) {
  host_.connections.evict(*peer_, cause);
  close();
}

void Session::start(std::string_view bytes) {
  if (bytes.size() > kLargeRequestBytes) {
    busy_ = true;
    return host_.dispatcher.dispatch_large({shared_from_this(), 0}, decoder(std::string(bytes)));
  }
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
  outbox().add(exchange.answer);
}

Dispatcher::Decode Session::decoder(std::string bytes) const {
  return [codec = codec_, &limits = host_.limits, bytes = std::move(bytes)](v1::ClientMessage& request) {
    codec->decode(bytes, limits, request);
  };
}

}  // namespace camrail
