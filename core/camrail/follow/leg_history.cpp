#include "camrail/follow/leg_history.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "camrail/document/values.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/playback/playback.hpp"

namespace camrail {
namespace {

/// Within these, far past any that a daemon plays, the formula cannot overflow.
void check_followable(const Leg& leg) {
  constexpr double kMostS = 1e15;
  constexpr double kMostRate = 1e5;
  constexpr double kMostLaps = 1e18;
  check_range(leg.time_s, -kMostS, kMostS, "time_s");
  check_range(leg.in_s, 0, kMostS, "in_s");
  check_range(leg.out_s, 0, kMostS, "out_s");
  check_range(leg.rate, -kMostRate, kMostRate, "rate");
  check_range(static_cast<double>(leg.lap), -kMostLaps, kMostLaps, "lap");
  constexpr auto kMostNs = static_cast<double>(kLatestServerNs);
  const double oldest_ns = std::max(static_cast<double>(leg.start_ns), 0.0);
  check_range(static_cast<double>(leg.age_ns), 0, oldest_ns, "age_ns");
  check_range(leg.run_up.rate, -kMostRate, kMostRate, "run_up.rate");
  check_range(static_cast<double>(leg.run_up.end_ns), 0, kMostNs, "run_up.end_ns");
  if (!leg.hand) return;
  for (const Glide& glide : *leg.hand) {
    for (const double value : {glide.from, glide.speed, glide.to})
      check_range(value, -kMostS, kMostS, "nudge");
  }
}

}  // namespace

void LegHistory::splice(const Fields& state, std::uint64_t clock_id) {
  using S = schema::PlaybackState;
  Versions named;
  state.each(S::kVersions, [&](const WireValue& version) {
    named.push_back(hold({clock_id, std::string(state.text(S::kSource)), std::string(version.bytes),
                          Fields(version.bytes).natural(schema::SourceVersion::kRevision)}));
  });
  std::vector<Entry> fresh;
  state.each(S::kLegs, [&](const WireValue& leg) {
    const std::int64_t least_ns = fresh.empty() ? -kLatestServerNs / 8 : fresh.back().leg.start_ns;
    const std::int64_t start_ns = fresh.emplace_back(read(Fields(leg.bytes), named)).leg.start_ns;
    if (start_ns < least_ns || start_ns > kLatestServerNs)
      throw Refusal::malformed("a state's legs are out of order");
  });
  while (!fresh.empty() && !entries_.empty() && entries_.back().leg.start_ns >= fresh[0].leg.start_ns)
    entries_.pop_back();
  entries_.insert(entries_.end(), fresh.begin(), fresh.end());
  forget_before(std::max<std::int64_t>(state.integer(S::kServerTimeNs), 0) - Playback::kHistoryNs);
}

LegHistory::Found LegHistory::find(std::int64_t server_ns) const {
  if (entries_.empty()) return {};
  const std::size_t in_force = index_at(server_ns);
  for (std::size_t i = in_force + 1; i-- > 0;) {
    if (!entries_[i].playable()) continue;
    Found found{entries_[i].leg, i == in_force};
    found.leg->source = entries_[i].version->source;
    return found;
  }
  return {};
}

std::optional<std::string> LegHistory::obstacle(std::int64_t server_ns) const {
  std::optional<std::string> cause;
  for (std::size_t i = index_at(server_ns); i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (entry.playable()) continue;
    cause = entry.version ? entry.version->problem : entry.problem;
    if (!cause->empty()) break;
  }
  return cause;
}

HeldVersionPtr LegHistory::newest(HeldVersion::Stage stage) const {
  const auto found = std::find_if(versions_.rbegin(), versions_.rend(),
                                  [&](const auto& held) { return held->stage == stage; });
  return found == versions_.rend() ? nullptr : *found;
}

HeldVersionPtr LegHistory::hold(HeldVersion wanted) {
  const auto found = std::find_if(versions_.begin(), versions_.end(), [&](const auto& held) {
    return held->clock_id == wanted.clock_id && held->name == wanted.name && held->version == wanted.version;
  });
  if (found != versions_.end()) return *found;
  return versions_.emplace_back(std::make_shared<HeldVersion>(std::move(wanted)));
}

LegHistory::Entry LegHistory::read(const Fields& leg, const Versions& versions) {
  try {
    return within("leg", [&] {
      refuse_unknown_fields(schema::Leg::kTable, leg.bytes());
      Entry entry{.leg = read_leg(leg, versions.size())};
      check_followable(entry.leg);
      entry.version = versions[static_cast<std::size_t>(leg.natural(schema::Leg::kVersion))];
      return entry;
    });
  } catch (const InvalidInput& refusal) {
    return {.leg = {.start_ns = leg.integer(schema::Leg::kStartNs)}, .problem = refusal.what()};
  }
}

/// As `leg_at`: the last that has started, or else the first.
std::size_t LegHistory::index_at(std::int64_t server_ns) const noexcept {
  const auto later =
      std::upper_bound(entries_.begin(), entries_.end(), server_ns,
                       [](std::int64_t ns, const Entry& entry) { return ns < entry.leg.start_ns; });
  return std::max<std::size_t>(later - entries_.begin(), 1) - 1;
}

void LegHistory::forget_before(std::int64_t server_ns) {
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(index_at(server_ns)));
  std::set<const HeldVersion*> used;
  for (const Entry& entry : entries_) used.insert(entry.version.get());
  std::erase_if(versions_, [&](const auto& held) { return !used.contains(held.get()); });
}

}  // namespace camrail
