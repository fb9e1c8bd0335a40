#include "camrail/wire/source_convert.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "camrail/document/names.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/binary.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {

NamedRail named(const BakedRail& baked) { return {baked.name(), baked.revision(), baked.rail}; }

RailFinder blaming_shots(const v1::Sequence& sequence, RailFinder find) {
  return [&sequence, find = std::move(find)](const std::string& name, std::uint64_t held) {
    try {
      return find(name, held);
    } catch (const ApiError& failure) {
      const auto plays = [&](const v1::Shot& shot) { return shot.rail() == name && shot.revision() == held; };
      const auto shot = std::ranges::find_if(sequence.shots(), [&](const v1::Shot& each) {
        return plays(each) || (held == 0 && each.target() == name);
      });
      if (failure.error().code() != v1::CODE_NOT_FOUND || shot == sequence.shots().end()) throw;
      const char* const own = failure.is(reason::kRevisionNotFound) ? "revision" : "rail";
      v1::Error error = failure.error();
      error.set_field(
          fmt::format("shots[{}].{}", shot - sequence.shots().begin(), plays(*shot) ? own : "target"));
      error.set_message(fmt::format("{} ({})", error.message(), error.field()));
      throw ApiError(std::move(error));
    }
  };
}

void check_sequence(const v1::Sequence& sequence, const RailFinder& find) {
  check_name(sequence.name(), "name");
  check_sequence(Fields(encoded(sequence)), blaming_shots(sequence, find));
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
  constexpr int kMostWarnings = 100;
  for (std::size_t i = 0; i < source.shots().size() && info.warnings_size() < kMostWarnings; ++i) {
    const ShotSpec& shot = source.shots()[i];
    // With no out point, it was to last for some time.
    const double written_s = shot.out_s ? (*shot.out_s - shot.in_s) / shot.rate : 1e-3;
    if (auto warning = shortening(source, i, written_s)) *info.add_warnings() = std::move(*warning);
  }
  return info;
}

v1::SourceVersion version_of(std::uint64_t revision, std::span<const RailUse> rails) {
  v1::SourceVersion version;
  version.set_revision(revision);
  for (const RailUse& use : rails) {
    v1::RailRevision& rail = *version.add_rails();
    rail.set_name(use.name);
    rail.set_revision(use.revision);
    rail.set_held(use.held);
  }
  return version;
}

v1::SourceVersion version_of(const Source& source) { return version_of(source.revision(), source.rails()); }

std::set<std::pair<std::string, std::uint64_t>> rails_named_in(const v1::Sequence& sequence) {
  std::set<std::pair<std::string, std::uint64_t>> rails;
  for (const v1::Shot& shot : sequence.shots()) {
    rails.emplace(shot.rail(), shot.revision());
    if (!shot.target().empty()) rails.emplace(shot.target(), 0);
  }
  return rails;
}

std::optional<v1::Warning> shortening(const Source& sequence, std::size_t shot, double was_s) {
  constexpr double kNoticedS = 5e-4;
  const double length_s = sequence.fits()[shot].length_s;
  if (length_s > was_s - kNoticedS) return std::nullopt;
  const NamedRail& rail = sequence.shots()[shot].rail;
  const std::string change =
      length_s > 0 ? fmt::format("shortens it from {:.3f} s to {:.3f} s", was_s, length_s) : "empties it";
  v1::Warning warning;
  write_message(
      {Warning::Kind::kShortenedShot, rail.rail.length_m(),
       fmt::format("The sequence {} plays {} in shots[{}]. That rail ends at {:.3f} s, which {}.",
                   in_quotes(sequence.name()), in_quotes(rail.name), shot, rail.rail.duration_s(), change)},
      warning);
  return warning;
}

}  // namespace camrail
