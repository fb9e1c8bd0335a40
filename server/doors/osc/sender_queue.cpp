#include "server/doors/osc/sender_queue.hpp"

#include <exception>
#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail::osc {
namespace {

/// A command is in force at once, but its answer waits for the disk.
constexpr std::size_t kMostUnanswered = 64;

}  // namespace

void SenderQueue::submit(Request request) {
  if (!memory_.apply(request)) return;
  waiting_.add(std::move(request));
  go_on();
}

void SenderQueue::go_on() {
  while (!waiting_.empty() && !held_ && link_->unanswered() < kMostUnanswered) {
    std::vector<Request> next = waiting_.take();
    if (next.front().message.has_nudge()) {
      send_nudges(std::move(next));
    } else if (needs_state(next.front())) {
      send_after_state(std::move(next.front()));
    } else {
      send(next.front());
    }
  }
}

void SenderQueue::send(const Request& request) {
  link_->ask(request.message, [this, address = request.address](const v1::ServerMessage& answer) {
    if (answer.has_error()) on_refusal_({address, answer.error()});
    if (answer.has_take_control()) claimed_.insert(answer.take_control().name());
    if (answer.has_release_control()) claimed_.erase(answer.release_control().name());
    go_on();
  });
}

void SenderQueue::send_after_state(Request request) {
  v1::ClientMessage question;
  question.mutable_get_playback()->set_playback(request.playback);
  held_ = true;
  link_->ask(std::move(question),
             [this, request = std::move(request)](const v1::ServerMessage& answer) mutable {
               held_ = false;
               try {
                 if (answer.has_error()) throw ApiError(answer.error());
                 complete(request, answer.get_playback());
                 send(request);
               } catch (const std::exception& failure) {
                 on_refusal_({request.address, to_error(failure)});
               }
               go_on();
             });
}

void SenderQueue::send_nudges(std::vector<Request> nudges) {
  v1::ClientMessage call = joined(nudges);
  held_ = true;
  link_->ask(std::move(call), [this, nudges = std::move(nudges)](const v1::ServerMessage& answer) mutable {
    held_ = false;
    if (answer.has_error() && nudges.size() == 1) {
      on_refusal_({nudges.front().address, answer.error()});
    } else if (answer.has_error()) {
      // One bad value must not cost the others, and its refusal must name its own address.
      waiting_.put_back(std::move(nudges));
    }
    go_on();
  });
}

}  // namespace camrail::osc
