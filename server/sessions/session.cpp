#include "server/sessions/session.hpp"

#include <google/protobuf/arena.h>

#include <array>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/api/playhead_fast_path.hpp"
#include "server/api/service.hpp"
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

Session::Session(Service& service, Arrival arrival)
    : service_(service), codec_(arrival.codec), peer_(service.connections().admit(std::move(arrival))) {
  if (!service.access().needs_token()) peer_->set_role(v1::ROLE_CONTROL);
}

void Session::receive(std::string_view bytes) {
  if (!admitted() && !admit(bytes)) return;
  if (held_.empty() && may_start()) return start(bytes);
  if (!answer_out_of_turn(bytes)) held_bytes_ += footprint(held_.emplace_back(bytes));
}

const v1::ServerMessage* Session::answer_at_once(std::string_view envelope) const {
  static thread_local PlayheadFastPath lane;
  if (!admitted() || busy_ || !held_.empty() || outbox().unsent_bytes() != 0) return nullptr;
  return lane.answer(service_.catalog(), envelope);
}

/// A connection has one try.
bool Session::admit(std::string_view first_message) {
  if (outbox().closed()) return false;
  v1::ClientMessage request;
  try {
    codec_->decode(first_message, service_.limits(), request);
  } catch (const std::exception&) {
    // Not passed on: it may quote the token, and the cause of an eviction is logged.
    request.Clear();
  }
  try {
    if (!request.has_hello()) {
      throw ApiError(reason::kTokenRequired,
                     "this daemon needs a token: the first message must be a hello with one");
    }
    peer_->set_role(service_.access().role_of(request.hello().token()));
  } catch (const ApiError& refusal) {
    service_.connections().evict(*peer_, refusal.error());
  }
  return admitted();
}

bool Session::answer_out_of_turn(std::string_view bytes) {
  if (bytes.size() > kLongestUrgentBytes) return false;
  v1::ClientMessage request;
  try {
    codec_->decode(bytes, service_.limits(), request);
  } catch (const std::exception&) {
    return false;  // It is refused in its turn.
  }
  return service_.answer_urgent(*peer_, request);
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
  return !busy_ && answers_owed_ < kMostAnswersOwed &&
         outbox().unsent_bytes() < service_.limits().unsent_bytes;
}

bool Session::wants_input() const {
  return held_bytes_ < kMostHeldBytes && outbox().unsent_bytes() < service_.limits().unsent_bytes;
}

bool Session::settled() const {
  return !busy_ && answers_owed_ == 0 && held_.empty() && outbox().unsent_bytes() == 0;
}

void Session::close() {
  outbox().close();
  held_.clear();
  service_.disconnect(peer_);
}

void Session::close(const v1::Error& cause) {
  service_.connections().evict(*peer_, cause);
  close();
}

void Session::start(std::string_view bytes) {
  if (bytes.size() > kLargeRequestBytes) return start_large(std::string(bytes));
  // A playhead and its frame fit in this, and so cost no allocation.
  alignas(std::max_align_t) std::array<char, 2048> block;
  Arena arena(block.data(), block.size());
  auto& request = *Arena::CreateMessage<v1::ClientMessage>(&arena);
  auto& answer = *Arena::CreateMessage<v1::ServerMessage>(&arena);
  try {
    codec_->decode(bytes, service_.limits(), request);
    check_allowed(peer_->role(), request);
    if (service_.answer_urgent(*peer_, request)) return;
    if (!service_.answer_now(*peer_, request, answer)) {
      busy_ = true;
      return service_.answer_later(request, Reply(shared_from_this(), request.id()));
    }
  } catch (const std::exception& failure) {
    *answer.mutable_error() = to_error(failure);
  }
  answer.set_id(request.id());
  outbox().add(answer);
}

void Session::start_large(std::string bytes) {
  busy_ = true;
  service_.workers().post([this, self = shared_from_this(), bytes = std::move(bytes)] {
    v1::ClientMessage request;
    try {
      codec_->decode(bytes, service_.limits(), request);
      check_allowed(peer_->role(), request);
    } catch (const std::exception& failure) {
      return Reply(self, request.id()).fail(failure);
    }
    const Reply reply(self, request.id());
    service_.answer_later(std::move(request), reply);
  });
}

}  // namespace camrail
