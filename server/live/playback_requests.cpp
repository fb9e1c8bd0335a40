// What `Playbacks` does for each request.
#include <fmt/format.h>

#include <algorithm>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "server/live/playbacks.hpp"

namespace camrail {
namespace {

using Request = v1::ClientMessage;

/// With a full queue, a state stays under 100 KB.
constexpr int kPlaybacksPerPage = 32;
constexpr std::uint32_t kWidestWindow = 1000;

void check_rate(FrameRate rate, const Limits& limits) {
  const double hertz = static_cast<double>(rate.numerator()) / static_cast<double>(rate.denominator());
  if (hertz <= static_cast<double>(limits.rate_hz)) return;
  throw ApiError(reason::kLimitExceeded,
                 fmt::format("rate is {:g} a second; the limit is {}", hertz, limits.rate_hz), "rate");
}

}  // namespace

bool Playbacks::takes(const Request& request) {
  switch (request.request_case()) {
    case Request::kGetPlayback:
    case Request::kListPlaybacks:
    case Request::kCommand:
    case Request::kCancel:
    case Request::kDrive:
    case Request::kTakeControl:
    case Request::kReleaseControl:
    case Request::kWatchPlayback:
    case Request::kWatchFrames:
    case Request::kUnsubscribe:
      return true;
    default:
      return false;
  }
}

bool Playbacks::may_block(const Request& request) {
  return std::ranges::any_of(request.command().commands(), [](const v1::Command& command) {
    return command.configure().set().pinned_revision() != 0;
  });
}

void Playbacks::answer(const Request& request, const Reply& reply) {
  if (request.has_command()) return command(request.command(), reply);
  const std::lock_guard lock(mutex_);
  if (request.has_watch_playback() || request.has_watch_frames()) return subscribe(request, reply);
  v1::ServerMessage answer;
  answer_locked(request, reply.peer(), answer);
  reply.send(std::move(answer));
}

void Playbacks::answer_locked(const Request& request, const PeerPtr& peer, v1::ServerMessage& answer) {
  const auto change = [&](Entry& entry, const auto& action) {
    action(entry.shared, clock_.now_ns());
    entry.listed = true;
    reschedule(entry);
  };
  switch (request.request_case()) {
    case Request::kGetPlayback:
      *answer.mutable_get_playback() =
          require(request.get_playback().playback()).shared.state(clock_.now_ns());
      return;
    case Request::kListPlaybacks:
      return list(request.list_playbacks(), *answer.mutable_list_playbacks());
    case Request::kCancel:
      return change(require(request.cancel().playback()), [&](SharedPlayback& shared, std::int64_t now_ns) {
        shared.cancel(*peer, request.cancel().id(), now_ns);
        *answer.mutable_cancel() = shared.state(now_ns);
      });
    case Request::kDrive:
      return change(join(request.drive().playback(), *peer),
                    [&](SharedPlayback& shared, std::int64_t now_ns) {
                      shared.drive(peer, to_drive(request.drive()), now_ns);
                      answer.mutable_drive();
                    });
    case Request::kTakeControl:
      return change(join(request.take_control().playback(), *peer),
                    [&](SharedPlayback& shared, std::int64_t now_ns) {
                      shared.take_control(peer, request.take_control().takeover(), now_ns);
                      *answer.mutable_take_control() = shared.state(now_ns);
                    });
    case Request::kReleaseControl:
      return change(require(request.release_control().playback()),
                    [&](SharedPlayback& shared, std::int64_t now_ns) {
                      shared.release(*peer, now_ns);
                      *answer.mutable_release_control() = shared.state(now_ns);
                    });
    default:
      unsubscribe(*peer, request.unsubscribe().subscription());
      answer.mutable_unsubscribe();
  }
}

/// The playback, noted as one that `disconnect` must visit.
Playbacks::Entry& Playbacks::join(const std::string& name, Peer& peer) {
  if (peer.outbox().closed()) throw ApiError(reason::kShuttingDown, "the connection is closing");
  Entry& entry = require(name);
  joined_[peer.number()].insert(name);
  return entry;
}

void Playbacks::command(const v1::CommandRequest& request, const Reply& reply) {
  std::vector<Command> commands = to_commands(request, [&](std::uint64_t revision) {
    std::unique_lock lock(mutex_);
    const std::string source = require(request.playback()).shared.source_name();
    lock.unlock();
    return revisions_.require(source, revision)->source;
  });
  const auto at_ns = request.has_at_ns() ? std::optional(request.at_ns()) : std::nullopt;

  const std::lock_guard lock(mutex_);
  Entry& entry = require(request.playback());
  const std::int64_t now_ns = clock_.now_ns();
  const QueuedCommand queued = entry.shared.command(*reply.peer(), std::move(commands), at_ns, now_ns);
  entry.listed = true;
  reschedule(entry);

  v1::ServerMessage answer;
  answer.mutable_command()->set_id(queued.id);
  answer.mutable_command()->set_effective_ns(queued.effective_ns);
  *answer.mutable_command()->mutable_state() = entry.shared.state(clock_.now_ns());
  // The command is already in force; only its answer waits for the disk.
  SavedPlayback saved = entry.shared.saved();
  saver_.save(std::move(saved),
              [later = reply.release(), answer = std::move(answer)] { later.send(answer); });
}

void Playbacks::play_on_loop(const std::string& name) {
  const std::lock_guard lock(mutex_);
  Entry& entry = require(name);
  const Peer daemon({"camrail serve", envelope_codec(), nullptr}, 0, clock_.now_ns());
  entry.shared.command(daemon, {Configure{.loop = Loop::kLoop}, Play{}}, std::nullopt, clock_.now_ns());
  entry.listed = true;
  reschedule(entry);
}

void Playbacks::subscribe(const Request& request, const Reply& reply) {
  const v1::WatchFramesRequest& frames = request.watch_frames();
  Entry& entry = join(request.has_watch_frames() ? frames.playback() : request.watch_playback().playback(),
                      *reply.peer());
  if (frames.window() > kWidestWindow) {
    throw InvalidInput("window", fmt::format("is {}; the limit is {}", frames.window(), kWidestWindow));
  }
  const std::int64_t now_ns = clock_.now_ns();
  const View view = to_view(frames, entry.shared.frame_rate(now_ns));
  if (request.has_watch_frames()) check_rate(view.rate, limits_);

  const Subscriber subscriber = connections_.subscribe(reply, frames.window());
  if (request.has_watch_frames()) {
    entry.feeds.add(view, subscriber, now_ns);
  } else {
    entry.shared.watch(subscriber, now_ns);
  }
  reschedule(entry);
}

void Playbacks::unsubscribe(Peer& peer, std::uint64_t subscription) {
  if (!peer.outbox().unsubscribe(subscription)) {
    throw ApiError(reason::kSubscriptionNotFound,
                   fmt::format("this connection has no subscription {}", subscription), "subscription");
  }
  leave(peer, subscription);
}

void Playbacks::list(const v1::ListPlaybacksRequest& request, v1::ListPlaybacksResponse& page) {
  for (auto next = entries_.upper_bound(request.page_token()); next != entries_.end(); ++next) {
    if (!next->second.listed) continue;
    if (page.playbacks_size() == kPlaybacksPerPage)
      return page.set_next_page_token(page.playbacks().rbegin()->name());
    *page.add_playbacks() = next->second.shared.state(clock_.now_ns());
  }
}

}  // namespace camrail
