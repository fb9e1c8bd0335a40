#include "server/doors/osc/waiting_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail::osc {
namespace {

bool can_join(const Request& first, const Request& second) {
  const v1::NudgeRequest& a = first.message.nudge();
  const v1::NudgeRequest& b = second.message.nudge();
  return first.message.has_nudge() && second.message.has_nudge() && a.playback() == b.playback() &&
         a.has_glide_s() == b.has_glide_s() && a.glide_s() == b.glide_s();
}

}  // namespace

void WaitingLine::add(Request request) {
  const bool is_nudge = request.message.has_nudge();
  if (is_nudge || request.fader) {
    // A command may depend on where a fader left the playhead.
    const auto found = std::find_if(waiting_.rbegin(), waiting_.rend(), [&](const Request& other) {
      return other.address == request.address || (!is_nudge && !other.fader && !other.message.has_nudge());
    });
    if (found != waiting_.rend() && found->address == request.address)
      waiting_.erase(std::prev(found.base()));
  }
  if (waiting_.size() == kMostWaiting) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("this desk has its limit of {} messages waiting", kMostWaiting));
  }
  waiting_.push_back(std::move(request));
}

std::vector<Request> WaitingLine::take() {
  std::vector<Request> next;
  if (!again_.empty()) {
    next.push_back(std::move(again_.back()));
    again_.pop_back();
    return next;
  }
  do {
    next.push_back(std::move(waiting_.front()));
    waiting_.pop_front();
  } while (!waiting_.empty() && can_join(next.front(), waiting_.front()));
  return next;
}

void WaitingLine::put_back(std::vector<Request> requests) {
  std::move(requests.rbegin(), requests.rend(), std::back_inserter(again_));
}

v1::ClientMessage joined(const std::vector<Request>& requests) {
  v1::ClientMessage all;
  for (const Request& request : requests) {
    const v1::NudgeRequest& next = request.message.nudge();
    if (next.clear()) all.mutable_nudge()->clear_nudge();
    // A merge would keep an earlier coordinate in place of a 0.
    if (next.nudge().has_look_at()) all.mutable_nudge()->mutable_nudge()->clear_look_at();
    all.MergeFrom(request.message);
  }
  return all;
}

}  // namespace camrail::osc
