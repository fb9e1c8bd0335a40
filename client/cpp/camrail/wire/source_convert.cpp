#include "camrail/wire/source_convert.hpp"

#include <map>

#include "camrail/document/names.hpp"
#include "camrail/wire/binary.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {

NamedRail named(const BakedRail& baked) { return {baked.name(), baked.revision(), baked.rail}; }

void check_sequence(const v1::Sequence& sequence, const RailFinder& find) {
  check_name(sequence.name(), "name");
  check_sequence(Fields(encoded(sequence)), find);
}

SourcePtr to_source(const v1::Sequence& sequence, std::uint64_t revision, const RailFinder& find) {
  return read_sequence(Fields(encoded(sequence)), revision, find);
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
