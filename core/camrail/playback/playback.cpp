#include "camrail/playback/playback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/table.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/playback/run_up.hpp"
#include "camrail/playback/settings.hpp"
#include "camrail/time/clock.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

using Commands = std::vector<Command>;

constexpr std::int64_t kMaxAheadNs = kNanosPerSecond * 7 * 24 * 3600;
/// A driver's stamp outside these is from another clock.
constexpr std::int64_t kMaxStampAgeNs = 10 * kNanosPerSecond;
constexpr std::int64_t kMaxStampAheadNs = kNanosPerSecond;
/// Once this many changes wait, further drives and edits share this many instants in each lead.
constexpr std::int64_t kCrowd = 128;

std::int64_t on_tick(const std::optional<FrameRate>& rate, std::int64_t server_ns) {
  return rate ? next_tick_ns(*rate, server_ns) : server_ns;
}

/// The frame rate that `commands` leave, whose ticks their legs must start on.
std::optional<FrameRate> rate_after(const Commands& commands, std::optional<FrameRate> rate) {
  for (const Command& command : commands) {
    if (const auto* configure = std::get_if<Configure>(&command)) rate = configure->frame_rate.value_or(rate);
  }
  return rate;
}

/// An in point past the end is a mistake when it is set, though a later edit may put it there.
void check_in_point(const Command& command, const Planner& after) {
  const auto* configure = std::get_if<Configure>(&command);
  const double end_s = after.plan().front().source->duration_s();
  if (configure != nullptr && configure->in_s > 0 && configure->in_s >= end_s) {
    throw InvalidInput("configure.set.in_s", fmt::format("is {}; it must be before the source's end, {} s",
                                                         *configure->in_s, end_s));
  }
}

/// A search is made once, on the revision that the seek will meet, and not each time that the future is
/// planned.
void resolve_nearest(Command& command, const Planner& before) {
  auto* seek = std::get_if<Seek>(&command);
  if (seek == nullptr || !std::holds_alternative<NearestCue>(seek->to.at)) return;
  seek->to.at =
      within("seek", [&] { return playhead_of(*before.plan().front().source, seek->to, std::nullopt); });
}

std::size_t bytes_of(const Command& command) {
  if (const auto* configure = std::get_if<Configure>(&command))
    return configure->start_timecode.value_or("").size() + configure->slate.value_or("").size() +
           configure->chase_timecode.value_or("").size();
  const auto* seek = std::get_if<Seek>(&command);
  if (seek == nullptr) return 0;
  const auto* label = std::get_if<std::string>(&seek->to.at);
  const auto* marker = std::get_if<MarkerCue>(&seek->to.at);
  return seek->to.start_timecode.size() + (label != nullptr ? label->size() : 0) +
         (marker != nullptr ? marker->name.size() : 0);
}

std::optional<std::int64_t> roll_ns(const PendingChange& change) {
  return change.at_timecode.empty() ? std::nullopt : std::optional(change.effective_ns + change.early_ns);
}

/// Only a driver's updates and nudges come too thick for each to be announced.
bool is_announced(const PendingChange& change) {
  return !std::holds_alternative<DriveLine>(change.what) && !std::holds_alternative<Nudge>(change.what);
}

/// `later` takes the place of `earlier`, but for the parts of a nudge that it leaves alone.
void merge(const PendingChange& earlier, PendingChange& later) {
  auto* nudge = std::get_if<Nudge>(&later.what);
  if (nudge == nullptr) return;
  for (std::size_t part = 0; part < nudge->parts.size(); ++part) {
    if (!nudge->parts[part]) nudge->parts[part] = std::get<Nudge>(earlier.what).parts[part];
  }
}

}  // namespace

Playback::Playback(SourcePtr latest, RestingPlace place, std::int64_t now_ns)
    : now_ns_(now_ns), planner_(std::move(latest), std::move(place.settings), place.time_s, now_ns) {
  if (place.hand) {
    Nudge at_once;
    for (std::size_t part = 0; part < at_once.parts.size(); ++part)
      at_once.parts[part] = Nudge::Target{(*place.hand)[part].to};
    planner_.nudge(at_once, now_ns);
  }
  legs_ = planner_.legs();
}

