#include "server/doors/osc/local_connection.hpp"

#include <utility>

#include "server/api/service.hpp"
#include "server/doors/net/waker.hpp"

namespace camrail::osc {

std::shared_ptr<LocalConnection> LocalConnection::open(asio::io_context& loop, Service& service,
                                                       std::string address, Handler on_push) {
  auto link = std::make_shared<LocalConnection>();
  link->on_push_ = std::move(on_push);
  link->session_ = service.open_session(
      {std::move(address), envelope_codec(), waker(*link, loop.get_executor()), open_grant()});
  return link;
}

LocalConnection::~LocalConnection() {
  if (session_) session_->close();
}

void LocalConnection::ask(v1::ClientMessage request, Handler on_answer) {
  request.set_id(++last_id_);
  handlers_.emplace(last_id_, std::move(on_answer));
  session_->receive(request.SerializeAsString());
  // An answer that was ready at once wakes nobody.
  session_->outbox().wake();
}

void LocalConnection::woken() {
  evicted_ = evicted_ || session_->outbox().woken().has_value();
  if (evicted_) return;
  v1::ServerMessage message;
  while (const auto outgoing = session_->outbox().take()) {
    message.ParseFromString(outgoing->bytes);
    const auto asked = handlers_.extract(message.id());
    if (const Handler& handler = asked ? asked.mapped() : on_push_) handler(message);
  }
  session_->resume();
}

}  // namespace camrail::osc
