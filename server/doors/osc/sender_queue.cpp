#include "server/doors/osc/sender_queue.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail::osc {
namespace {

/// A command is in force at once, but its answer waits for the disk.
constexpr std::size_t kMostUnanswered = 64;
constexpr std::size_t kMostWaiting = 512;

}  // namespace

void SenderQueue::submit(Request request) {
  if (request.fader && !waiting_.empty() && waiting_.back().address == request.address) waiting_.pop_back();
  if (waiting_.size() == kMostWaiting) {
    const ApiError full(reason::kLimitExceeded,
                        fmt::format("this desk has its limit of {} messages waiting", kMostWaiting));
    return on_refusal_({request.address, full.error()});
  }
  waiting_.push_back(std::move(request));
  go_on();
}

void SenderQueue::go_on() {
  while (!waiting_.empty() && !held_ && link_->unanswered() < kMostUnanswered) {
    Request request = std::move(waiting_.front());
    waiting_.pop_front();
    if (request.fader) {
      send_fader(std::move(request));
    } else {
      send(request);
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

void SenderQueue::send_fader(Request request) {
  v1::ClientMessage question;
  question.mutable_get_playback()->set_playback(request.playback);
  held_ = true;
  link_->ask(std::move(question),
             [this, drive = std::move(request)](const v1::ServerMessage& answer) mutable {
               held_ = false;
               if (answer.has_error()) {
                 on_refusal_({drive.address, answer.error()});
               } else {
                 drive.message.mutable_drive()->mutable_playhead()->set_time_s(
                     fader_time_s(answer.get_playback(), *drive.fader));
                 send(drive);
               }
               go_on();
             });
}

}  // namespace camrail::osc