Playback::Playback(PlaybackSnapshot snapshot)
    : now_ns_(snapshot.now_ns),
      planner_(std::move(snapshot.planner)),
      pending_(std::move(snapshot.pending)),
      legs_(std::move(snapshot.past)),
      last_id_(snapshot.last_id) {
  legs_.push_back(leg_at(planner_.legs(), now_ns_));
  if (legs_.back().start_ns > now_ns_) throw InvalidInput("plan", "has yet to start");
  plan_future();
}

PlaybackSnapshot Playback::snapshot() const {
  constexpr std::ptrdiff_t kMostPast = 64;
  const Leg* const current = &leg_at(legs_, now_ns_);
  const Leg* first = current;
  while (first != legs_.data() && current - first < kMostPast && (first - 1)->source == current->source)
    --first;
  return {now_ns_, {first, current}, planner_.state(), pending_, last_id_};
}

void Playback::inherit(const Playback& earlier) {
  const auto end = std::partition_point(earlier.legs_.begin(), earlier.legs_.end(), [&](const Leg& leg) {
    return leg.start_ns < legs_.front().start_ns;
  });
  legs_.insert(legs_.begin(), earlier.legs_.begin(), end);
}

QueuedCommand Playback::command(Commands commands, std::optional<std::int64_t> at_ns, std::int64_t now_ns) {
  advance(now_ns);
  check_queue(commands);
  if (at_ns > now_ns_ + kMaxAheadNs) throw InvalidInput("at_ns", "is more than a week ahead");
  const std::int64_t soonest = soonest_ns();
  const std::int64_t asked_ns = std::max(soonest, at_ns.value_or(soonest));
  const std::int64_t effective_ns =
      on_tick(rate_after(commands, planner_at(asked_ns).settings().frame_rate), asked_ns);
  return enqueue(
      {.effective_ns = effective_ns, .scheduled = asked_ns > soonest, .what = std::move(commands)});
}

void Playback::check_queue(const Commands& commands) const {
  check_count(commands.size(), kMaxTogether, "commands");
  const auto queued =
      std::count_if(pending_.begin(), pending_.end(), [](const Change& c) { return c.id != 0; });
  if (std::cmp_greater_equal(queued, kMaxQueued)) {
    throw InvalidInput("commands",
                       fmt::format("cannot be queued: {} are waiting, which is the limit", queued));
  }
}

/// Tries the change's commands on the playback as it will be, and gives it an id.
QueuedCommand Playback::enqueue(Change change) {
  auto& commands = std::get<Commands>(change.what);
  Planner trial = planner_at(change.effective_ns);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    within("commands", i, [&] {
      resolve_nearest(commands[i], trial);
      trial.command(commands[i], change.effective_ns, roll_ns(change));
      check_in_point(commands[i], trial);
      if (const auto* play = std::get_if<Play>(&commands[i]); play != nullptr && play->run_up_s > 0)
        check_run_up(trial.plan().front());
    });
  }
  change.id = ++last_id_;
  QueuedCommand queued{change.id, change.effective_ns, commands, change.at_timecode};
  add(std::move(change));
  return queued;
}

std::int64_t Playback::nudge(const Nudge& nudge, std::int64_t now_ns) {
  advance(now_ns);
  const std::int64_t effective_ns = update_time_ns();
  add({.effective_ns = effective_ns, .what = nudge});
  return effective_ns;
}

HandPtr Playback::last_hand() const {
  const auto last = std::find_if(pending_.rbegin(), pending_.rend(),
                                 [](const Change& c) { return std::holds_alternative<Nudge>(c.what); });
  return last == pending_.rend() ? planner_.hand() : leg_at(legs_, last->effective_ns).hand;
}

bool Playback::cancel(std::uint64_t id, std::int64_t now_ns) {
  advance(now_ns);
  const std::int64_t too_late_ns = now_ns_ + lead_ns();
  const std::size_t dropped = std::erase_if(pending_, [&](const Change& change) {
    return change.id != 0 && (id == 0 || change.id == id) && change.effective_ns > too_late_ns;
  });
  plan_future();
  return dropped > 0;
}

