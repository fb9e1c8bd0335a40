#include "server/sessions/reply.hpp"

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/sessions/session.hpp"
#include "server/store/store.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

ApiError outcome_unknown(const std::string& cause) {
  return {reason::kNoQuorum,
          "the cluster could not confirm this change, so it may or may not be made: " + cause};
}

const PeerPtr& Reply::peer() const noexcept { return session_->peer_; }

void Reply::send(v1::ServerMessage answer) const {
  answer.set_id(id_);
  // About a fifth of a millisecond's work.
  constexpr std::size_t kLongTextBytes = 4096;
  const bool on_worker = Supervisor::current() != nullptr;
  if (on_worker || !session_->outbox().codec().is_text() || answer.ByteSizeLong() <= kLongTextBytes) {
    return finish(answer);
  }
  session_->host_.dispatcher.offload(peer(),
                                     [reply = *this, answer = std::move(answer)] { reply.finish(answer); });
}

void Reply::finish(const v1::ServerMessage& answer) const {
  try {
    if (answer.answer_case() != v1::ServerMessage::ANSWER_NOT_SET) {
      session_->queue(answer, /*refusable=*/Supervisor::current() != nullptr);
    }
  } catch (const std::exception& failure) {
    return fail(failure);
  }
  if (released_) {
    --session_->answers_owed_;
  } else {
    session_->busy_ = false;
  }
  session_->outbox().wake();
}

Reply Reply::release() const {
  ++session_->answers_owed_;
  session_->busy_ = false;
  session_->outbox().wake();
  Reply later = *this;
  later.released_ = true;
  return later;
}

void Reply::fail(const std::exception& failure) const {
  v1::ServerMessage answer;
  *answer.mutable_error() = to_error(failure);
  if (dynamic_cast<const NoQuorum*>(&failure) != nullptr) {
    *answer.mutable_error() = outcome_unknown(failure.what()).error();
  } else if (dynamic_cast<const StoreError*>(&failure) != nullptr) {
    session_->host_.metrics.count_storage_failure();
    *answer.mutable_error() =
        ApiError(reason::kStorageFailed,
                 fmt::format("the database failed, and nothing was changed: {}", failure.what()))
            .error();
  }
  if (answer.error().code() == v1::CODE_INTERNAL) log_error("{}", answer.error().message());
  // No checkpoint may refuse the refusal.
  const Unsupervised unsupervised;
  answer.set_id(id_);
  finish(answer);
}

void Reply::serve(v1::ClientMessage& request, const std::function<void(Exchange&)>& handler) const {
  v1::ServerMessage answer;
  Exchange exchange(*session_, request, answer);
  // The handler may be the one that decodes the request, and with it the id.
  try {
    handler(exchange);
  } catch (const std::exception& failure) {
    return Reply(session_, request.id()).fail(failure);
  }
  if (!exchange.deferred()) Reply(session_, request.id()).send(std::move(answer));
}

const PeerPtr& Exchange::peer() const noexcept { return session_.peer_; }

Reply Exchange::defer() {
  deferred_ = true;
  session_.busy_ = true;
  return {session_.shared_from_this(), request.id()};
}

}  // namespace camrail
