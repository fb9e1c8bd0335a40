#include "camrail/document/sequence_spec.hpp"

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "camrail/document/names.hpp"
#include "camrail/document/values.hpp"
#include "camrail/playback/checks.hpp"

namespace camrail {
namespace {

ShotSpec read_shot(const Fields& shot, const NamedRail& rail) {
  using S = schema::Shot;
  ShotSpec spec{rail, shot.real(S::kInS), shot.optional_real(S::kOutS), shot.real(S::kBlendS)};
  check_shot_times(spec);
  return spec;
}

/// Each rail is found once, so that its shots cannot mix revisions.
std::vector<ShotSpec> read_shots(const Fields& sequence, const RailFinder& find) {
  check_count(sequence.count(schema::Sequence::kShots), kMaxShots, "shots");
  std::map<std::string, NamedRail> rails;
  std::vector<ShotSpec> shots;
  sequence.each(schema::Sequence::kShots, [&](const WireValue& entry) {
    const Fields shot(entry.bytes);
    const std::string name(shot.text(schema::Shot::kRail));
    within("shots", shots.size(), [&] { check_name(name, "rail"); });
    auto found = rails.find(name);
    if (found == rails.end()) found = rails.emplace(name, find(name)).first;
    shots.push_back(within("shots", shots.size(), [&] { return read_shot(shot, found->second); }));
  });
  return shots;
}

}  // namespace

void check_sequence(const Fields& sequence, const RailFinder& find) {
  check_length(sequence.text(schema::Sequence::kTitle), kMaxTitleBytes, "title");
  read_space(sequence.integer(schema::Sequence::kSpace));
  check_shots(read_shots(sequence, find));
}

SourcePtr read_sequence(const Fields& sequence, std::uint64_t revision, const RailFinder& find) {
  using S = schema::Sequence;
  std::vector<ShotSpec> shots = read_shots(sequence, find);
  const Space space = read_space(sequence.integer(S::kSpace)).value_or(shots.front().rail.rail.space());
  return std::make_shared<const Source>(std::string(sequence.text(S::kName)), revision, space,
                                        std::move(shots));
}

}  // namespace camrail
