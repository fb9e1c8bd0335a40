#include "server/sessions/reply.hpp"

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/sessions/session.hpp"
#include "server/store/sqlite.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

const PeerPtr& Reply::peer() const noexcept { return session_->peer_; }

void Reply::send(v1::ServerMessage answer) const {
  answer.set_id(id_);
  session_->outbox().add(answer);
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
  if (dynamic_cast<const StoreError*>(&failure) != nullptr) {
    session_->service_.metrics().count_storage_failure();
    *answer.mutable_error() =
        ApiError(reason::kStorageFailed,
                 fmt::format("the database failed, and nothing was changed: {}", failure.what()))
            .error();
  }
  if (answer.error().code() == v1::CODE_INTERNAL) log_error("{}", answer.error().message());
  send(std::move(answer));
}

void answer_on(WorkerPool& pool, const Reply& reply, std::function<void(v1::ServerMessage&)> work) {
  pool.post([reply, work = std::move(work)] {
    reply.attempt([&] {
      v1::ServerMessage answer;
      work(answer);
      reply.send(std::move(answer));
    });
  });
}

}  // namespace camrail