std::int64_t Playback::drive(const Drive& update, std::int64_t now_ns) {
  advance(now_ns);
  if (update.rate) check_range(*update.rate, -kMaxRate, kMaxRate, "rate");
  const std::int64_t stamp_ns = update.at_ns.value_or(now_ns_);
  if (stamp_ns < now_ns_ - kMaxStampAgeNs || stamp_ns > now_ns_ + kMaxStampAheadNs) {
    throw InvalidInput("at_ns",
                       "must be a server time from 10 s ago to 1 s ahead; synchronise the clock first");
  }
  const std::int64_t effective_ns = update_time_ns();
  const double time_s = within("playhead", [&] {
    const Planner then = planner_at(effective_ns);
    then.check_not_chasing();
    return then.time_of(update.to);
  });
  if (stamp_ns < drive_stamp_ns_) return drive_effective_ns_;
  drive_stamp_ns_ = stamp_ns;
  drive_effective_ns_ = effective_ns;
  add({.effective_ns = effective_ns, .what = DriveLine{time_s, update.rate, stamp_ns}});
  return effective_ns;
}

std::int64_t Playback::follow(SourcePtr latest, std::int64_t now_ns) {
  advance(now_ns);
  const std::int64_t effective_ns = update_time_ns();
  add({.effective_ns = effective_ns, .what = std::move(latest)});
  return effective_ns;
}

void Playback::advance(std::int64_t now_ns) {
  now_ns_ = std::max(now_ns_, now_ns);
  auto change = pending_.begin();
  for (; change != pending_.end() && change->effective_ns <= now_ns_; ++change) apply(*change, planner_);
  pending_.erase(pending_.begin(), change);
  forget_old_legs();
}

void Playback::forget_before(std::int64_t server_ns) {
  const auto old = &leg_at(legs_, std::min(server_ns, now_ns_)) - legs_.data();
  legs_.erase(legs_.begin(), legs_.begin() + old);
}

std::size_t Playback::memory_bytes() const {
  std::size_t bytes = table_bytes(legs_, pending_);
  for (const Leg& leg : legs_) bytes += leg.hand ? sizeof(Hand) : 0;
  for (const Change& change : pending_) {
    const auto* commands = std::get_if<Commands>(&change.what);
    if (commands == nullptr) continue;
    bytes += table_bytes(*commands);
    for (const Command& command : *commands) bytes += bytes_of(command);
  }
  return bytes;
}

std::span<const Leg> Playback::legs() const noexcept { return legs_; }

const PlaybackSettings& Playback::settings() const noexcept { return planner_.settings(); }

std::vector<QueuedCommand> Playback::queue() const {
  std::vector<QueuedCommand> queue;
  for (const Change& change : pending_) {
    if (change.id != 0)
      queue.push_back({change.id, change.effective_ns, std::get<Commands>(change.what), change.at_timecode});
  }
  return queue;
}

std::optional<std::int64_t> Playback::next_change_ns() const noexcept {
  const Leg* const current = &leg_at(legs_, now_ns_);
  const Leg* const end = legs_.data() + legs_.size();
  const Leg* const leg =
      std::find_if(current, end, [&](const Leg& next) { return next.mode != current->mode; });
  const auto change = std::find_if(pending_.begin(), pending_.end(), is_announced);
  if (change != pending_.end() && (leg == end || change->effective_ns < leg->start_ns))
    return change->effective_ns;
  return leg == end ? std::nullopt : std::optional(leg->start_ns);
}

RestingPlace Playback::resting_place() const {
  Planner planner = planner_;
  for (Change change : pending_) {
    change.effective_ns = now_ns_;
    if (!change.scheduled) apply(change, planner);
  }
  return {planner.settings(), moment_at(leg_at(planner.plan(), now_ns_), now_ns_).time_s, planner.hand()};
}

