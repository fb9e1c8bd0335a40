#include "server/documents/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/binary.hpp"

namespace camrail {

bool Document::is(const v1::Rail& put) const {
  const Scratch scratch;
  return rail && rail->points.size() == put.points_size() && encoded(rail->source()) == encoded(put);
}

bool Document::is(const v1::Sequence& put) const {
  return sequence && sequence->SerializeAsString() == put.SerializeAsString();
}

bool Document::follows(std::string_view name) const {
  return std::ranges::any_of(source->shots(), [&](const ShotSpec& shot) {
    return (shot.rail.name == name && !shot.held) || (shot.target && shot.target->name == name);
  });
}

void Document::outline(google::protobuf::RepeatedPtrField<v1::OutlineEntry>& entries) const {
  checkpoint(entry_count() * (sizeof(v1::OutlineEntry) + 32));
  for (std::size_t i = 0; i < entry_count(); ++i) {
    v1::OutlineEntry& entry = *entries.Add();
    if (!editing.ids.empty()) entry.set_id(editing.ids[i]);
    if (!rail) {
      entry.set_time_s(source->shot_starts_s()[i]);
    } else if (const Timing& timing = rail->rail.baked().timing; i < timing.arrival_count()) {
      entry.set_time_s(timing.arrival_s(i));
    }
  }
}

v1::RailInfo Document::rail_summary() const {
  v1::RailInfo info = rail->info;
  info.clear_markers();
  return info;
}

v1::SequenceInfo Document::sequence_summary() const { return summarise(*sequence, *source); }

NamedRail named(const BakedRailPtr& rail) { return {rail->name(), rail->revision(), rail->rail, rail}; }

std::shared_ptr<BakedRail> bake(v1::Rail source, const Limits& limits, MemoryAccount& account) {
  const Scratch scratch;
  return keep(bake(std::move(source), limits), account);
}

std::shared_ptr<BakedRail> keep(BakedRail rail, MemoryAccount& account) {
  const std::size_t bytes = rail.memory_bytes;
  return account.keep(std::move(rail), Use::kRails, bytes);
}

DocumentPtr make_document(BakedRailPtr rail, Editing editing) {
  auto source = std::make_shared<const Source>(named(rail));
  return std::make_shared<const Document>(
      Document{std::move(source), std::move(rail), std::nullopt, std::move(editing)});
}

DocumentPtr make_document(v1::Sequence sequence, std::uint64_t revision, const RailFinder& find,
                          MemoryAccount& account, Editing editing) {
  constexpr std::size_t kBytesPerShot = 1000;
  const Scratch scratch;
  checkpoint(sequence.shots_size() * kBytesPerShot);
  const SourcePtr made = to_source(sequence, revision, find);
  SourcePtr source =
      account.keep(Source(*made), Use::kRails, made->memory_bytes() + sequence.SpaceUsedLong());
  return std::make_shared<const Document>(
      Document{std::move(source), nullptr, std::move(sequence), std::move(editing)});
}

void require_kind(const DocumentPtr& document, std::string_view name, DocumentKind kind) {
  if (document && document->kind() == kind) return;
  const bool rail = kind == DocumentKind::kRail;
  const char* wanted = rail ? "rail" : "sequence";
  throw ApiError(
      rail ? reason::kRailNotFound : reason::kSequenceNotFound,
      document ? fmt::format("{} is a {}, not a {}", in_quotes(name), rail ? "sequence" : "rail", wanted)
               : fmt::format("there is no {} named {}", wanted, in_quotes(name)));
}

void check_expected(const std::string& name, const DocumentPtr& latest,
                    std::optional<std::uint64_t> expected) {
  const std::uint64_t actual = latest ? latest->revision() : 0;
  if (!expected || *expected == actual) return;
  const auto state = [](std::uint64_t revision) {
    return revision == 0 ? "absent" : fmt::format("at revision {}", revision);
  };
  throw ApiError(reason::kRevisionConflict,
                 fmt::format("{} is {}, but was expected to be {}; nothing was changed", in_quotes(name),
                             state(actual), state(*expected)),
                 "expected_revision");
}

}  // namespace camrail
