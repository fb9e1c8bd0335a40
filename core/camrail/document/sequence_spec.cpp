#include "camrail/document/sequence_spec.hpp"

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "camrail/document/names.hpp"
#include "camrail/document/values.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/rail/validate.hpp"

namespace camrail {
namespace {

/// Finds each rail once, so that its shots cannot mix revisions.
class ShotReader {
 public:
  ShotReader(const Fields& sequence, const RailFinder& find)
      : find_(find), space_(read_space(sequence.integer(schema::Sequence::kSpace))) {
    check_count(sequence.count(schema::Sequence::kShots), kMaxShots, "shots");
    sequence.each(schema::Sequence::kShots, [&](const WireValue& entry) { add(Fields(entry.bytes)); });
  }

  Space space() const { return *space_; }
  std::vector<ShotSpec>& shots() { return shots_; }

 private:
  const NamedRail& rail(std::string_view name, std::uint64_t revision, const char* field) {
    const std::pair key(std::string(name), revision);
    within("shots", shots_.size(), [&] { check_name(key.first, field); });
    auto found = rails_.find(key);
    if (found == rails_.end()) found = rails_.emplace(key, find_(key.first, revision)).first;
    return found->second;
  }

  void add(const Fields& shot) {
    using S = schema::Shot;
    const std::uint64_t revision = shot.natural(S::kRevision);
    ShotSpec spec{rail(shot.text(S::kRail), revision, "rail"),
                  shot.real(S::kInS),
                  shot.optional_real(S::kOutS),
                  shot.real(S::kBlendS),
                  shot.optional_real(S::kRate).value_or(1),
                  revision != 0};
    if (!space_) space_ = spec.rail.rail.space();
    if (!shot.text(S::kTarget).empty()) spec.target = rail(shot.text(S::kTarget), 0, "target");
    within("shots", shots_.size(), [&] {
      const std::optional<Vec3> offset = read_vector(shot, S::kTargetOffset);
      if (offset && !spec.target) throw InvalidInput("target_offset", "needs a target");
      spec.target_offset = position_from(*space_, offset.value_or(Vec3{}));
      check_range(glm::length(spec.target_offset), 0, kMaxCoordinateM, "target_offset");
      check_shot_times(spec);
    });
    shots_.push_back(std::move(spec));
  }

  const RailFinder& find_;
  std::optional<Space> space_;
  std::map<std::pair<std::string, std::uint64_t>, NamedRail> rails_;
  std::vector<ShotSpec> shots_;
};

}  // namespace

void check_sequence(const Fields& sequence, const RailFinder& find) {
  check_length(sequence.text(schema::Sequence::kTitle), kMaxTitleBytes, "title");
  check_shots(ShotReader(sequence, find).shots());
}

SourcePtr read_sequence(const Fields& sequence, std::uint64_t revision, const RailFinder& find) {
  using S = schema::Sequence;
  ShotReader reader(sequence, find);
  return std::make_shared<const Source>(std::string(sequence.text(S::kName)), revision, reader.space(),
                                        std::move(reader.shots()));
}

}  // namespace camrail