void Playback::apply(const Change& change, Planner& planner) {
  if (const auto* line = std::get_if<DriveLine>(&change.what)) {
    planner.drive(*line, change.effective_ns);
  } else if (const auto* latest = std::get_if<SourcePtr>(&change.what)) {
    planner.follow(*latest, change.effective_ns);
  } else if (const auto* nudge = std::get_if<Nudge>(&change.what)) {
    planner.nudge(*nudge, change.effective_ns);
  } else if (const auto* house = std::get_if<HouseMark>(&change.what)) {
    planner.follow_house(*house, change.effective_ns);
  } else {
    Planner before = planner;
    try {
      for (const Command& command : std::get<Commands>(change.what))
        planner.command(command, change.effective_ns, roll_ns(change));
    } catch (const InvalidInput&) {
      // They fitted when they came, but a change has got in first. They take effect together or not at all.
      planner = std::move(before);
    }
  }
}

/// After every change that is due by then.
Planner Playback::planner_at(std::int64_t server_ns) const {
  Planner planner = planner_;
  for (const Change& change : pending_) {
    if (change.effective_ns > server_ns) break;
    apply(change, planner);
  }
  return planner;
}

std::int64_t Playback::last_unscheduled_ns() const noexcept {
  const auto last =
      std::find_if(pending_.rbegin(), pending_.rend(), [](const Change& c) { return !c.scheduled; });
  return last == pending_.rend() ? now_ns_ : last->effective_ns;
}

/// A longer lead counts as soon as it is asked for, and a shorter one once it takes effect.
std::int64_t Playback::lead_ns() const {
  return std::llround(std::max(settings().lead_s, planner_at(last_unscheduled_ns()).settings().lead_s) * 1e9);
}

/// The earliest that a new change can take effect without overtaking one that came before it.
std::int64_t Playback::soonest_ns() const {
  return std::max({now_ns_ + 1, now_ns_ + lead_ns(), last_unscheduled_ns()});
}

/// When anything but a command takes effect. `add` merges those that share an instant, which bounds their
/// number.
std::int64_t Playback::update_time_ns() const {
  std::int64_t time_ns = soonest_ns();
  const auto updates =
      std::count_if(pending_.begin(), pending_.end(), [](const Change& c) { return c.id == 0; });
  if (updates >= kCrowd) {
    const std::int64_t last_ns = last_unscheduled_ns();
    if (time_ns > last_ns) time_ns = std::max(time_ns, last_ns + lead_ns() / kCrowd);
  }
  return on_tick(planner_at(time_ns).settings().frame_rate, time_ns);
}

void Playback::add(Change change) {
  auto place = std::upper_bound(pending_.begin(), pending_.end(), change.effective_ns,
                                [](std::int64_t ns, const Change& other) { return ns < other.effective_ns; });
  // Anything but a command replaces one of its own kind at the same instant, unless a command is between
  // them.
  for (auto other = place; other != pending_.begin();) {
    --other;
    if (other->effective_ns != change.effective_ns || other->id != 0) break;
    if (other->what.index() == change.what.index()) {
      merge(*other, change);
      const auto behind = place - other - 1;
      place = pending_.erase(other) + behind;
      break;
    }
  }
  pending_.insert(place, std::move(change));
  plan_future();
}

void Playback::plan_future() {
  while (legs_.back().start_ns > now_ns_) legs_.pop_back();
  Planner planner = planner_;
  const auto keep_until = [&](std::int64_t end_ns) {
    for (const Leg& leg : planner.legs()) {
      if (leg.start_ns > std::max(now_ns_, legs_.back().start_ns) && leg.start_ns < end_ns)
        legs_.push_back(leg);
    }
  };
  for (const Change& change : pending_) {
    keep_until(change.effective_ns);
    apply(change, planner);
  }
  keep_until(std::numeric_limits<std::int64_t>::max());
}

void Playback::forget_old_legs() {
  const auto index_at = [&](std::int64_t server_ns) { return &leg_at(legs_, server_ns) - legs_.data(); };
  const auto old = std::max(index_at(now_ns_ - kHistoryNs), index_at(now_ns_) - std::ptrdiff_t{kMaxPastLegs});
  // Erasing moves the rest, so it waits until it can take a fair share or let go of a revision.
  if (old > std::ssize(legs_) / 8 || (old > 0 && legs_[old].source != legs_[0].source))
    legs_.erase(legs_.begin(), legs_.begin() + old);
  if (legs_.capacity() > 4 * legs_.size() + 16) legs_.shrink_to_fit();
}

}  // namespace camrail
