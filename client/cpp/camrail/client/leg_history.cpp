#include "camrail/client/leg_history.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "camrail/wire/unknown_fields.hpp"

namespace camrail {

void LegHistory::splice(const v1::PlaybackState& state, std::uint64_t clock_id) {
  if (state.legs().empty()) return;
  Versions named;
  for (const v1::SourceVersion& version : state.versions()) {
    named.push_back(hold({clock_id, state.source(), version}));
  }
  while (!entries_.empty() && entries_.back().leg.start_ns >= state.legs(0).start_ns()) entries_.pop_back();
  for (const v1::Leg& leg : state.legs()) entries_.push_back(read(leg, named));
  forget_before(state.server_time_ns() - Playback::kHistoryNs);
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

std::shared_ptr<HeldVersion> LegHistory::hold(HeldVersion wanted) {
  const std::string bytes = wanted.version.SerializeAsString();
  const auto found = std::ranges::find_if(versions_, [&](const auto& held) {
    return held->clock_id == wanted.clock_id && held->name == wanted.name &&
           held->version.revision() == wanted.version.revision() &&
           held->version.SerializeAsString() == bytes;
  });
  if (found != versions_.end()) return *found;
  return versions_.emplace_back(std::make_shared<HeldVersion>(std::move(wanted)));
}

LegHistory::Entry LegHistory::read(const v1::Leg& leg, const Versions& versions) {
  try {
    v1::PlaybackState alone;
    *alone.add_legs() = leg;
    refuse_unknown_fields(alone);
    const std::vector<SourcePtr> unloaded(versions.size());
    return {.leg = to_legs(alone, unloaded).front(), .version = versions[leg.version()]};
  } catch (const InvalidInput& refusal) {
    return {.leg = {.start_ns = leg.start_ns()}, .problem = refusal.what()};
  }
}

/// As `leg_at`: the last that has started, or else the first.
std::size_t LegHistory::index_at(std::int64_t server_ns) const noexcept {
  const auto later = std::ranges::upper_bound(entries_, server_ns, {},
                                              [](const Entry& entry) { return entry.leg.start_ns; });
  return std::max<std::size_t>(later - entries_.begin(), 1) - 1;
}

void LegHistory::forget_before(std::int64_t server_ns) {
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(index_at(server_ns)));
  std::set<const HeldVersion*> used;
  for (const Entry& entry : entries_) used.insert(entry.version.get());
  std::erase_if(versions_, [&](const auto& held) { return !used.contains(held.get()); });
}

}  // namespace camrail
