#include "camrail/follow/version.hpp"

#include <fmt/format.h>

#include "camrail/document/rail_spec.hpp"
#include "camrail/document/refusal.hpp"
#include "camrail/document/sequence_spec.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {

SourcePtr VersionParts::bake(std::uint64_t revision) const {
  const RailFinder find = [&](const std::string& name, std::uint64_t held) -> NamedRail {
    for (const RailPart& part : rails) {
      if (part.name == name && (held == 0 ? !part.held : part.revision == held))
        return {name, part.revision, part.baked ? *part.baked : load_rail(Fields(part.bytes))};
    }
    throw InvalidInput("", fmt::format("the state gives no revision of the rail {}", in_quotes(name)));
  };
  if (!sequence) return std::make_shared<const Source>(find(rails.front().name, 0));
  refuse_unknown_fields(schema::Sequence::kTable, *sequence);
  return read_sequence(Fields(*sequence), revision, find);
}

void HeldVersion::give_up(const std::string& cause) {
  stage = Stage::kDone;
  problem = fmt::format("revision {} of {}: {}", revision, in_quotes(name), cause);
}

}  // namespace camrail
