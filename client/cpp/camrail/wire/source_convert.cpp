#include "camrail/wire/source_convert.hpp"

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "camrail/playback/checks.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/names.hpp"

namespace camrail {
namespace {

/// Each rail is found once, so that its shots cannot mix revisions.
std::vector<ShotSpec> to_shots(const v1::Sequence& sequence, const RailFinder& find) {
  std::map<std::string, NamedRail> rails;
  std::vector<ShotSpec> shots;
  for (const v1::Shot& shot : sequence.shots()) {
    auto found = rails.find(shot.rail());
    if (found == rails.end()) found = rails.emplace(shot.rail(), find(shot.rail())).first;
    shots.push_back({found->second, shot.in_s(),
                     shot.has_out_s() ? std::optional(shot.out_s()) : std::nullopt, shot.blend_s()});
  }
  return shots;
}

}  // namespace

NamedRail named(const BakedRail& baked) { return {baked.name(), baked.revision(), baked.rail}; }

void check_sequence(const v1::Sequence& sequence, const RailFinder& find) {
  check_name(sequence.name(), "name");
  check_length(sequence.title(), kMaxTitleBytes, "title");
  to_space(sequence.space(), Space::kBlender);
  check_count(sequence.shots_size(), kMaxShots, "shots");
  for (int i = 0; i < sequence.shots_size(); ++i) {
    within("shots", i, [&] { check_name(sequence.shots(i).rail(), "rail"); });
  }
  check_shots(to_shots(sequence, find));
}

SourcePtr to_source(const v1::Sequence& sequence, std::uint64_t revision, const RailFinder& find) {
  std::vector<ShotSpec> shots = to_shots(sequence, find);
  check_count(shots.size(), kMaxShots, "shots");
  const Space space = to_space(sequence.space(), shots.front().rail.rail.space());
  return std::make_shared<const Source>(sequence.name(), revision, space, std::move(shots));
}

v1::SequenceInfo summarise(const v1::Sequence& sequence, const Source& source) {
  v1::SequenceInfo info;
  info.set_name(source.name());
  info.set_revision(source.revision());
  info.set_title(sequence.title());
  info.set_space(to_message(source.space()));
  info.set_shot_count(static_cast<std::uint32_t>(source.shots().size()));
  info.set_duration_s(source.duration_s());
  return info;
}

v1::SequenceInfo describe(const v1::Sequence& sequence, const Source& source) {
  v1::SequenceInfo info = summarise(sequence, source);
  for (const double start_s : source.shot_starts_s()) info.add_shot_starts_s(start_s);
  for (const Marker& marker : source.markers()) write_message(marker, *info.add_markers());
  return info;
}

v1::SourceVersion version_of(const Source& source) {
  std::map<std::string, std::uint64_t> revisions;
  for (const ShotSpec& shot : source.shots()) revisions.emplace(shot.rail.name, shot.rail.revision);
  v1::SourceVersion version;
  version.set_revision(source.revision());
  for (const auto& [name, revision] : revisions) {
    v1::RailRevision& rail = *version.add_rails();
    rail.set_name(name);
    rail.set_revision(revision);
  }
  return version;
}

}  // namespace camrail
