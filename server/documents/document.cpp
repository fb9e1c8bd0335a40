#include "server/documents/document.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail {

v1::RailInfo Document::rail_summary() const {
  v1::RailInfo info = rail->info;
  info.clear_markers();
  return info;
}

v1::SequenceInfo Document::sequence_summary() const {
  v1::SequenceInfo info = describe(*sequence, *source);
  info.clear_shot_starts_s();
  info.clear_markers();
  return info;
}

NamedRail named(const BakedRailPtr& rail) { return {rail->name(), rail->revision(), rail->rail, rail}; }

DocumentPtr make_document(BakedRailPtr rail) {
  auto source = std::make_shared<const Source>(named(rail));
  return std::make_shared<const Document>(Document{std::move(source), std::move(rail), std::nullopt});
}

DocumentPtr make_document(v1::Sequence sequence, std::uint64_t revision, const RailFinder& find) {
  SourcePtr source = to_source(sequence, revision, find);
  return std::make_shared<const Document>(Document{std::move(source), nullptr, std::move(sequence)});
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
