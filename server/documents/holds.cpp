#include "server/documents/holds.hpp"

#include <algorithm>

namespace camrail {

std::vector<RevisionId> revisions_of(const Source& source) {
  std::vector<RevisionId> ids{{source.name(), source.revision()}};
  for (RailUse& rail : source.rails()) ids.push_back({std::move(rail.name), rail.revision});
  return ids;
}

void Holds::set(const std::string& playback, std::span<const Hold> holds) {
  const auto before = playbacks_.extract(playback);
  for (const Hold& hold : holds) {
    if (!versions_.contains(hold.source)) versions_[hold.source].revisions = revisions_of(*hold.source);
    count(hold.source, hold.pin, 1);
    playbacks_[playback].emplace_back(hold.source, hold.pin);
  }
  if (!before) return;
  for (const auto& [source, pin] : before.mapped()) count(source, pin, -1);
}

void Holds::set_sequence(const std::string& name, const SourcePtr& source) {
  const Hold hold{source};
  // No playback's name has a space.
  set("sequence " + name, std::span(&hold, source ? 1 : 0));
}

void Holds::count(const Key& source, bool pin, int change) {
  Version& version = versions_.at(source);
  // By how much a count's being above 0 changes.
  const auto add = [](int& counted, int more) {
    const int was = counted > 0 ? 1 : 0;
    counted += more;
    return (counted > 0 ? 1 : 0) - was;
  };
  const int held = add(version.holds, change);
  const int pinned = add(version.pins, pin ? change : 0);
  if (held != 0 || pinned != 0) {
    for (const RevisionId& id : version.revisions) history_.hold(id, held, pinned);
  }
  if (version.holds == 0) versions_.erase(source);
}

}  // namespace camrail
