// What a `Playback` does about house time.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "camrail/playback/checks.hpp"
#include "camrail/playback/playback.hpp"
#include "camrail/time/clock.hpp"

namespace camrail {
namespace {

/// Commands whose frame is not in sight are put off this long, until house time changes again.
constexpr std::int64_t kOutOfSightNs = kNanosPerSecond * 365 * 24 * 3600;

std::int64_t early_ns_of(const std::vector<Command>& commands) {
  std::int64_t wait_ns = 0;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (const auto* play = std::get_if<Play>(&commands[i]))
      wait_ns = std::max(wait_ns, within("commands", i, [&] { return wait_before(*play); }));
  }
  return wait_ns + HouseMark::kSlackNs;
}

std::optional<std::int64_t> due_by(const HouseMark& house, const PendingChange& change,
                                   std::int64_t now_ns) try {
  const std::optional<std::int64_t> edge_ns = house.edge_ns(change.at_timecode, now_ns);
  return edge_ns ? std::optional(*edge_ns - change.early_ns) : std::nullopt;
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace

QueuedCommand Playback::command_at(std::vector<Command> commands, const std::string& timecode,
                                   const HouseMark& house, std::int64_t now_ns) {
  advance(now_ns);
  check_queue(commands);
  Change change{.scheduled = true, .what = {}, .early_ns = early_ns_of(commands)};
  change.what = std::move(commands);
  try {
    change.at_timecode = house.labels.label(house.labels.frame(timecode));
  } catch (const std::invalid_argument& failure) {
    throw InvalidInput("at_timecode", failure.what());
  }
  const double ahead_s = -house.seconds_since(change.at_timecode, now_ns_);
  // A label that is earlier in the day is tomorrow's only near midnight.
  constexpr double kNearMidnightS = 3600;
  if (ahead_s <= 0 || (ahead_s > kNearMidnightS && change.at_timecode < house.label_at(now_ns_))) {
    throw InvalidInput("at_timecode", fmt::format("{} has passed, as house time is {}; name a later frame",
                                                  change.at_timecode, house.label_at(now_ns_)));
  }
  change.effective_ns = due_by(house, change, now_ns_).value_or(now_ns_ + kOutOfSightNs);
  if (const std::int64_t soonest = soonest_ns(); change.effective_ns < soonest) {
    throw InvalidInput(
        "at_timecode",
        fmt::format(
            "{} is {:.3f} s away, but the lead, pre-roll and run-up take {:.3f} s; name a later frame",
            change.at_timecode, ahead_s, static_cast<double>(soonest - now_ns_ + change.early_ns) / 1e9));
  }
  return enqueue(std::move(change));
}

bool Playback::chases() const noexcept {
  return planner_.chases() || std::any_of(pending_.begin(), pending_.end(), [](const Change& change) {
           const auto* commands = std::get_if<std::vector<Command>>(&change.what);
           return commands != nullptr && std::any_of(commands->begin(), commands->end(), sets_chase);
         });
}

bool Playback::needs_house() const noexcept {
  return chases() || std::any_of(pending_.begin(), pending_.end(),
                                 [](const Change& c) { return !c.at_timecode.empty(); });
}

void Playback::follow_house(const HouseMark& house, std::int64_t now_ns, bool will_chase) {
  // A frame that is all but due, and has only drifted, is not put off for having just passed.
  constexpr std::int64_t kDriftNs = 20'000'000;
  advance(now_ns);
  const std::int64_t soonest = soonest_ns();
  for (Change& change : pending_) {
    if (change.at_timecode.empty() || change.effective_ns < soonest) continue;
    const std::optional<std::int64_t> due_ns = due_by(house, change, now_ns_);
    change.effective_ns =
        due_ns && *due_ns > soonest - kDriftNs ? std::max(*due_ns, soonest) : now_ns_ + kOutOfSightNs;
  }
  std::stable_sort(pending_.begin(), pending_.end(),
                   [](const Change& a, const Change& b) { return a.effective_ns < b.effective_ns; });
  if (will_chase || chases()) return add({.effective_ns = update_time_ns(), .what = house});
  plan_future();
}

}  // namespace camrail
