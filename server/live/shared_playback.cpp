#include "server/live/shared_playback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "camrail/playback/crossings.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "server/live/house_clock.hpp"

namespace camrail {
namespace {

/// A driver keeps others from driving for this long after its last update.
constexpr std::int64_t kDriverHoldNs = kNanosPerSecond;
/// Crossings that come thick and fast are sent in batches this far apart, and of at most this many.
constexpr std::int64_t kMarkerGapNs = 1'000'000;
constexpr std::size_t kMostCrossings = 2000;

v1::ServerMessage to_push(const Crossing& crossing) {
  v1::ServerMessage message;
  v1::MarkerCrossing& out = *message.mutable_marker();
  out.set_marker(crossing.marker->name);
  out.set_time_s(crossing.marker->time_s);
  out.set_server_time_ns(crossing.server_ns);
  out.set_reverse(crossing.reverse);
  return message;
}

void bring_forward(std::optional<std::int64_t>& due_ns, std::optional<std::int64_t> other_ns) {
  if (other_ns && (!due_ns || *other_ns < *due_ns)) due_ns = other_ns;
}

bool is_client(const std::optional<v1::ClientId>& holder, std::uint64_t client) {
  return holder && holder->number() == client;
}

}  // namespace

SharedPlayback::SharedPlayback(PlaybackRecord record, std::uint64_t last_take, const HouseLines& house,
                               Connections& connections, const Clock& clock)
    : name_(std::move(record.name)),
      latest_(latest_in(record.snapshot)),
      playback_(std::move(record.snapshot)),
      house_(house),
      takes_(name_, last_take, house, clock.now_ns()),
      connections_(connections),
      clock_(clock),
      authors_(std::move(record.authors)),
      change_(record.change),
      effective_ns_(clock.now_ns()) {
  plan(effective_ns_);
}

/// Runs `change` on the playback and the time, and has it take effect only if no frame that it alters has
/// been sent. It returns the first time that it alters.
template <typename Change>
auto SharedPlayback::alter(std::int64_t now_ns, const Change& change) {
  if (!channel_.tapped()) return change(playback_, now_ns);
  for (std::int64_t as_of_ns = now_ns;;) {
    Playback next = playback_;
    const std::int64_t from_ns = change(next, as_of_ns);
    if (channel_.publish(next.legs(), from_ns)) {
      playback_ = std::move(next);
      return from_ns;
    }
    // A tick got in first. The next try allows for the time that all so far have taken.
    const std::int64_t later_ns = clock_.now_ns();
    as_of_ns = std::max(as_of_ns, later_ns) + (later_ns - now_ns) + 1;
  }
}

std::shared_ptr<LegTap> SharedPlayback::tap(std::size_t thread, std::int64_t delay_ns) {
  longest_delay_ns_ = std::max(channel_.tapped() ? longest_delay_ns_ : 0, delay_ns);
  return channel_.tap(thread, playback_.legs());
}

bool SharedPlayback::cut_history_short(std::int64_t now_ns) {
  constexpr std::int64_t kLatestTickNs = kNanosPerSecond / 20;
  announce_markers(now_ns);
  gather_takes(now_ns);
  const bool tapped = channel_.tapped();
  const Source* oldest = playback_.legs().front().source.get();
  if (oldest == leg_at(playback_.legs(), now_ns).source.get()) return false;
  playback_.forget_before(tapped ? now_ns - longest_delay_ns_ - kLatestTickNs : now_ns);
  if (tapped) channel_.publish(playback_.legs());
  return true;
}

void SharedPlayback::gather_takes(std::int64_t now_ns) {
  playback_.advance(now_ns);
  if (!standby_) takes_.gather(playback_.legs(), playback_.settings().slate, now_ns);
}

PlaybackRecord SharedPlayback::record(std::int64_t now_ns) {
  gather_takes(now_ns);
  return {.name = name_,
          .snapshot = playback_.snapshot(),
          .authors = authors_,
          .change = change_,
          .driven = driver_.has_value(),
          .controller = controller_,
          .driver = driver_,
          .take = takes_.last_number(),
          .recording = takes_.recording(),
          .effective_ns = effective_ns_};
}

void SharedPlayback::adopt(PlaybackRecord record, std::int64_t now_ns) {
  announce_markers(now_ns);
  latest_ = latest_in(record.snapshot);
  Playback next(std::move(record.snapshot));
  next.inherit(playback_);
  playback_ = std::move(next);
  if (channel_.tapped()) channel_.publish(playback_.legs());
  authors_ = std::move(record.authors);
  controller_ = std::move(record.controller);
  driver_ = std::move(record.driver);
  driver_until_ns_ = now_ns + kDriverHoldNs;
  leaders_take_ = record.take;
  leader_records_ = record.recording;
  // Each change comes twice: from the leader, and then from etcd.
  const std::pair version(record.change, record.effective_ns);
  if (std::exchange(adopted_, version) == version) return plan(now_ns);
  change_ = std::max(change_ + 1, record.change) - 1;
  changed(record.effective_ns, now_ns);
}

std::vector<v1::ClientId> SharedPlayback::holders() const {
  std::vector<v1::ClientId> holders;
  if (controller_) holders.push_back(*controller_);
  if (driver_) holders.push_back(*driver_);
  return holders;
}

v1::PlaybackState SharedPlayback::state(std::int64_t now_ns) {
  gather_takes(now_ns);
  v1::PlaybackState state;
  write_summary(playback_, now_ns, state);
  state.set_name(name_);
  state.set_change(change_);
  state.set_effective_ns(effective_ns_);
  if (controller_) *state.mutable_controller() = *controller_;
  if (driver_) *state.mutable_driver() = *driver_;
  state.set_save_error(save_error_);
  state.set_take(standby_ ? leaders_take_ : takes_.last_number());
  state.set_recording(standby_ ? leader_records_ : takes_.recording());
  if (const auto shuttle = playback_.shuttle(); shuttle && state.mode() == v1::PLAYBACK_MODE_PLAYING)
    state.set_shuttle_rate(*shuttle);
  for (const QueuedCommand& queued : playback_.queue()) {
    v1::QueuedCommand& out = *state.add_queue();
    out.set_id(queued.id);
    out.set_effective_ns(queued.effective_ns);
    out.set_at_timecode(queued.at_timecode);
    out.set_description(describe(queued.commands));
    *out.mutable_client() = authors_[queued.id];
  }
  return state;
}

QueuedCommand SharedPlayback::command(const v1::ClientId& actor, const std::vector<Command>& commands,
                                      std::optional<std::int64_t> at_ns, const std::string& at_timecode,
                                      std::int64_t now_ns) {
  check_control(actor);
  const bool will_chase = std::ranges::any_of(commands, sets_chase);
  if (house_.empty() && will_chase) throw no_house_time("a chase", "");
  if (house_.empty() && !at_timecode.empty()) throw no_house_time("a command at a timecode", "at_timecode");
  QueuedCommand queued;
  alter(now_ns, [&](Playback& playback, std::int64_t as_of_ns) {
    if (will_chase) playback.follow_house(house_.back().mark(as_of_ns), as_of_ns, will_chase);
    queued = at_timecode.empty()
                 ? playback.command(commands, at_ns, as_of_ns)
                 : playback.command_at(commands, at_timecode, house_.back().mark(as_of_ns), as_of_ns);
    return will_chase ? as_of_ns + 1 : queued.effective_ns;
  });
  std::map<std::uint64_t, v1::ClientId> authors;
  for (const QueuedCommand& waiting : playback_.queue()) authors.insert(authors_.extract(waiting.id));
  authors[queued.id] = actor;
  authors_ = std::move(authors);
  changed(queued.effective_ns, now_ns);
  return queued;
}

void SharedPlayback::cancel(const v1::ClientId& actor, std::uint64_t id, std::int64_t now_ns) {
  check_control(actor);
  bool dropped = false;
  alter(now_ns, [&](Playback& playback, std::int64_t as_of_ns) {
    dropped = playback.cancel(id, as_of_ns);
    return as_of_ns + 1;
  });
  if (dropped) return changed(now_ns, now_ns);
  if (id == 0) return;
  throw ApiError(
      reason::kCommandNotFound,
      fmt::format("command {} is not in the queue of {}, or is due too soon to cancel", id, in_quotes(name_)),
      "id");
}

bool SharedPlayback::drive(const v1::ClientId& actor, const Drive& update, std::int64_t now_ns) {
  check_control(actor);
  // Each call on one gRPC channel or HTTP socket is a client of its own, and yet they are one driver.
  const bool same = actor.address() == last_driver_.address() && actor.name() == last_driver_.name();
  // The leader learns late that another node's client has left.
  const bool succeeds = same && driver_ && !connections_.contains(driver_->number());
  if (driver_ && !is_client(driver_, actor.number()) && !succeeds) {
    throw ApiError(reason::kControlHeld,
                   fmt::format("{} is being driven by {}", in_quotes(name_), describe(*driver_)));
  }
  if (!same) playback_.change_driver();
  const std::int64_t effective_ns = alter(now_ns, [&](Playback& playback, std::int64_t as_of_ns) {
    // An update that is ignored gives the time of the last one, and alters nothing.
    return std::max(playback.drive(update, as_of_ns), as_of_ns + 1);
  });
  const bool begins = now_ns > driver_until_ns_;
  driver_ = last_driver_ = actor;
  driver_until_ns_ = now_ns + kDriverHoldNs;
  changed(effective_ns, now_ns);
  return begins;
}

std::int64_t SharedPlayback::nudge(const v1::ClientId& actor, const Nudge& nudge, std::int64_t now_ns) {
  check_control(actor);
  const std::int64_t effective_ns = alter(
      now_ns, [&](Playback& playback, std::int64_t as_of_ns) { return playback.nudge(nudge, as_of_ns); });
  changed(effective_ns, now_ns);
  return effective_ns;
}

bool SharedPlayback::follow_house(std::int64_t now_ns) {
  if (house_.empty() || !playback_.needs_house()) return false;
  alter(now_ns, [&](Playback& playback, std::int64_t as_of_ns) {
    playback.follow_house(house_.back().mark(as_of_ns), as_of_ns);
    return as_of_ns + 1;
  });
  changed(now_ns, now_ns);
  return true;
}

bool SharedPlayback::follow(SourcePtr latest, std::int64_t now_ns) {
  if (latest->same_version(*latest_)) return false;
  latest_ = std::move(latest);
  changed(alter(now_ns, [&](Playback& playback,
                            std::int64_t as_of_ns) { return playback.follow(latest_, as_of_ns); }),
          now_ns);
  return true;
}

void SharedPlayback::take_control(const v1::ClientId& actor, bool takeover, std::int64_t now_ns) {
  if (!takeover) check_control(actor);
  // Taking it again passes on a new name.
  if (is_client(controller_, actor.number()) && controller_->name() == actor.name()) return;
  controller_ = actor;
  if (!is_client(driver_, actor.number())) {
    driver_.reset();
    playback_.change_driver();
  }
  changed(now_ns, now_ns);
}

bool SharedPlayback::release(std::uint64_t client, std::int64_t now_ns) {
  if (!is_client(controller_, client) && !is_client(driver_, client)) return false;
  if (is_client(controller_, client)) controller_.reset();
  if (is_client(driver_, client)) driver_.reset();
  changed(now_ns, now_ns);
  return true;
}

void SharedPlayback::set_save_error(const std::string& error, std::int64_t now_ns) {
  if (std::exchange(save_error_, error) != error) changed(now_ns, now_ns);
}

void SharedPlayback::check_control(const v1::ClientId& actor) const {
  if (!controller_ || is_client(controller_, actor.number())) return;
  throw ApiError(reason::kControlHeld,
                 fmt::format("{} is controlled by {}", in_quotes(name_), describe(*controller_)));
}

void SharedPlayback::watch(Subscriber subscriber, std::int64_t now_ns) {
  announce_markers(now_ns);
  connections_.push(subscriber, state_push(/*with_history=*/true, now_ns));
  watchers_.push_back(std::move(subscriber));
  bring_forward(due_ns_, announce_markers(now_ns));
}

void SharedPlayback::unwatch(std::uint64_t client, std::uint64_t subscription) {
  std::erase_if(watchers_, [&](const Subscriber& watcher) { return watcher.is(client, subscription); });
}

void SharedPlayback::end_watchers(const v1::Error& cause) {
  for (const Subscriber& watcher : std::exchange(watchers_, {})) end_subscription(watcher, cause);
}

bool SharedPlayback::attend(std::int64_t now_ns) {
  gather_takes(now_ns);
  const bool driver_left = driver_ && driver_until_ns_ <= now_ns;
  const bool moved_on = announce_ns_ && *announce_ns_ <= now_ns;
  if (driver_left) driver_.reset();
  if (tidy_ns_ && *tidy_ns_ <= now_ns) {
    tidy_ns_.reset();
    if (channel_.tapped()) channel_.publish(playback_.legs());
  }
  if (driver_left || moved_on) changed(moved_on ? *announce_ns_ : now_ns, now_ns);
  plan(now_ns);
  return driver_left || moved_on;
}

void SharedPlayback::changed(std::int64_t effective_ns, std::int64_t now_ns) {
  gather_takes(now_ns);
  ++change_;
  effective_ns_ = effective_ns;
  plan(now_ns);
  if (watchers_.empty()) return;
  const PushPtr push = state_push(/*with_history=*/false, now_ns);
  for (const Subscriber& watcher : watchers_) connections_.push(watcher, push);
}

/// Tells the watchers of the markers crossed since the last call, and returns when the next is due.
std::optional<std::int64_t> SharedPlayback::announce_markers(std::int64_t now_ns) {
  const std::int64_t after_ns = std::exchange(markers_until_ns_, now_ns);
  if (watchers_.empty()) return std::nullopt;
  const std::vector<Crossing> crossed = crossings(playback_.legs(), after_ns, now_ns, kMostCrossings + 1);
  if (crossed.size() > kMostCrossings) {
    end_watchers(
        ApiError(reason::kLimitExceeded, fmt::format("{} crossed over {} markers at once, too many to report",
                                                     in_quotes(name_), kMostCrossings))
            .error());
    return std::nullopt;
  }
  for (const Crossing& crossing : crossed) {
    const PushPtr push = connections_.make_push(to_push(crossing));
    for (const Subscriber& watcher : watchers_) connections_.push(watcher, push);
  }
  const auto next = crossings(playback_.legs(), now_ns, std::numeric_limits<std::int64_t>::max(), 1);
  if (next.empty()) return std::nullopt;
  return std::max(next[0].server_ns, crossed.empty() ? now_ns : now_ns + kMarkerGapNs);
}

void SharedPlayback::plan(std::int64_t now_ns) {
  const std::optional<std::int64_t> marker_ns = announce_markers(now_ns);
  playback_.advance(now_ns);
  announce_ns_ = playback_.next_change_ns();
  const std::span<const Leg> legs = playback_.legs();
  constexpr std::ptrdiff_t kFewLegs = 64;
  const Leg& current = leg_at(legs, now_ns);
  if (!tidy_ns_ && (legs.front().source != current.source || &current - legs.data() > kFewLegs)) {
    tidy_ns_ = now_ns + Playback::kHistoryNs + kNanosPerSecond;
  }
  due_ns_ = announce_ns_;
  bring_forward(due_ns_, tidy_ns_);
  bring_forward(due_ns_, marker_ns);
  if (driver_) bring_forward(due_ns_, driver_until_ns_);
}

PushPtr SharedPlayback::state_push(bool with_history, std::int64_t now_ns) {
  v1::ServerMessage message;
  *message.mutable_state() = state(now_ns);
  std::span<const Leg> legs = legs_that_fit(playback_.legs(), now_ns);
  if (!with_history) legs = legs.subspan(&leg_at(legs, now_ns) - legs.data());
  write_legs(legs, *message.mutable_state());
  return connections_.make_push(message);
}

}  // namespace camrail
